"""Parakeet checkpoints with random weights, small enough to convert in a moment."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from onnx import TensorProto
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from earmark.models.conformer import Conformer
from earmark.models.graph import Graph, Weights
from earmark.models.runtime import open_graph

PIECES = ["<unk>", "▁", "a", "b", "c"]
WIDTH, HEADS, BINS, CHANNELS, HIDDEN, LAYERS = 64, 2, 16, 4, 12, 2
DURATIONS = [0, 1, 2]


def write_checkpoint(folder, model_type, *, dtype=np.float32, input_gain=1, **config):
    """`input_gain` multiplies what the first layer is given. `config` overrides the config's."""
    folder.mkdir()
    encoder = {
        "hidden_size": WIDTH,
        "num_attention_heads": HEADS,
        "num_hidden_layers": LAYERS,
        "num_mel_bins": BINS,
        "subsampling_conv_channels": CHANNELS,
        "subsampling_factor": 8,
        "scale_input": model_type == "parakeet_ctc",
    }
    config = {
        "model_type": model_type,
        "vocab_size": len(PIECES) + 1,
        "decoder_hidden_size": HIDDEN,
        "num_decoder_layers": LAYERS,
        "durations": DURATIONS,
        **config,
        "encoder_config": encoder | config.get("encoder_config", {}),
    }
    (folder / "config.json").write_text(json.dumps(config))

    tokenizer = Tokenizer(models.BPE({p: n for n, p in enumerate(PIECES)}, [], unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.save(str(folder / "tokenizer.json"))

    random, tensors = np.random.default_rng(0), {}
    for name, shape in _shapes().items():
        values = random.normal(0, np.prod(shape[1:]) ** -0.5 if shape[1:] else 0.1, shape)
        values += "norm" in name and name.endswith(("weight", "running_var"))
        values *= input_gain if "subsampling.linear" in name else 1
        tensors[name] = values.astype(dtype)
    save_file(tensors, folder / "model.safetensors")
    return str(folder)


def _shapes():
    layers = {
        **{f"encoder.subsampling.layers.{n}": (CHANNELS, 1, 3, 3) for n in (0, 2, 5)},
        **{f"encoder.subsampling.layers.{n}": (CHANNELS, CHANNELS, 1, 1) for n in (3, 6)},
        "encoder.subsampling.linear": (WIDTH, CHANNELS * BINS // 8),
        "ctc_head": (len(PIECES) + 1, WIDTH, 1),
        "encoder_projector": (HIDDEN, WIDTH),
        "decoder.embedding": (len(PIECES) + 1, HIDDEN),
        "decoder.decoder_projector": (HIDDEN, HIDDEN),
        "joint.head": (len(PIECES) + 1 + len(DURATIONS), HIDDEN),
    }
    shapes = {}
    for n in range(LAYERS):
        at = f"encoder.layers.{n}"
        for norm in ("feed_forward1", "self_att", "conv", "feed_forward2", "out"):
            layers[f"{at}.norm_{norm}"] = (WIDTH,)
        for half in "12":
            layers[f"{at}.feed_forward{half}.linear1"] = (16 * WIDTH, WIDTH)  # Stored externally.
            layers[f"{at}.feed_forward{half}.linear2"] = (WIDTH, 16 * WIDTH)
        for part in ("q", "k", "v", "o", "relative_k"):
            layers[f"{at}.self_attn.{part}_proj"] = (WIDTH, WIDTH)
        layers[f"{at}.conv.pointwise_conv1"] = (2 * WIDTH, WIDTH, 1)
        layers[f"{at}.conv.depthwise_conv"] = (WIDTH, 1, 9)
        layers[f"{at}.conv.norm"] = (WIDTH,)
        layers[f"{at}.conv.pointwise_conv2"] = (WIDTH, WIDTH, 1)
        shapes |= {f"{at}.conv.norm.running_{kind}": (WIDTH,) for kind in ("mean", "var")}
        shapes |= {f"{at}.self_attn.bias_{kind}": (HEADS, WIDTH // HEADS) for kind in "uv"}
        for kind in ("ih", "hh"):
            shapes[f"decoder.lstm.weight_{kind}_l{n}"] = (4 * HIDDEN, HIDDEN)
            shapes[f"decoder.lstm.bias_{kind}_l{n}"] = (4 * HIDDEN,)
    for name, shape in layers.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    return shapes


def edit_checkpoint(folder, edit):
    """`edit` changes a dict of the tensors in place."""
    edit(tensors := load_file(path := Path(folder, "model.safetensors")))
    save_file(tensors, path)
    return Weights(path)


def encoded(weights, folder, precision="int8"):
    """What an encoder with these weights gives for some fixed features."""
    config = json.loads(Path(folder, "config.json").read_bytes())["encoder_config"]
    with TemporaryDirectory() as scratch:
        graph = Graph(path := Path(scratch, "encoder.onnx"), precision)
        graph.save({"x": TensorProto.FLOAT}, {"y": Conformer(graph, weights, config).build("x")})
        features = np.random.default_rng(0).standard_normal((1, 200, BINS), np.float32)
        return open_graph(path, 1).run(None, {"x": features})[0]


def distance(one, other):
    assert one.shape == other.shape
    return np.linalg.norm(one - other) / np.linalg.norm(other - other.mean())
