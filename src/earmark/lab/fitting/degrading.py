"""Copies of a clip through a telephone line or in noise."""

import numpy as np

from earmark.audio import SAMPLE_RATE, Samples, encode
from earmark.audio.filters import telephone_band

NOISE_DECIBELS_DOWN = 10


def telephone(samples: Samples, seed: int) -> bytes:
    """300 to 3,400 Hz, then Opus at 6 kb/s."""
    return encode(telephone_band(samples), "ogg", "libopus", 6_000)


def noise(samples: Samples, seed: int) -> bytes:
    """Pink noise, 10 dB below the clip's own power."""
    white = np.fft.rfft(np.random.default_rng(seed).standard_normal(len(samples)))
    hertz = np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE)
    pink = np.fft.irfft(white / np.sqrt(np.maximum(hertz, 50)), len(samples))
    mixed = samples + pink * samples.std() / pink.std() * 10 ** (-NOISE_DECIBELS_DOWN / 20)
    return encode((mixed / max(1, np.abs(mixed).max())).astype(np.float32), "flac", "flac")


CHANNELS = {"telephone": telephone, "noise": noise}
