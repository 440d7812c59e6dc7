"""Copies of a clip through a telephone line, or in a noisy room."""

import io
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from earmark.audio import SAMPLE_RATE, Recording, Samples, encode
from earmark.audio.filters import telephone_band

Signal: TypeAlias = NDArray[np.floating[Any]]
Noise: TypeAlias = Callable[[int, Generator], Signal]
"""Makes so many samples, at any level."""

# Drawn evenly from these ranges. The echo is the reverberation's energy against the direct sound's.
_REVERBERATION_SECONDS, _ECHO_DECIBELS, _NOISE_DECIBELS = (0.3, 0.8), (-8, 2), (-20, -8)


def telephone(samples: Samples) -> Samples:
    """300 to 3,400 Hz, then Opus at 6 kb/s."""
    return Recording(io.BytesIO(encode(telephone_band(samples), "ogg", "libopus", 6_000))).read()


def room(samples: Samples, noise: Noise, dice: Generator) -> Samples:
    length = round(dice.uniform(*_REVERBERATION_SECONDS) * SAMPLE_RATE)
    tail = dice.standard_normal(length) * np.logspace(0, -3, length)
    response = np.r_[1, tail / np.linalg.norm(tail) * 10 ** (dice.uniform(*_ECHO_DECIBELS) / 20)]
    size = 1 << (len(samples) + length).bit_length()
    heard = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size))[: len(samples)]
    added = noise(len(samples), dice)
    heard += added * heard.std() / added.std() * 10 ** (dice.uniform(*_NOISE_DECIBELS) / 20)
    return np.asarray(heard / max(1, np.abs(heard).max()), np.float32)


def steady(count: int, dice: Generator) -> Signal:
    """Noise of a random colour between white and brown, as of fans and traffic."""
    hertz = np.maximum(np.fft.rfftfreq(count, 1 / SAMPLE_RATE), 100)
    white = np.fft.rfft(dice.standard_normal(count))
    return np.fft.irfft(white / hertz ** dice.uniform(0.2, 0.9), count)


def babble(voices: Sequence[Samples]) -> Noise:
    """Four to eight of these voices at once."""

    def noise(count: int, dice: Generator) -> Signal:
        chosen = (voices[at] for at in dice.choice(len(voices), dice.integers(4, 9)))
        looped = (np.resize(np.roll(v, dice.integers(len(v))), count) / v.std() for v in chosen)
        return sum(looped, np.zeros(count))

    return noise


def clatter(count: int, dice: Generator) -> Signal:
    """Bursts of noise that die away, about four a second. It is kept out of fitting."""
    strikes = dice.exponential(size=count) * (dice.random(count) < 4 / SAMPLE_RATE)
    decay, size = np.logspace(0, -2, SAMPLE_RATE // 3), count + SAMPLE_RATE
    envelope = np.fft.irfft(np.fft.rfft(strikes, size) * np.fft.rfft(decay, size), size)[:count]
    return steady(count, dice) * (envelope + 0.3)
