"""Converting NVIDIA's Parakeet checkpoints to the ONNX graphs that `parakeet.py` runs."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from tokenizers import Tokenizer

from earmark.errors import ModelError
from earmark.models import nemo, probe
from earmark.models.calibration import Calibration
from earmark.models.conformer import Conformer
from earmark.models.encoder_graph import EncoderGraph
from earmark.models.graph import Floats, Graph, Precision, Weights
from earmark.models.pruning import Pruned, without_dead_units

_FLOAT, _INT = TensorProto.FLOAT, TensorProto.INT64
_FIXED_IN_ENCODER = {
    "hidden_act": "silu",
    "subsampling_factor": 8,
    "subsampling_conv_kernel_size": 3,
    "subsampling_conv_stride": 2,
}


def convert(
    source: Path, target: Path, model_type: str, batched: bool, float32: bool, prunes: bool
) -> None:
    """Write the model's graphs, config and tokenizer into `target`.

    `source` is a folder or a `.nemo` file, and `model_type` is `parakeet_tdt` or `parakeet_ctc`. A
    `batched` encoder is for a GPU: it takes padded batches and runs in float16. The rest is int8.
    With `float32`, everything is float32. With `prunes`, the encoder is made smaller.
    """
    precision: Precision = "float32" if float32 else "int8"
    encoder_precision: Precision = "float16" if batched and not float32 else precision
    archive = nemo.archive_in(source)
    opened = (
        nemo.opened(archive, target, model_type) if archive else _opened(source, target, model_type)
    )
    try:
        with opened as (config, weights):
            encoder = Graph(path := target / "encoder.onnx", encoder_precision)
            kept = _pruned(source, weights, config) if prunes else weights
            _write_encoder(encoder, kept, config, batched)
            if model_type == "parakeet_tdt":
                path.write_bytes(EncoderGraph(path).with_probes(probe.installed()))
                _write_predictor(Graph(target / "predictor.onnx", precision), weights, config)
                _write_joint(Graph(target / "joint.onnx", precision), weights, config)
    except KeyError as error:
        raise ModelError(f"{archive or source / 'config.json'}: has no {error}") from error
    except (TypeError, ValueError, IndexError, ZeroDivisionError) as error:
        place, config_name = (archive, "its config") if archive else (source, "config.json")
        raise ModelError(f"{place}: the weights do not fit {config_name}: {error}") from error


def _pruned(source: Path, weights: Weights, config: dict[str, Any]) -> Weights:
    if (calibration := Calibration.installed()).is_for(source / "model.safetensors"):
        return calibration.applied(weights)
    layers = config["encoder_config"]["num_hidden_layers"]
    return Pruned(weights, dict(without_dead_units(weights, layers)), {})


@contextmanager
def _opened(
    source: Path, target: Path, model_type: str
) -> Iterator[tuple[dict[str, Any], Weights]]:
    """What `nemo.opened` does, for a folder in transformers' layout."""
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, target / name)
    try:
        Tokenizer.from_file(str(source / "tokenizer.json"))
    except Exception as error:  # The library raises nothing narrower.
        raise ModelError(f"{source / 'tokenizer.json'}: not a tokenizer: {error}") from error
    yield _checked_config(source / "config.json", model_type), Weights(source / "model.safetensors")


def _checked_config(path: Path, model_type: str) -> dict[str, Any]:
    config: dict[str, Any] = json.loads(path.read_bytes())
    is_ctc = model_type == "parakeet_ctc"
    blank = {"pad_token_id" if is_ctc else "blank_token_id": config["vocab_size"] - 1}
    # The graphs hard-code these, so any other value would give nonsense.
    for section, fixed in (
        (config, {"hidden_act": "relu", **blank}),
        (config["encoder_config"], _FIXED_IN_ENCODER),
    ):
        for key, value in fixed.items():
            if key in section and section[key] != value:
                raise ModelError(f"{path}: {key} is {section[key]}; only {value} is supported")
    return config


def _write_encoder(graph: Graph, weights: Weights, config: dict[str, Any], batched: bool) -> None:
    inputs = ["features", "mask"] if batched else ["features"]
    encoder = Conformer(graph, weights, config["encoder_config"])
    x = encoder.build(*(graph.cast(name, inward=True) for name in inputs))
    is_ctc = config["model_type"] == "parakeet_ctc"
    x = graph.exact_linear(x, *weights.linear("ctc_head" if is_ctc else "encoder_projector"))
    x = graph.cast(x, inward=False)
    frames = graph.op("LogSoftmax", x) if is_ctc else x
    graph.save(dict.fromkeys(inputs, _FLOAT), {"frames": frames})


def _write_predictor(graph: Graph, weights: Weights, config: dict[str, Any]) -> None:
    """One step of the LSTM prediction network, for a batch.

    A state is one row: the network's output, then each layer's hidden and cell states.
    """
    op, layers = graph.op, config["num_decoder_layers"]
    _, *memory = graph.split("states", 1 + 2 * layers)

    def gate_weights(kind: str, layer: int) -> tuple[Floats, Floats]:
        name = f"{kind}_l{layer}"
        return weights[f"decoder.lstm.weight_{name}"], weights[f"decoder.lstm.bias_{name}"]

    # A step is bound by memory bandwidth, so precompute the first layer's product for every token.
    weight, bias = gate_weights("ih", 0)
    table = weights["decoder.embedding.weight"] @ weight.T + bias
    table = table.astype(np.float16) if graph.quantized else table
    x, updated = op("Cast", op("Gather", table, "tokens"), to=_FLOAT), []
    for layer in range(layers):
        hidden, cell = memory[2 * layer : 2 * layer + 2]
        from_input = graph.row_linear(x, *gate_weights("ih", layer)) if layer else x
        from_hidden = graph.row_linear(hidden, *gate_weights("hh", layer))
        gates = graph.split(op("Add", from_input, from_hidden), 4)
        input_gate, forget_gate, cell_gate, output_gate = gates
        kept = op("Mul", op("Sigmoid", forget_gate), cell)
        cell = op("Add", kept, op("Mul", op("Sigmoid", input_gate), op("Tanh", cell_gate)))
        x = op("Mul", op("Sigmoid", output_gate), op("Tanh", cell))
        updated += [x, cell]
    output = graph.row_linear(x, *weights.linear("decoder.decoder_projector"))
    graph.save({"tokens": _INT, "states": _FLOAT}, {"next": op("Concat", output, *updated, axis=1)})


def _write_joint(graph: Graph, weights: Weights, config: dict[str, Any]) -> None:
    """The joint network: token and duration log-probabilities for each row of `sums`.

    A row is an encoder frame plus a predictor output.
    """
    logits = graph.row_linear(graph.op("Relu", "sums"), *weights.linear("joint.head"), signed=False)
    sizes = np.array([config["vocab_size"], len(config["durations"])], np.int64)
    tokens, durations = (
        graph.op("LogSoftmax", x) for x in graph.ops("Split", 2, logits, sizes, axis=1)
    )
    graph.save({"sums": _FLOAT}, {"tokens": tokens, "durations": durations})
