"""Editing a converted encoder's graph in memory, to read out its hidden layers."""

from collections.abc import Sequence
from pathlib import Path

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

    def fits(self, probe: Probe) -> bool:
        """Whether the probe was fitted to this encoder, or to one that it was fine-tuned from."""
        own = self.fingerprint(probe.layers)
        return own.shape == probe.fingerprint.shape and bool(
            np.corrcoef(own, probe.fingerprint)[0, 1] >= _LEAST_CORRELATION
        )

    def with_probe(self, probe: Probe) -> bytes:
        """The graph with the probe's values as a second output."""
        self._join(probe.layers)
        self._graph.initializer.extend(
            numpy_helper.from_array(array.astype(np.float32), name)
            for name, array in (("probe.weight", probe.weight), ("probe.bias", probe.bias))
        )
        self._graph.node.append(helper.make_node("MatMul", ["layers", "probe.weight"], ["mapped"]))
        self._graph.node.append(helper.make_node("Add", ["mapped", "probe.bias"], ["probe"]))
        return self._with_output("probe")

    def cut_after(self, layers: Sequence[int]) -> bytes:
        """The graph cut short, with these layers' outputs as its output. For fitting a probe."""
        graph, last = self._graph, self._layer_ends[max(layers)]
        del graph.node[list(graph.node).index(last) + 1 :]
        del graph.output[:]
        self._join(layers)
        return self._with_output("layers")

    def _join(self, layers: Sequence[int]) -> None:
        outputs = [self._layer_ends[index].output[0] for index in layers]
        self._graph.node.append(helper.make_node("Concat", outputs, ["joined"], axis=-1))
        self._graph.node.append(
            helper.make_node("Cast", ["joined"], ["layers"], to=TensorProto.FLOAT)
        )

    def _with_output(self, name: str) -> bytes:
        self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        return bytes(self._model.SerializeToString())
