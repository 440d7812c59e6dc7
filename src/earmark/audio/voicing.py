"""Where audio holds a voice: a sound that has a pitch, and stands out from the steady noise."""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from earmark.audio.samples import SAMPLE_RATE, Samples

_HOP = SAMPLE_RATE // 100
_FFT = 1024
# NumPy's transform stays in float32 only if it divides by its length. The window makes up for that.
_WINDOW = np.hanning(5 * _HOP).astype(np.float32) * _FFT
_BAND = slice(100 * _FFT // SAMPLE_RATE, 2000 * _FFT // SAMPLE_RATE)
_PITCH_PERIODS = slice(SAMPLE_RATE // 400, SAMPLE_RATE // 65)
# Steady noise seldom has four times the magnitude that it passes in 80% of frames.
_NOISE_PERCENTILE, _NOISE_FACTOR = 20, 4
_NOISE_FRAMES = 500  # Frames overlap fivefold, so those between tell little more of the noise.
_LEAST_SHARE_ABOVE_NOISE = 0.2
_LEAST_CORRELATION = 0.3
# A knock rings with a pitch too, but dies away faster than a vowel does.
_STEEPEST_FALL_DECIBELS = 2
_FEWEST_HOPS = 4


def voiced(samples: Samples) -> NDArray[np.bool_]:
    """Whether a voice sounds, every 10 ms. A whisper is not found, and music may be."""
    return Voicing(samples).within(slice(None))


class Voicing:
    """`voiced`, worked out only where it is asked for."""

    def __init__(self, samples: Samples) -> None:
        self._samples, self._count = samples, len(samples) // _HOP

    def within(self, hops: slice) -> NDArray[np.bool_]:
        start, stop, _ = hops.indices(self._count)
        if self._count < _FEWEST_HOPS or stop <= start:
            return np.zeros(max(0, stop - start), bool)
        # A flag depends on its neighbours this far off.
        first, last = max(0, start - _FEWEST_HOPS), stop + _FEWEST_HOPS
        return _flags(_magnitudes(self._frames[first:last]), self._noise)[
            start - first : stop - first
        ]

    @cached_property
    def _frames(self) -> Samples:
        padded = np.pad(self._samples - self._samples.mean(), len(_WINDOW) // 2)
        return sliding_window_view(padded, len(_WINDOW))[::_HOP][: self._count]

    @cached_property
    def _noise(self) -> NDArray[np.float32]:
        step = min(max(1, self._count // _NOISE_FRAMES), len(_WINDOW) // _HOP)
        usual = np.percentile(_magnitudes(self._frames[::step]), _NOISE_PERCENTILE, axis=0)
        return np.asarray(_NOISE_FACTOR * usual, np.float32)


def _magnitudes(frames: Samples) -> NDArray[np.float32]:
    spectra = np.fft.rfft(frames * _WINDOW, _FFT, norm="forward")
    return np.asarray(np.abs(spectra[:, _BAND]), np.float32)


def _flags(magnitude: NDArray[np.float32], noise: NDArray[np.float32]) -> NDArray[np.bool_]:
    excess = np.maximum(magnitude - noise, 0)
    # Of magnitudes and not powers, so that one strong harmonic does not pass for a pitch.
    correlation = np.fft.irfft(np.pad(excess, ((0, 0), (_BAND.start, 0))), _FFT)
    decibels = 10 * np.log10(np.square(magnitude).sum(axis=1) + 1e-12)
    found = (
        (correlation[:, _PITCH_PERIODS].max(axis=1) > _LEAST_CORRELATION * correlation[:, 0])
        & (excess.sum(axis=1) > _LEAST_SHARE_ABOVE_NOISE * magnitude.sum(axis=1))
        & (np.gradient(decibels) > -_STEEPEST_FALL_DECIBELS)
    )
    run_starts = sliding_window_view(found, _FEWEST_HOPS).all(axis=1)
    return np.convolve(run_starts, np.ones(_FEWEST_HOPS)) > 0
