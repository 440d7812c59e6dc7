from itertools import pairwise

import numpy as np
import pytest

from earmark.audio import SAMPLE_RATE
from earmark.recognition.windows import split


def noise(seconds, seed=0):
    return np.random.default_rng(seed).random(round(seconds * SAMPLE_RATE), np.float32) - 0.5


@pytest.mark.parametrize("margin", [0, 1])
@pytest.mark.parametrize("seed", range(8))
def test_windows_hold_every_sample_however_the_blocks_come(seed, margin):
    random = np.random.default_rng(seed)
    samples = noise(random.uniform(0.1, 40), seed)
    blocks = np.split(samples, np.sort(random.integers(0, len(samples), random.integers(30))))
    windows = list(split(blocks, 8, margin))
    assert [w.cut for w in windows] == [w.cut for w in split([samples], 8, margin)]
    assert [w.last for w in windows] == [False] * (len(windows) - 1) + [True]
    assert (windows[0].offset, windows[-1].cut) == (0, len(samples) / SAMPLE_RATE)
    assert all(b.offset == pytest.approx(a.cut - margin) for a, b in pairwise(windows))
    for each in windows:
        start, stop = (round(t * SAMPLE_RATE) for t in (each.offset, each.cut + margin))
        np.testing.assert_array_equal(each.samples, samples[start:stop])
        assert len(each.samples) <= 8 * SAMPLE_RATE


def test_the_cut_is_in_a_pause_and_not_in_a_deeper_dip_inside_a_word():
    samples = noise(30)
    samples[17 * SAMPLE_RATE :][: SAMPLE_RATE // 12] = 0
    samples[20 * SAMPLE_RATE :][: SAMPLE_RATE // 2] *= 0.05
    assert next(split([samples], 24, 1)).cut == pytest.approx(20.25, abs=0.05)


def test_no_audio_gives_no_window():
    assert list(split([], 24, 1)) == []
