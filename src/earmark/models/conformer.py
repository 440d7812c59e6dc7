"""The FastConformer encoder that both Parakeet models share, built as an ONNX graph."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from earmark.models.graph import LARGEST_WEIGHT, Floats, Graph, Weights, rounded_columns
from earmark.models.pruning import BLOCKS

# The first convolution outputs 3 MB per second of audio, so it runs on a few channels at a time to
# stay in the CPU's cache. Splitting attention or feed-forward layers like this gained 3% at most,
# and attention head by head made a 5 s clip 5% to 15% slower.
_CHANNELS_AT_ONCE = 32

MAX_FRAMES = 400  # 32 s. The relative-position keys are precomputed up to this length.
# Most attention falls within this many frames, so quantisation should be finest there.
_NEAR_FRAMES = 100

_Linears: TypeAlias = list[tuple[Floats, Floats]]
"""The weights and biases of the layers that read a block's input."""


class Attention:
    """Adds self-attention with relative positions (Transformer-XL style) to a graph.

    `x` is any value with the shape of a layer's input. `padding_bias` is added to the scores, to
    mask the padding in a batch.
    """

    def __init__(
        self, graph: Graph, weights: Weights, heads: int, x: str, padding_bias: str | None
    ) -> None:
        self._graph, self._weights, self._heads = graph, weights, heads
        self._padding_bias = padding_bias
        op = graph.op
        frames = op("Shape", x, start=1, end=2)
        self._distances = op("Sub", [MAX_FRAMES], frames), op("Add", [MAX_FRAMES + 1], frames)
        """For T frames, the slice of a position table that holds the distances T down to -T."""
        self._rows_of_frames = op("Concat", [0, 0, -1], frames, axis=0)

    def build(self, x: str, name: str, firsts: _Linears) -> str:
        """The heads' outputs side by side, before the output projection."""
        graph, op, weights = self._graph, self._graph.op, self._weights
        content_bias, position_bias = (weights[f"{name}.bias_{kind}"].ravel() for kind in "uv")
        (weight, bias), *others = firsts
        query, key, value = graph.linears(x, [(weight, bias + content_bias), *others])
        table = _position_table(weights[f"{name}.relative_k_proj.weight"], self._heads)
        position_query = op("Add", query, position_bias - content_bias)
        if not graph.quantized:
            return self._in_float(query, key, value, position_query, table)
        key_size = len(others[0][0]) // self._heads
        return self._in_int8(query, key, value, position_query, table, key_size)

    def _in_float(
        self, query: str, key: str, value: str, position_query: str, table: Floats
    ) -> str:
        op = self._graph.op
        scores = self._shifted(op("MatMul", self._by_head(position_query), self._sliced(table)))
        if self._padding_bias:
            scores = op("Add", scores, self._padding_bias)
        return op("MultiHeadAttention", query, key, value, "", "", scores, num_heads=self._heads)

    def _in_int8(
        self, query: str, key: str, value: str, position_query: str, table: Floats, key_size: int
    ) -> str:
        """Both kinds of score are int8 products. The attention weights need more precision.

        They are multiplied with the values in float.
        """
        graph, op, size = self._graph, self._graph.op, table.shape[1]

        def scores(query: str, columns: str, scales: str) -> str:
            query, scale, zero = graph.ops("DynamicQuantizeLinear", 3, query)
            return op("MatMulIntegerToFloat", self._by_head(query), columns, scale, scales, zero)

        peak = op("ReduceMax", op("Abs", key), keepdims=0)
        step = op("Mul", peak, np.array(1 / LARGEST_WEIGHT, "f"))
        key = op("QuantizeLinear", key, step, np.array(0, np.int8))
        key = op("Reshape", op("Transpose", key, perm=[0, 2, 1]), [0, self._heads, key_size, -1])
        if key_size < size:  # Pruned keys meet only the start of each head's query.
            query = op("Slice", op("Reshape", query, [0, 0, -1, size]), [0], [key_size], [3])
        by_content = scores(query, key, op("Mul", step, np.array(size**-0.5, "f")))
        columns, scales = rounded_columns(table)
        by_distance = scores(position_query, self._sliced(columns), self._sliced(scales))
        attention = op("Softmax", op("Add", by_content, self._shifted(by_distance)))
        x = op("MatMul", attention, self._by_head(value))
        return op("Reshape", op("Transpose", x, perm=[0, 2, 1, 3]), [0, 0, -1])

    def _by_head(self, x: str) -> str:
        op = self._graph.op
        return op("Transpose", op("Reshape", x, [0, 0, self._heads, -1]), perm=[0, 2, 1, 3])

    def _sliced(self, table: NDArray[Any]) -> str:
        return self._graph.op("Slice", table, *self._distances, [2])

    def _shifted(self, scores: str) -> str:
        """The relative shift: from scores for 2T + 1 distances to scores for T keys.

        Entry i, j is for distance i - j, so query i needs T scores from column T - i on. With the
        scores reshaped to rows of length T, that is row 2i + 1.
        """
        op = self._graph.op
        return op("Slice", op("Reshape", scores, self._rows_of_frames), [1], [2**31], [2], [2])


class Conformer:
    """Adds the encoder to a graph. Values between layers are (batch, frames, width)."""

    def __init__(self, graph: Graph, weights: Weights, config: Mapping[str, Any]) -> None:
        self._graph, self._weights, self._config = graph, weights, config
        self._width: int = config["hidden_size"]
        self._mask: str | None = None
        """The padding mask, (batch, 1, time, 1). `_subsample` reduces it to the frame rate."""
        self.units: dict[str, str] = {}
        """Once it is built, the value that each block's last layer reads."""

    def build(self, features: str, mask: str | None = None) -> str:
        """From log-mel features (batch, time, bins) to frames at an eighth of their rate.

        `mask` is (batch, time): 1 on audio, and 0 on the padding that makes up a batch.
        """
        op = self._graph.op
        self._mask = mask and op("Unsqueeze", mask, [1, 3])
        gain = self._width**0.5 if self._config["scale_input"] else 1.0
        # This gain overflows float16 in Parakeet CTC. Only layer norms read the first layer's
        # residual stream, so it is equivalent to omit the gain and divide that layer's branches.
        shrink = gain if self._graph.half else 1.0
        x = self._subsample(features, gain / shrink)
        padding_bias = None
        if self._mask:
            padding = op("Sub", op("Transpose", self._mask, perm=[0, 1, 3, 2]), np.ones(1, "f"))
            padding_bias = op("Mul", padding, np.full(1, 1e4, "f"))
        heads = self._config["num_attention_heads"]
        attention = Attention(self._graph, self._weights, heads, x, padding_bias)
        for index in range(self._config["num_hidden_layers"]):
            x = self._layer(x, f"encoder.layers.{index}", attention, 1.0 if index else shrink)
        return x

    def _layer(self, x: str, layer: str, attention: Attention, shrink: float) -> str:
        op = self._graph.op
        builders = {"self_attn": attention.build, "conv": self._convolution}
        for kind, (norm, firsts, last) in BLOCKS.items():
            block, gain = f"{layer}.{kind}", 1.0 if kind in builders else 0.5
            linears = [self._weights.linear(f"{block}.{first}") for first in firsts]
            build = builders.get(kind, self._feed_forward)
            self.units[block] = build(self._norm(x, f"{layer}.{norm}"), block, linears)
            weight, bias = self._weights.linear(f"{block}.{last}")
            branch = self._graph.linear(self.units[block], weight * gain, bias * gain)
            if shrink != 1:
                branch = op("Mul", branch, np.full(1, 1 / shrink, "f"))
            # Not SkipLayerNormalization: it is 27% slower than the Add and the norm that it fuses.
            x = op("Add", x, branch)
        return self._norm(x, f"{layer}.norm_out")

    def _subsample(self, features: str, gain: float) -> str:
        graph, op, weights = self._graph, self._graph.op, self._weights
        channels = self._config["subsampling_conv_channels"]
        # The mask before each of the three halvings, and after the last.
        masks = [self._mask]
        for _ in range(3):
            masks.append(masks[-1] and op("Slice", masks[-1], [0], [2**31], [2], [2]))
        self._mask = masks[3]

        def convolve(x: str, index: int, part: slice = slice(None), **attributes: Any) -> str:
            name = f"encoder.subsampling.layers.{index}"
            kernel, bias = weights[f"{name}.weight"][part], weights[f"{name}.bias"][part]
            return op("Conv", x, kernel, bias, **attributes)

        halving: dict[str, Any] = {"strides": [2, 2], "pads": [1, 1, 1, 1]}
        image, parts = self._masked(op("Unsqueeze", features, [1]), masks[0]), []
        step = channels if graph.half else math.gcd(channels, _CHANNELS_AT_ONCE)
        for part in (slice(first, first + step) for first in range(0, channels, step)):
            x = self._masked(op("Relu", convolve(image, 0, part, **halving)), masks[1])
            parts.append(convolve(x, 2, part, group=step, **halving))
        # The pointwise convolutions stay float: int8 needs a change of layout that eats its gain.
        x = op("Relu", convolve(op("Concat", *parts, axis=1), 3))
        x = convolve(self._masked(x, masks[2]), 5, group=channels, **halving)
        x = op("Relu", convolve(x, 6))
        # Channels last, which the runtime writes with no further copy.
        x = op("Reshape", op("Transpose", x, perm=[0, 2, 3, 1]), [0, 0, -1])
        weight, bias = weights.linear("encoder.subsampling.linear")
        if len(weight) != self._width:
            raise ValueError(f"hidden_size is {self._width}, not {len(weight)}")
        weight = weight.reshape(self._width, channels, -1).transpose(0, 2, 1).reshape(weight.shape)
        return graph.linear(x, weight * gain, bias * gain)

    def _masked(self, x: str, mask: str | None) -> str:
        """Zero the padding, so that a convolution gives the same in a batch as alone."""
        return self._graph.op("Mul", x, mask) if mask else x

    def _feed_forward(self, x: str, name: str, firsts: _Linears) -> str:
        return self._graph.silu(self._graph.linear(x, *firsts[0]))

    def _convolution(self, x: str, name: str, firsts: _Linears) -> str:
        graph, op, weights = self._graph, self._graph.op, self._weights
        # The GLU's two halves as two products, which is faster than one product and a Split.
        kernels, biases = (np.split(each, 2) for each in firsts[0])
        x, gate = graph.linears(x, zip(kernels, biases, strict=True))
        x = op("Mul", x, op("Sigmoid", gate))

        kernel, bias = weights.linear(f"{name}.depthwise_conv")
        gain = weights[f"{name}.norm.weight"] / np.sqrt(weights[f"{name}.norm.running_var"] + 1e-5)
        bias = (bias - weights[f"{name}.norm.running_mean"]) * gain + weights[f"{name}.norm.bias"]
        scaled, reach = (kernel * gain[:, None])[:, None, None], kernel.shape[1] // 2
        # As a 2-D convolution: onnxruntime has no fast depthwise kernel for 1-D.
        x = op("Transpose", self._masked(op("Unsqueeze", x, [1]), self._mask), perm=[0, 3, 1, 2])
        x = op("Conv", x, scaled, bias, group=len(kernel), pads=[0, reach, 0, reach])
        return graph.silu(op("Squeeze", op("Transpose", x, perm=[0, 2, 3, 1]), [1]))

    def _norm(self, x: str, name: str) -> str:
        gain, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._graph.op("LayerNormalization", x, gain, bias)


def _position_table(projection: Floats, heads: int) -> Floats:
    """(heads, size, distances): the keys of the distances MAX_FRAMES down to -MAX_FRAMES.

    The table keeps its full rank: at half the rank, scores were up to 21% off.
    """
    width = len(projection)
    distances = np.arange(MAX_FRAMES, -MAX_FRAMES - 1, -1)
    angles = distances[:, None] * 10_000.0 ** (-np.arange(0, width, 2) / width)
    sinusoids = np.stack([np.sin(angles), np.cos(angles)], -1).reshape(-1, width).astype("f")
    keys = sinusoids @ projection.T / (width // heads) ** 0.5
    # The mean over distances cancels in the softmax. It is several times larger than the rest, so
    # leaving it in would waste most of the int8 range.
    keys -= keys[np.abs(distances) <= _NEAR_FRAMES].mean(axis=0)
    return np.asarray(keys.reshape(len(keys), heads, -1).transpose(1, 2, 0), np.float32)
