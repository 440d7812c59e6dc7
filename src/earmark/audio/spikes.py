"""Float samples that are no sound, as a flipped bit or a filter's blow-up leaves them."""

import numpy as np
from numpy.typing import NDArray

MOST_OVERSHOOT = 8
"""Processing takes floats a little past 1. Far past it, they are 16, 24 or 32-bit values."""

_LARGEST_SCALE = 2.0**32
# A sound's peak has neighbours nearly as high: this many, and within this factor.
_NEIGHBOURS, _MOST_RISE = 16, 16


class SpikeFinder:
    """Finds wild samples in one signal, block by block, at any scale up to 32-bit integers'."""

    def __init__(self) -> None:
        self._limit: float = MOST_OVERSHOOT

    def __call__(self, block: NDArray[np.floating]) -> NDArray[np.bool_] | None:
        """Where the block has spikes, NaN or infinity, if it has any."""
        if max(block.max(), -block.min()) <= self._limit:
            return None
        sizes = np.abs(block, dtype=np.float64)
        possible = sizes[sizes <= _LARGEST_SCALE]
        # Random bytes give fewer high values that are possible than ones that are not.
        doubtful = min(_NEIGHBOURS, block.size // 100) + block.size - possible.size
        if (rank := possible.size - 1 - doubtful) >= 0:
            level = float(np.partition(possible, rank)[rank])
            if level > MOST_OVERSHOOT:
                self._limit = max(self._limit, min(_MOST_RISE * level, _LARGEST_SCALE))
            else:
                self._limit = max(self._limit, 4 * level)
        spikes = ~(sizes <= self._limit)
        return spikes if spikes.any() else None
