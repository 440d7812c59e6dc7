"""Finding the feed-forward units that training left dead, so that no time is spent on them."""

import numpy as np
from numpy.typing import NDArray

from earmark.models.graph import Floats

# A unit's offset is its input's mean, in standard deviations. These bounds were chosen on the two
# default models, where they leave out under 1e-4 of any layer's output energy.
_DEAD_OFFSET, _DEAD_TIMES_MEDIAN = -4.0, 3.0
# Weight decay shrinks what a dead unit writes. One that seldom fires, but matters, writes in full.
_DEAD_SHARE_OF_MEDIAN_OUTPUT = 0.9
_COLUMNS_IN_BLOCK = 16  # The int8 kernels pad to this, so a narrower last block saves nothing.


def live_units(
    norm: tuple[Floats, Floats], first: tuple[Floats, Floats], second: Floats
) -> NDArray[np.intp]:
    """The units to keep, in order, judged by the weights alone.

    `norm` is the gain and bias of the layer norm that feeds the units. `first` is their weight and
    bias, and `second` is the weight that reads them.
    """
    (gain, shift), (weight, bias) = norm, first
    deviations = np.maximum(np.linalg.norm(weight * gain, axis=1), 1e-12)
    offsets, outputs = (weight @ shift + bias) / deviations, np.linalg.norm(second, axis=0)
    is_dead = (offsets < min(_DEAD_OFFSET, _DEAD_TIMES_MEDIAN * np.median(offsets))) & (
        outputs < _DEAD_SHARE_OF_MEDIAN_OUTPUT * np.median(outputs)
    )
    count = -(-np.count_nonzero(~is_dead) // _COLUMNS_IN_BLOCK) * _COLUMNS_IN_BLOCK
    return np.sort(np.lexsort((-offsets, is_dead))[:count])
