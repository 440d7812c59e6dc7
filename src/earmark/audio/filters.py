"""Filters that imitate a transmission line."""

import numpy as np

from earmark.audio.samples import SAMPLE_RATE, Samples


def telephone_band(samples: Samples) -> Samples:
    """300 to 3,400 Hz."""
    hertz = np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE)
    gain = np.interp(hertz, [250, 300, 3400, 3450], [0, 1, 1, 0])
    return np.fft.irfft(np.fft.rfft(samples) * gain, len(samples)).astype(np.float32)
