"""How loud audio is, and where it pauses."""

import numpy as np

from earmark.audio.samples import SAMPLE_RATE, Samples

_HOP = SAMPLE_RATE // 100
# Longer than the closure of a stop consonant, so that a dip inside a word is no pause.
_PAUSE_HOPS = 30


def loudness(samples: Samples) -> Samples:
    """Decibels below full scale, every 10 ms."""
    hops = samples[: len(samples) // _HOP * _HOP].reshape(-1, _HOP)
    return np.asarray(10 * np.log10(hops.var(axis=1) + 1e-12), np.float32)


def quietest(samples: Samples) -> int:
    """The index of the middle of the deepest pause."""
    amplitude = 10 ** (loudness(samples) / 20)
    taper = np.hanning(min(2 * _PAUSE_HOPS, len(amplitude)))
    return (int(np.convolve(amplitude, taper, "valid").argmin()) + len(taper) // 2) * _HOP
