import numpy as np
import pytest
from onnx import TensorProto

from earmark.models.conformer import MAX_FRAMES, Attention
from earmark.models.graph import Graph, Weights
from earmark.models.runtime import open_graph
from tests.models.checkpoints import HEADS, WIDTH, write_checkpoint

NAME = "encoder.layers.0.self_attn"


def by_definition(x, weights):
    """Transformer-XL's attention, one query at a time."""

    def project(x, part):
        weight, bias = weights.linear(f"{NAME}.{part}_proj")
        return x @ weight.T + bias

    query, key, value = (project(x, part).reshape(len(x), HEADS, -1) for part in "qkv")
    rows = []
    for i, own in enumerate(query):
        angles = np.outer(i - np.arange(len(x)), 10_000.0 ** (-np.arange(0, WIDTH, 2) / WIDTH))
        sinusoids = np.stack([np.sin(angles), np.cos(angles)], -1).reshape(len(x), WIDTH)
        position = project(sinusoids, "relative_k").reshape(key.shape)
        scores = (own + weights[f"{NAME}.bias_u"]) * key
        scores = scores + (own + weights[f"{NAME}.bias_v"]) * position
        odds = np.exp(scores.sum(-1) / own.shape[1] ** 0.5)
        rows.append(np.einsum("jh,jhd->hd", odds / odds.sum(0), value).ravel())
    return project(np.array(rows), "o")


@pytest.mark.parametrize(("half", "bound"), [(False, 0.04), (True, 0.002)])
def test_attention_is_that_of_its_definition_at_any_length(tmp_path, half, bound):
    write_checkpoint(tmp_path / "tiny", "parakeet_tdt")
    weights = Weights(tmp_path / "tiny" / "model.safetensors")
    graph = Graph(tmp_path / "attention.onnx", "float16" if half else "int8")
    x = graph.cast("x", inward=True)
    firsts = [weights.linear(f"{NAME}.{part}_proj") for part in "qkv"]
    heads = Attention(graph, weights, HEADS, x, None).build(x, NAME, firsts)
    y = graph.linear(heads, *weights.linear(f"{NAME}.o_proj"))
    graph.save({"x": TensorProto.FLOAT}, {"y": graph.cast(y, inward=False)})
    session = open_graph(tmp_path / "attention.onnx", 1)
    for frames in (1, 2, 13, MAX_FRAMES):
        x = np.random.default_rng(0).normal(size=(frames, WIDTH)).astype(np.float32)
        [[found]], expected = session.run(None, {"x": x[None]}), by_definition(x, weights)
        # Positions that are off by one give over 0.1.
        assert np.linalg.norm(found - expected) < bound * np.linalg.norm(expected)
