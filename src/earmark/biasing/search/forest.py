"""Summing regression trees with numpy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Forest:
    """Full binary trees of one depth, a row each. Node `n` has the children `2n+1` and `2n+2`."""

    columns: NDArray[np.intp]
    thresholds: NDArray[np.float64]
    """A value above its threshold goes to the second child."""
    leaves: NDArray[np.float64]

    @classmethod
    def of(cls, stored: Mapping[str, Any], names: Sequence[str]) -> Self:
        """`names` are those of the columns that it will be given."""
        places = np.array([names.index(name) for name in stored["features"]])
        columns, thresholds, leaves = map(np.array, zip(*stored["trees"], strict=True))
        return cls(places[columns], thresholds, leaves)

    def __call__(self, rows: NDArray[np.float64]) -> list[float]:
        count, inner = self.columns.shape
        trees, nodes = np.arange(count), np.zeros((len(rows), count), np.intp)
        for _ in range(inner.bit_length()):
            values = np.take_along_axis(rows, self.columns[trees, nodes], axis=1)
            nodes = 2 * nodes + 1 + (values > self.thresholds[trees, nodes])
        sums: list[float] = self.leaves[trees, nodes - inner].sum(axis=1).tolist()
        return sums
