"""Generated sounds, with a voice and without."""

import numpy as np

from earmark.audio import SAMPLE_RATE


def clock(seconds):
    return np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE


def harmonics(phase, count):
    return sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, count + 1))


def vowel(seconds, hertz=140):
    """A buzz whose pitch and loudness rise and fall, as they do in syllables."""
    time = clock(seconds)
    pitch = hertz * (1 + 0.15 * np.sin(2 * np.pi * 1.3 * time))
    buzz = harmonics(2 * np.pi * np.cumsum(pitch) / SAMPLE_RATE, 15)
    return (0.1 * buzz * np.sin(np.pi * 3 * time) ** 2).astype(np.float32)


def hiss(seconds, seed=0):
    return np.random.default_rng(seed).normal(0, 0.01, len(clock(seconds))).astype(np.float32)


def fan(seconds, seed=0):
    rumble = np.convolve(hiss(seconds, seed), np.ones(16) / 4, "same")
    return (rumble + 0.01 * harmonics(2 * np.pi * 120 * clock(seconds), 5)).astype(np.float32)


def knock(seconds, seed=0):
    since = np.maximum(clock(seconds) - seconds / 3, 0)
    ring = 0.3 * harmonics(2 * np.pi * 210 * since, 3) * np.exp(-since / 0.02)
    return (ring + hiss(seconds, seed) / 10).astype(np.float32)


def breath(seconds, seed=0):
    return (hiss(seconds, seed) * np.hanning(len(clock(seconds)))).astype(np.float32)


NOISES = [hiss, fan, knock, breath]
