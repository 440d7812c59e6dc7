"""Subtracting a faint, steady copy of one channel from another, as a line's crosstalk is."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from earmark.audio.samples import Samples

_HOP = 512
# Applied twice, at half its length apart, it sums to one.
_WINDOW = np.sin(np.pi * (np.arange(2 * _HOP) + 0.5) / (2 * _HOP)).astype(np.float32)
# A copy less than 6 dB down may be a voice that belongs to both channels.
_MOST_GAIN = 0.5
_ROUNDS = 4
# A fit that takes less than 3 dB from the source's loudest cells has found no copy.
_MOST_LEFT = 0.7


def cancelled(channel: Samples, source: Samples) -> Samples:
    """`channel` less its copy of `source`. With none, or a room's echoes, it is unchanged."""
    found, sent = _spectrum(channel), _spectrum(source)
    power, product = np.abs(sent) ** 2, found * sent.conj()
    floor = 1e-6 * power.mean(axis=0) + 1e-12
    gain = np.zeros(power.shape[1], np.complex64)
    for _ in range(_ROUNDS):
        # Least squares for each frequency, weighted towards cells without the channel's own voice.
        weight = 1 / (np.abs(found - gain * sent) ** 2 + floor)
        gain = (weight * product).sum(axis=0) / ((weight * power).sum(axis=0) + 1e-12)
    copy = np.where(np.abs(gain) < _MOST_GAIN, gain, 0) * sent
    loud = power >= np.percentile(power, 99)
    if np.median(np.abs((found - copy)[loud]) - _MOST_LEFT * np.abs(found[loud])) >= 0:
        return channel
    frames = np.fft.irfft(copy) * _WINDOW
    waveform = (frames[:-1, _HOP:] + frames[1:, :_HOP]).ravel()[: len(channel)]
    return np.asarray(channel - waveform, np.float32)


def _spectrum(samples: Samples) -> NDArray[np.complex64]:
    frames = sliding_window_view(np.pad(samples, (_HOP, 2 * _HOP)), 2 * _HOP)[::_HOP]
    return np.asarray(np.fft.rfft(frames * _WINDOW), np.complex64)
