"""Editing a converted encoder's graph in memory, to read out its hidden layers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from earmark.decoding.pieces import Floats
from earmark.models.failures import loading
from earmark.models.probe import Probe

# A conformer layer ends with the last of its five layer norms.
_NORMS_IN_LAYER = 5
# Fine-tuning barely moves a norm's bias, and those of separate trainings are uncorrelated.
_LEAST_CORRELATION = 0.98


class EncoderGraph:
    def __init__(self, path: Path) -> None:
        with loading(path):
            self._model = onnx.load(path, load_external_data=False)
        self._graph = self._model.graph
        norms = [node for node in self._graph.node if node.op_type == "LayerNormalization"]
        self._layer_ends = norms[_NORMS_IN_LAYER - 1 :: _NORMS_IN_LAYER]

    def fingerprint(self, layers: Sequence[int]) -> Floats:
        """Identifies the weights: the biases of these layers' final norms."""
        names = {end.input[2] for index, end in enumerate(self._layer_ends) if index in layers}
        biases = [numpy_helper.to_array(t) for t in self._graph.initializer if t.name in names]
        return np.array(biases, np.float32).ravel()

    def _fits(self, probe: Probe) -> bool:
        """Whether the probe was fitted to this encoder, or to one that it was fine-tuned from."""
        own = self.fingerprint(probe.layers)
        return own.shape == probe.fingerprint.shape and bool(
            np.corrcoef(own, probe.fingerprint)[0, 1] >= _LEAST_CORRELATION
        )

    def with_probes(self, probes: Mapping[str, Probe]) -> bytes:
        """The graph with a further output for each of the probes that fits it."""
        for name, probe in probes.items():
            if not self._fits(probe):
                continue
            x = self._op("MatMul", self._joined(probe.layers), probe.weight)
            x = self._op("Add", x, probe.bias)
            if probe.kernel is not None and probe.kernel_bias is not None:
                x = self._op("Transpose", self._op("Relu", x), perm=[0, 2, 1])
                pads = [probe.kernel.shape[2] // 2] * 2
                x = self._op("Conv", x, probe.kernel, probe.kernel_bias, pads=pads)
                x = self._op("Transpose", x, perm=[0, 2, 1])
            self._output(x, name)
        return bytes(self._model.SerializeToString())

    def cut_after(self, layers: Sequence[int]) -> bytes:
        """The graph cut short, with these layers' outputs as its output. For fitting a probe."""
        graph, last = self._graph, self._layer_ends[max(layers)]
        del graph.node[list(graph.node).index(last) + 1 :]
        del graph.output[:]
        self._output(self._joined(layers), "layers")
        return bytes(self._model.SerializeToString())

    def _joined(self, layers: Sequence[int]) -> str:
        joined = self._op("Concat", *(self._layer_ends[at].output[0] for at in layers), axis=-1)
        return self._op("Cast", joined, to=TensorProto.FLOAT)

    def _op(self, kind: str, *inputs: str | Floats, **attributes: Any) -> str:
        """Add a node, with any arrays as its constants, and return its output's name."""
        output = f"probe.{len(self._graph.node)}"
        names = [x if isinstance(x, str) else f"{output}.{at}" for at, x in enumerate(inputs)]
        self._graph.initializer.extend(
            numpy_helper.from_array(x.astype(np.float32), name)
            for name, x in zip(names, inputs, strict=True)
            if not isinstance(x, str)
        )
        self._graph.node.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _output(self, value: str, name: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
