"""Evening out the channels that are quantised together, so that int8 rounds them less.

All the channels of a product's input share one step, which a few large ones would make coarse.
Each is centred and scaled, and the weights undo that, as in SmoothQuant (Xiao et al., 2023).
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from earmark.models.graph import Floats, Weights
from earmark.models.pruning import BLOCKS


class Smoothing(NamedTuple):
    """What is subtracted from a block's normalised input, and what it is then divided by."""

    centre: Floats
    scale: Floats


class Smoothed(Weights):
    """Weights that give the same result in float32, at the same speed."""

    def __init__(self, plain: Weights, smoothings: Mapping[str, Smoothing]) -> None:
        self._plain = plain
        self._by_module: dict[str, Smoothing] = {}
        for block, each in smoothings.items():
            layer, _, kind = block.rpartition(".")
            self._by_module[f"{layer}.{BLOCKS[kind].norm}"] = each
            self._by_module |= {f"{block}.{first}": each for first in BLOCKS[kind].firsts}

    def __getitem__(self, name: str) -> Floats:
        tensor, (norm, _, part) = self._plain[name], name.rpartition(".")
        if not (each := self._by_module.get(norm)):
            return tensor
        return (tensor - each.centre if part == "bias" else tensor) / each.scale

    def linear(self, name: str) -> tuple[Floats, Floats]:
        weight, bias = self._plain.linear(name)
        if not (each := self._by_module.get(name)):
            return weight, bias
        # What all keys share cancels in the softmax, and would only take up their int8 range.
        bias = np.zeros_like(bias) if name.endswith(".k_proj") else bias + weight @ each.centre
        return weight * each.scale, bias
