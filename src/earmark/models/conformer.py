"""The FastConformer encoder that both Parakeet models share, as an ONNX graph."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from earmark.models.attention import Attention
from earmark.models.graph import Graph, Weights
from earmark.models.pruning import live_units

# The first convolution's output is 3 MB a second. A few channels at a time stay in the cache.
_CHANNELS_AT_ONCE = 32


class Conformer:
    """Adds the encoder to a graph. Values between layers are (batch, frames, width)."""

    def __init__(self, graph: Graph, weights: Weights, config: Mapping[str, Any]) -> None:
        self._graph, self._weights, self._config = graph, weights, config
        self._width: int = config["hidden_size"]
        self._mask: str | None = None
        """(batch, 1, time, 1), at the features' rate and then at the frames'."""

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
        unheard = None
        if self._mask:
            padding = op("Sub", op("Transpose", self._mask, perm=[0, 1, 3, 2]), np.ones(1, "f"))
            unheard = op("Mul", padding, np.full(1, 1e4, "f"))
        heads = self._config["num_attention_heads"]
        attention = Attention(self._graph, self._weights, heads, x, unheard)
        for index in range(self._config["num_hidden_layers"]):
            x = self._layer(x, f"encoder.layers.{index}", attention, 1.0 if index else shrink)
        return x

    def _layer(self, x: str, layer: str, attention: Attention, shrink: float) -> str:
        op = self._graph.op

        def add(x: str, branch: str) -> str:
            if shrink != 1:
                branch = op("Mul", branch, np.full(1, 1 / shrink, "f"))
            return op("Add", x, branch)

        x = add(x, self._feed_forward(x, layer, "feed_forward1"))
        x = add(x, attention.build(self._norm(x, f"{layer}.norm_self_att"), f"{layer}.self_attn"))
        x = add(x, self._convolution(x, layer))
        x = add(x, self._feed_forward(x, layer, "feed_forward2"))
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
        """A convolution must find zeros past the end of the audio, as it does with no batch."""
        return self._graph.op("Mul", x, mask) if mask else x

    def _feed_forward(self, x: str, layer: str, name: str) -> str:
        graph, weights = self._graph, self._weights
        norm = weights[f"{layer}.norm_{name}.weight"], weights[f"{layer}.norm_{name}.bias"]
        first, (weight, bias) = (weights.linear(f"{layer}.{name}.linear{n}") for n in (1, 2))
        units = live_units(norm, first, weight) if graph.quantized else slice(None)
        x = graph.op("LayerNormalization", x, *norm)
        x = graph.silu(graph.linear(x, *(each[units] for each in first)))
        return graph.linear(x, weight[:, units] * 0.5, bias * 0.5)

    def _convolution(self, x: str, layer: str) -> str:
        graph, op, weights = self._graph, self._graph.op, self._weights
        name = f"{layer}.conv"
        x = self._norm(x, f"{layer}.norm_conv")
        # Two products cost less than one and a split.
        kernels, biases = (np.split(each, 2) for each in weights.linear(f"{name}.pointwise_conv1"))
        x, gate = graph.linears(x, zip(kernels, biases, strict=True))
        x = op("Mul", x, op("Sigmoid", gate))

        kernel, bias = weights.linear(f"{name}.depthwise_conv")
        gain = weights[f"{name}.norm.weight"] / np.sqrt(weights[f"{name}.norm.running_var"] + 1e-5)
        bias = (bias - weights[f"{name}.norm.running_mean"]) * gain + weights[f"{name}.norm.bias"]
        scaled, reach = (kernel * gain[:, None])[:, None, None], kernel.shape[1] // 2
        # As a 2-D convolution, for which alone the runtime has a blocked depthwise kernel.
        x = op("Transpose", self._masked(op("Unsqueeze", x, [1]), self._mask), perm=[0, 3, 1, 2])
        x = op("Conv", x, scaled, bias, group=self._width, pads=[0, reach, 0, reach])
        x = op("Squeeze", op("Transpose", x, perm=[0, 2, 3, 1]), [1])
        return graph.linear(graph.silu(x), *weights.linear(f"{name}.pointwise_conv2"))

    def _norm(self, x: str, name: str) -> str:
        gain, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._graph.op("LayerNormalization", x, gain, bias)
