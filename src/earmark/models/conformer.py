"""The FastConformer encoder that both Parakeet models share, as an ONNX graph."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from earmark.models.graph import Floats, Graph, Weights

MAX_FRAMES = 400  # 32 s. Position terms are worked out ahead of time for this many.


class Conformer:
    """Adds the encoder to a graph. Values between layers are (batch, frames, width)."""

    def __init__(self, graph: Graph, weights: Weights, config: Mapping[str, Any]) -> None:
        self._graph, self._weights, self._config = graph, weights, config
        self._width: int = config["hidden_size"]
        self._heads: int = config["num_attention_heads"]
        self._mask: str | None = None
        """(batch, 1, time, 1), at the rate that the graph has come down to so far."""
        self._unheard: str | None = None
        """Added to attention scores, it hides the padding."""

    def build(self, features: str, mask: str | None = None) -> str:
        """From log-mel features (batch, time, bins) to frames at an eighth of their rate.

        `mask` is (batch, time): 1 on audio, and 0 on the padding that makes up a batch.
        """
        op = self._graph.op
        self._mask = mask and op("Unsqueeze", mask, [1, 3])
        gain = self._width**0.5 if self._config["scale_input"] else 1.0
        # That gain takes Parakeet CTC past float16's range. Only layer norms read the first
        # layer's sum, so it comes to the same to leave the gain out and shrink what is added.
        shrink = gain if self._graph.half else 1.0
        x = self._subsample(features, gain / shrink)
        frames = op("Shape", x, start=1, end=2)
        if self._mask:
            padding = op("Sub", op("Transpose", self._mask, perm=[0, 1, 3, 2]), np.ones(1, "f"))
            self._unheard = op("Mul", padding, np.full(1, 1e4, "f"))
        for index in range(self._config["num_hidden_layers"]):
            x = self._layer(x, f"encoder.layers.{index}", frames, 1.0 if index else shrink)
        return x

    def _layer(self, x: str, layer: str, frames: str, shrink: float) -> str:
        op = self._graph.op

        def add(x: str, branch: str) -> str:
            if shrink != 1:
                branch = op("Mul", branch, np.full(1, 1 / shrink, "f"))
            return op("Add", x, branch)

        x = add(x, self._feed_forward(x, layer, "feed_forward1"))
        x = add(x, self._attention(x, layer, frames))
        x = add(x, self._convolution(x, layer))
        x = add(x, self._feed_forward(x, layer, "feed_forward2"))
        return self._norm(x, f"{layer}.norm_out")

    def _subsample(self, features: str, gain: float) -> str:
        op, weights = self._graph.op, self._weights

        def convolve(x: str, index: int, **attributes: Any) -> str:
            name = f"encoder.subsampling.layers.{index}"
            return op("Conv", x, weights[f"{name}.weight"], weights[f"{name}.bias"], **attributes)

        def halve(x: str, index: int, **attributes: Any) -> str:
            x = convolve(self._masked(x), index, strides=[2, 2], pads=[1, 1, 1, 1], **attributes)
            self._mask = self._mask and op("Slice", self._mask, [0], [2**31], [2], [2])
            return x

        x = op("Relu", halve(op("Unsqueeze", features, [1]), 0))
        for index in (2, 5):
            x = halve(x, index, group=self._config["subsampling_conv_channels"])
            x = op("Relu", convolve(x, index + 1))
        weight, bias = weights.linear("encoder.subsampling.linear")
        x = op("Reshape", op("Transpose", x, perm=[0, 2, 1, 3]), [0, 0, -1])
        # Rounding to int8 here would reach every layer, and it is under 1% of the work.
        return self._graph.exact_linear(x, weight * gain, bias * gain)

    def _masked(self, x: str) -> str:
        """A convolution must find zeros past the end of the audio, as it does with no batch."""
        return self._graph.op("Mul", x, self._mask) if self._mask else x

    def _feed_forward(self, x: str, layer: str, name: str) -> str:
        graph = self._graph
        x = self._norm(x, f"{layer}.norm_{name}")
        x = graph.silu(graph.linear(x, *self._weights.linear(f"{layer}.{name}.linear1")))
        weight, bias = self._weights.linear(f"{layer}.{name}.linear2")
        return graph.linear(x, weight * 0.5, bias * 0.5)

    def _attention(self, x: str, layer: str, frames: str) -> str:
        graph, op, weights = self._graph, self._graph.op, self._weights
        name, size = f"{layer}.self_attn", self._width // self._heads
        x = self._norm(x, f"{layer}.norm_self_att")
        parts = [weights.linear(f"{name}.{part}_proj") for part in "qkv"]
        weight, bias = (np.concatenate(each) for each in zip(*parts, strict=True))
        content_bias, position_bias = weights[f"{name}.bias_u"], weights[f"{name}.bias_v"]
        bias[: self._width] += content_bias.ravel()
        query, key, value = graph.split(graph.linear(x, weight, bias), 3)

        by_head = op("Reshape", query, [0, 0, self._heads, size])
        by_head = op("Transpose", by_head, perm=[0, 2, 1, 3])
        by_head = op("Add", by_head, (position_bias - content_bias)[:, None])
        positions = _sinusoids(self._width) @ weights[f"{name}.relative_k_proj.weight"].T
        table = positions.reshape(-1, self._heads, size).transpose(1, 2, 0) / size**0.5
        scores = self._by_position(by_head, table, frames)
        if self._unheard:
            scores = op("Add", scores, self._unheard)
        x = op("MultiHeadAttention", query, key, value, "", "", scores, num_heads=self._heads)
        return graph.linear(x, *weights.linear(f"{name}.o_proj"))

    def _by_position(self, query: str, table: Floats, frames: str) -> str:
        """(batch, heads, T, T) scores, whose entry i, j is query i against distance i - j."""
        op = self._graph.op
        first, stop = op("Sub", [MAX_FRAMES], frames), op("Add", [MAX_FRAMES], frames)
        scores = op("MatMul", query, op("Slice", table, first, stop, [2]))
        # Rows of 2T scores, read again as rows of 2T - 1, each start one column further on.
        flat = op("Reshape", scores, [0, 0, -1])
        flat = op("Slice", flat, op("Sub", frames, [1]), [-1], [2])
        skewed = op("Reshape", flat, op("Concat", [0, 0], frames, [-1], axis=0))
        return op("Slice", skewed, [0], frames, [3])

    def _convolution(self, x: str, layer: str) -> str:
        graph, op, weights = self._graph, self._graph.op, self._weights
        name = f"{layer}.conv"
        x = self._norm(x, f"{layer}.norm_conv")
        x, gate = graph.split(graph.linear(x, *weights.linear(f"{name}.pointwise_conv1")), 2)
        x = op("Mul", x, op("Sigmoid", gate))

        kernel, bias = weights.linear(f"{name}.depthwise_conv")
        gain = weights[f"{name}.norm.weight"] / np.sqrt(weights[f"{name}.norm.running_var"] + 1e-5)
        bias = (bias - weights[f"{name}.norm.running_mean"]) * gain + weights[f"{name}.norm.bias"]
        scaled, reach = (kernel * gain[:, None])[:, None, None], kernel.shape[1] // 2
        # As a 2-D convolution, for which alone the runtime has a blocked depthwise kernel.
        x = op("Transpose", self._masked(op("Unsqueeze", x, [1])), perm=[0, 3, 1, 2])
        x = op("Conv", x, scaled, bias, group=self._width, pads=[0, reach, 0, reach])
        x = op("Squeeze", op("Transpose", x, perm=[0, 2, 3, 1]), [1])
        return graph.linear(graph.silu(x), *weights.linear(f"{name}.pointwise_conv2"))

    def _norm(self, x: str, name: str) -> str:
        gain, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._graph.op("LayerNormalization", x, gain, bias)


def _sinusoids(width: int) -> Floats:
    """Embeddings of the distances MAX_FRAMES - 1 down to -MAX_FRAMES."""
    distances = np.arange(MAX_FRAMES - 1, -MAX_FRAMES - 1, -1)
    angles = distances[:, None] * 10_000.0 ** (-np.arange(0, width, 2) / width)
    return np.stack([np.sin(angles), np.cos(angles)], -1).reshape(-1, width).astype(np.float32)
