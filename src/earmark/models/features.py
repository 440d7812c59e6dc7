"""The log-mel features that the Parakeet models were trained on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from earmark.audio import SAMPLE_RATE, Samples
from earmark.models.failures import loading

# Samples. With a sixth fewer frames, WER on telephone speech rose from 7.1% to 8.9%.
HOP = 160
_FFT = 512
_FILE = "features.npz"
_SHORTEST = SAMPLE_RATE // 4  # Shorter audio is padded with silence.
# Quieter audio is amplified to this peak, or its log-mel energies would sink below the log floor.
_QUIETEST_PEAK = 0.1

_Filter: TypeAlias = tuple[slice, NDArray[np.float32]]
"""A band of the spectrum, and a weight for each of its frequencies."""


@dataclass(frozen=True)
class LogMel:
    window: NDArray[np.float32]
    """The analysis window, padded with zeros to the FFT's length."""
    filters: list[_Filter]
    preemphasis: float = 0.97
    log_floor: float = 2.0**-24

    def __call__(self, samples: Samples, precise: bool = False) -> NDArray[np.float32]:
        """(time, bins) at 100 frames a second, each bin normalised to mean 0 and variance 1.

        `precise` works in float64. The empty bins of telephone audio barely vary, so normalising
        magnifies float32's rounding error there to about 0.03.
        """
        size, samples = len(self.window), samples.astype(float) if precise else samples
        emphasised = np.append(samples[:1], samples[1:] - self.preemphasis * samples[:-1])
        frames = sliding_window_view(np.pad(emphasised, size // 2), size)[::HOP]
        # NumPy's transform stays in float32, at three times the speed, only if it also divides by
        # its length. The window makes up for that.
        spectrum = np.fft.rfft(frames[: len(samples) // HOP] * (self.window * size), norm="forward")
        power = np.ascontiguousarray((spectrum.real**2 + spectrum.imag**2).T)
        # Filter by filter: a matrix product would wake BLAS threads that fight the encoder's.
        mel = np.stack([np.einsum("f,ft->t", taps, power[band]) for band, taps in self.filters], 1)
        # The log of `mel + floor`, less a constant. Beside that constant, the rounding of an empty
        # bin's mean would be as large as its variation.
        mel = np.log1p(mel / self.log_floor)
        return np.asarray((mel - mel.mean(0)) / (mel.std(0, ddof=1) + 1e-5), np.float32)


def prepared(samples: Samples, amplifies: bool = True) -> Samples:
    """Audio that is long and loud enough to take features of."""
    samples = np.pad(samples, (0, max(0, _SHORTEST - len(samples))))
    peak = float(np.abs(samples).max())
    if amplifies and 0 < peak < _QUIETEST_PEAK:
        samples = samples * (_QUIETEST_PEAK / peak)
    return samples


def save_features(folder: Path, window: NDArray[np.float32], filters: NDArray[np.float32]) -> None:
    """Store a checkpoint's own analysis window and mel filters, which are (bins, frequencies)."""
    spare = 2 * (filters.shape[1] - 1) - len(window)
    np.savez(
        folder / _FILE, window=np.pad(window, (spare // 2, spare - spare // 2)), filters=filters
    )


def load_features(folder: Path, config: Mapping[str, Any]) -> LogMel:
    """A converted model's feature extractor: the stored one, or else the standard one."""
    if not (path := folder / _FILE).exists():
        return standard_features(config["encoder_config"]["num_mel_bins"])
    with loading(path), np.load(path) as saved:
        return LogMel(saved["window"], list(map(_band, saved["filters"])), **config["features"])


def _band(weights: NDArray[np.float32]) -> _Filter:
    used = np.flatnonzero(weights)
    band = slice(used[0], used[-1] + 1) if len(used) else slice(0)
    return band, weights[band]


def standard_features(bins: int) -> LogMel:
    """NeMo's default extractor: a 25 ms Hann window, a 512-point FFT and `bins` mel filters."""
    return LogMel(np.pad(np.hanning(400), (_FFT - 400) // 2).astype(np.float32), _filters(bins))


@cache
def _filters(bins: int) -> list[_Filter]:
    """Triangles of equal area on Slaney's scale: linear to 1 kHz (mel 15), logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2 / 1000) / step, bins + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * step))
    hertz = np.fft.rfftfreq(_FFT, 1 / SAMPLE_RATE)
    filters = []
    for low, peak, high in sliding_window_view(edges, 3):
        band = slice(*np.searchsorted(hertz, [low, high]))
        taps = np.interp(hertz[band], [low, peak, high], [0, 2 / (high - low), 0])
        filters.append((band, taps.astype(np.float32)))
    return filters
