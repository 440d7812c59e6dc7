import numpy as np
import pytest
from onnx import TensorProto

from earmark.models.conformer import MAX_FRAMES, Attention, live_units
from earmark.models.graph import Graph, Weights
from earmark.models.runtime import open_graph
from tests.models.checkpoints import HEADS, WIDTH, write_checkpoint

NAME = "encoder.layers.0.self_attn"
INPUTS, UNITS = 32, 128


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
    y = Attention(graph, weights, HEADS, x, None).build(x, NAME)
    graph.save({"x": TensorProto.FLOAT}, {"y": graph.cast(y, inward=False)})
    session = open_graph(tmp_path / "attention.onnx", 1)
    for frames in (1, 2, 13, MAX_FRAMES):
        x = np.random.default_rng(0).normal(size=(frames, WIDTH)).astype(np.float32)
        [[found]], expected = session.run(None, {"x": x[None]}), by_definition(x, weights)
        # Positions that are off by one give over 0.1.
        assert np.linalg.norm(found - expected) < bound * np.linalg.norm(expected)


def layer(seed=0):
    random = np.random.default_rng(seed)
    norm = np.ones(INPUTS, "f"), random.normal(0, 0.1, INPUTS).astype("f")
    weight, second = random.normal(size=(2, UNITS, INPUTS)).astype("f") / INPUTS**0.5
    return norm, (weight, np.zeros(UNITS, "f")), second.T


def test_a_healthy_layer_keeps_every_unit():
    assert live_units(*layer()).tolist() == list(range(UNITS))


@pytest.mark.parametrize("seed", range(5))
def test_dead_units_go_and_the_output_stays(seed):
    norm, (weight, bias), second = layer(seed)
    dead = np.random.default_rng(seed).permutation(UNITS)[:32]
    bias[dead], second[:, dead] = -12, second[:, dead] / 10
    units = live_units(norm, (weight, bias), second)
    assert units.tolist() == sorted(set(range(UNITS)) - set(dead))
    inputs = (np.random.default_rng(9).normal(size=(500, INPUTS)) + norm[1]) @ weight.T + bias
    hidden = inputs / (1 + np.exp(-inputs))
    np.testing.assert_allclose(hidden[:, units] @ second[:, units].T, hidden @ second.T, atol=1e-3)


def test_a_unit_that_seldom_fires_but_writes_in_full_stays():
    norm, (weight, bias), second = layer()
    bias[:32], second[:, :32] = -12, second[:, :32] * 2
    assert len(live_units(norm, (weight, bias), second)) == UNITS


def test_a_layer_in_which_all_units_seldom_fire_keeps_them():
    norm, (weight, bias), second = layer()
    second[:, :32] /= 10
    assert len(live_units(norm, (weight, bias - 8), second)) == UNITS


def test_the_last_block_is_filled_with_the_units_nearest_to_firing():
    norm, (weight, bias), second = layer()
    bias[:16], bias[16:20], second[:, :20] = -40, -8, second[:, :20] / 10
    assert live_units(norm, (weight, bias), second).tolist() == list(range(16, UNITS))
