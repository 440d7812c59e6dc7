"""Writing an ONNX graph straight from a checkpoint's tensors."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import SafetensorError, safe_open

from earmark.errors import ModelError

Floats: TypeAlias = NDArray[np.float32]
Operand: TypeAlias = str | NDArray[Any] | Sequence[int]
Precision: TypeAlias = Literal["int8", "float16", "float32"]
"""With `int8`, only matrix products are quantised, and the values between them are float32."""

# x86 without VNNI adds two u8 x s8 products in 16 bits, and 2 * 255 * 64 is the most that fits.
# Keeping to that everywhere lets one converted folder be copied to any machine.
LARGEST_WEIGHT = 64
_RUNTIME_OPERATORS = {
    "DynamicQuantizeMatMul",
    "MatMulIntegerToFloat",
    "MultiHeadAttention",
    "QuickGelu",
}
_PAGE_BYTES = 65_536  # Windows maps files at multiples of this.


class Weights:
    """A safetensors file, read a tensor at a time so that converting needs little memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            with safe_open(path, "np") as file:
                self._names = set(file.keys())
        except SafetensorError as error:
            raise ModelError(f"{path}: {error}") from error

    def __getitem__(self, name: str) -> Floats:
        if name not in self._names:
            raise ModelError(f"{self._path}: has no tensor {name}")
        tensor = np.asarray(self._read(name), np.float32)
        if not np.isfinite(tensor).all():
            raise ModelError(f"{self._path}: damaged: {name} holds numbers that are not finite")
        return tensor

    def _read(self, name: str) -> NDArray[Any]:
        with safe_open(self._path, "np") as file:
            return np.asarray(file.get_tensor(name))

    def linear(self, name: str) -> tuple[Floats, Floats]:
        """A layer's weight as (outputs, inputs), and its bias, which is zero if it has none."""
        weight = self[f"{name}.weight"]
        has_bias = f"{name}.bias" in self._names
        bias = self[f"{name}.bias"] if has_bias else np.zeros(len(weight), np.float32)
        return weight.reshape(len(weight), -1), bias


class Graph:
    """Builds an ONNX graph. Each method adds nodes, and returns the name of their output.

    Large tensors go straight to a `.data` file beside the graph, so converting needs little memory.
    """

    def __init__(self, path: Path, precision: Precision = "int8") -> None:
        self.half, self.quantized = precision == "float16", precision == "int8"
        self._path = path
        self._data = path.with_suffix(".data")
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: list[TensorProto] = []

    def op(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        return self.ops(operator, 1, *operands, **attributes)[0]

    def ops(self, operator: str, count: int, *operands: Operand, **attributes: Any) -> list[str]:
        inputs = [each if isinstance(each, str) else self._constant(each) for each in operands]
        outputs = [f"{operator}{len(self._nodes)}.{index}" for index in range(count)]
        domain = "com.microsoft" if operator in _RUNTIME_OPERATORS else None
        self._nodes.append(helper.make_node(operator, inputs, outputs, domain=domain, **attributes))
        return outputs

    def split(self, x: str, parts: int) -> list[str]:
        return self.ops("Split", parts, x, axis=-1, num_outputs=parts)

    def silu(self, x: str) -> str:
        return self.op("QuickGelu", x, alpha=1.0)

    def linear(self, x: str, weight: Floats, bias: Floats) -> str:
        """`x @ weight.T + bias`; in int8, each output has its own scale."""
        if not self.quantized:
            return self.exact_linear(x, weight, bias)
        rounded, [scale] = rounded_columns(weight.T)
        # MatMulNBits, with 4 or 8 bits, ran at a third to a half of this speed on Skylake.
        return self.op("DynamicQuantizeMatMul", x, rounded, scale, "", bias if bias.any() else "")

    def linears(self, x: str, layers: Iterable[tuple[Floats, Floats]]) -> list[str]:
        """`linear` for several layers that share the input `x`, which is quantised only once."""
        if not self.quantized:
            return [self.exact_linear(x, *layer) for layer in layers]
        (x, step, zero), outputs = self.ops("DynamicQuantizeLinear", 3, x), []
        for weight, bias in layers:
            (rounded, [scale]), added = rounded_columns(weight.T), bias if bias.any() else ""
            outputs.append(
                self.op("MatMulIntegerToFloat", x, rounded, step, scale, zero, "", added)
            )
        return outputs

    def row_linear(self, x: str, weight: Floats, bias: Floats, signed: bool = True) -> str:
        """`linear` with each input row quantised apart, so that batching changes no result."""
        if not self.quantized:
            return self.exact_linear(x, weight, bias)
        op, (rounded, [scale]) = self.op, rounded_columns(weight.T)
        zero = np.array(128 if signed else 0, np.uint8)
        step = np.array(1 / (255 - zero), "f")
        peak = op("Max", op("ReduceMax", op("Abs", x) if signed else x, [-1]), np.array(1e-12, "f"))
        x = op("QuantizeLinear", op("Div", x, peak), step, zero)
        x = op("MatMulIntegerToFloat", x, rounded, step, scale, zero)
        return op("Add", op("Mul", x, peak), bias)

    def exact_linear(self, x: str, weight: Floats, bias: Floats) -> str:
        return self.op("Add", self.op("MatMul", x, weight.T), bias)

    def cast(self, x: str, *, inward: bool) -> str:
        """From the float32 of the graph's inputs to its own type, or back for its outputs."""
        if not self.half:
            return x
        return self.op("Cast", x, to=TensorProto.FLOAT16 if inward else TensorProto.FLOAT)

    def save(self, inputs: Mapping[str, int], outputs: Mapping[str, str]) -> None:
        """`inputs` gives each input's element type; `outputs` gives values their public names."""
        self._nodes += (helper.make_node("Identity", [x], [name]) for name, x in outputs.items())
        graph = helper.make_graph(
            self._nodes,
            self._path.stem,
            [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._tensors,
        )
        onnx.save(model_of(graph), self._path)

    def _constant(self, value: NDArray[Any] | Sequence[int]) -> str:
        array = value if isinstance(value, np.ndarray) else np.array(value, np.int64)
        if self.half and array.dtype == np.float32:
            array = array.astype(np.float16)
        name = f"constant{len(self._tensors)}"
        if array.nbytes < _PAGE_BYTES:
            self._tensors.append(numpy_helper.from_array(array, name))
            return name
        with self._data.open("ab") as file:
            file.write(bytes(-file.seek(0, os.SEEK_END) % _PAGE_BYTES))
            place = {"location": self._data.name, "offset": file.tell(), "length": array.nbytes}
            file.write(array.tobytes())
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=array.shape)
        tensor.data_location = TensorProto.EXTERNAL
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        self._tensors.append(tensor)
        return name


def rounded_columns(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Quantise a matrix, or a stack of them, to int8 by column. Also returns the scales."""
    scale = np.maximum(np.abs(matrix).max(axis=-2, keepdims=True), 1e-12) / LARGEST_WEIGHT
    return np.rint(matrix / scale).astype(np.int8), scale.astype(np.float32)


def model_of(graph: onnx.GraphProto) -> onnx.ModelProto:
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=9)


def idle_graph() -> bytes:
    """A graph that does nothing, to try a device with."""
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [1]) for name in "xy")
    graph = helper.make_graph([helper.make_node("Identity", ["x"], ["y"])], "idle", [x], [y])
    return bytes(model_of(graph).SerializeToString())
