"""Making a Conformer smaller, by dropping the units of its blocks that matter least.

A block is a feed-forward, attention or convolution module. Its units are the inputs of its last
linear layer. Attention keeps all of those, and loses dimensions of its keys instead.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from earmark.models.graph import Floats, Weights


class Block(NamedTuple):
    """The names of a block's layer norm, the linear layers that read it, and the last one."""

    norm: str
    firsts: list[str]
    last: str


# In the order in which a layer runs them.
BLOCKS = {
    "feed_forward1": Block("norm_feed_forward1", ["linear1"], "linear2"),
    "self_attn": Block("norm_self_att", ["q_proj", "k_proj", "v_proj"], "o_proj"),
    "conv": Block("norm_conv", ["pointwise_conv1"], "pointwise_conv2"),
    "feed_forward2": Block("norm_feed_forward2", ["linear1"], "linear2"),
}
_QUERY_BIASES = (".bias_u", ".bias_v")
COLUMNS_IN_BLOCK = 16  # The int8 kernels pad to this, so a narrower last block saves nothing.

# A feed-forward unit counts as dead if its mean pre-activation, in standard deviations, is below
# both -4 and three times the layer's median. These bounds were chosen on the two default models,
# where the dead units hold under 1e-4 of any layer's output energy.
_DEAD_OFFSET, _DEAD_TIMES_MEDIAN = -4.0, 3.0
# Its output weights must be small too: weight decay shrinks them, unless a rare firing matters.
_DEAD_SHARE_OF_MEDIAN_OUTPUT = 0.9


class Cut(NamedTuple):
    """The units of a block that stay, and what stands in for the others."""

    kept: NDArray[np.bool_]
    bias: Floats
    left: Floats
    right: Floats
    """`left @ right` is added to the last layer's weight, and `bias` to its bias."""

    @classmethod
    def without_stand_in(cls, kept: NDArray[np.bool_]) -> Self:
        return cls(kept, np.zeros(1, "f"), *np.zeros((2, 1, 1), "f"))


class KeyCut(NamedTuple):
    size: int
    """How many of each head's `key_directions` stay."""


class Pruned(Weights):
    """A checkpoint's tensors, as they would be if the model had only the parts that stay."""

    def __init__(
        self, whole: Weights, cuts: Mapping[str, Cut], key_cuts: Mapping[str, KeyCut]
    ) -> None:
        self._whole, self._cuts, self._key_cuts = whole, cuts, key_cuts
        self._directions = lru_cache(1)(self._key_directions)

    def __getitem__(self, name: str) -> Floats:
        tensor = self._whole[name]
        return self._rows(name, tensor.ravel() if name.endswith(_QUERY_BIASES) else tensor)

    def linear(self, name: str) -> tuple[Floats, Floats]:
        (weight, bias), (block, _, layer) = self._whole.linear(name), name.rpartition(".")
        if (cut := self._cuts.get(block)) and layer == BLOCKS[block.rpartition(".")[2]].last:
            return weight[:, cut.kept] + cut.left @ cut.right, bias + cut.bias
        return self._rows(name, weight), self._rows(name, bias)

    def _rows(self, name: str, tensor: Floats) -> Floats:
        """Those that feed what stays. A gated unit has a row in each half."""
        block = ".".join(name.split(".")[:4])
        if cut := self._cuts.get(block):
            return tensor[np.tile(cut.kept, len(tensor) // len(cut.kept))]
        if block not in self._key_cuts or name.endswith((".v_proj", ".o_proj")):
            return tensor
        # Queries, keys and positions are all rotated alike, which changes no score.
        directions = self._directions(block)
        by_head = directions.mT @ tensor.reshape(*directions.shape[:2], -1)
        by_head = by_head[:, : self._key_cuts[block].size] if name.endswith(".k_proj") else by_head
        return np.asarray(by_head.reshape(-1, *tensor.shape[1:]))

    def _key_directions(self, block: str) -> Floats:
        heads = len(self._whole[f"{block}.bias_u"])
        return key_directions(self._whole[f"{block}.k_proj.weight"], heads)


def key_directions(weight: Floats, heads: int) -> Floats:
    """For each head, a basis in columns, which starts where the key projection is strongest.

    Most heads attend more by position than by content, and their keys need few dimensions.
    """
    by_head = weight.reshape(heads, -1, weight.shape[1]).astype(float)
    return np.asarray(np.linalg.eigh(by_head @ by_head.mT)[1][..., ::-1], np.float32)


def without_dead_units(weights: Weights, layers: int) -> Iterator[tuple[str, Cut]]:
    """Cuts for a checkpoint that has no calibration."""
    for layer in (f"encoder.layers.{index}" for index in range(layers)):
        for kind in ("feed_forward1", "feed_forward2"):
            block, (norm, [first], last) = f"{layer}.{kind}", BLOCKS[kind]
            gain, shift = (weights[f"{layer}.{norm}.{part}"] for part in ("weight", "bias"))
            second, _ = weights.linear(f"{block}.{last}")
            live = live_units((gain, shift), weights.linear(f"{block}.{first}"), second)
            yield block, Cut.without_stand_in(np.isin(np.arange(second.shape[1]), live))


def live_units(
    norm: tuple[Floats, Floats], first: tuple[Floats, Floats], second: Floats
) -> NDArray[np.intp]:
    """Indexes of the feed-forward units that training did not leave dead, judged by the weights.

    `norm` is the gain and bias of the layer norm before the units, `first` the weight and bias of
    the first linear layer, and `second` the weight of the second.
    """
    (gain, shift), (weight, bias) = norm, first
    deviations = np.maximum(np.linalg.norm(weight * gain, axis=1), 1e-12)
    offsets, outputs = (weight @ shift + bias) / deviations, np.linalg.norm(second, axis=0)
    is_dead = (offsets < min(_DEAD_OFFSET, _DEAD_TIMES_MEDIAN * np.median(offsets))) & (
        outputs < _DEAD_SHARE_OF_MEDIAN_OUTPUT * np.median(outputs)
    )
    count = -(-np.count_nonzero(~is_dead) // COLUMNS_IN_BLOCK) * COLUMNS_IN_BLOCK
    kept: NDArray[np.intp] = np.sort(np.lexsort((-offsets, is_dead))[:count])
    return kept
