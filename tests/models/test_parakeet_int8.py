"""The shipped int8 encoder and its features, beside a stored run of transformers in float32.

int8 moves most frames by 7% of their length. A few move by their whole length or more, where
rounding shifts a token into the next frame, and the words stay the same. Those few decide any
distance over all frames, which therefore cannot tell rounding from a skipped layer. The median can.

Weights are kept small enough that the int8 products are exact with and without VNNI. So processors
differ only in how they round floats, which faint noise on the samples imitates. The healthy ranges
below are from 26 runs, 24 of them with such noise.
"""

import numpy as np
import pytest

from earmark.models.features import standard_features
from earmark.models.parakeet import ParakeetTdt
from tests.models.stored_reference import FEATURE_STEP, distances, read, samples


def test_features():
    """The encoder shrugs off some faults in its features, so they are compared on their own."""
    apart = distances(standard_features(128)(samples())[::FEATURE_STEP], read()["features"])
    # Storing in float16 accounts for 0.0003. A window that is one sample too long gives 0.03,
    # and a pre-emphasis of 0.95 in place of 0.97 gives 0.12.
    assert apart.max() < 0.003


@pytest.mark.model
def test_encoder():
    apart = distances(ParakeetTdt().encode(samples()), read()["frames"])
    # Healthy: 0.070 to 0.080. Skipping a layer gave 0.105 or more (six of the 24 were tried),
    # scales 1.6% too large 0.113, positions off by one 0.21, and products that overflow 1.05.
    assert np.median(apart) < 0.095
    # The median is blind to a fault in part of a window. Healthy: 3% to 9% of the frames.
    assert np.mean(apart > 0.3) < 0.18
