"""Encoder frames of many voices, each heard twice: half a clip at a time, beside other voices.

The encoder's features are normalised over a window, and its attention mixes a window's voices. So
a clip's halves go into different windows, and the fit learns to ignore that difference.
"""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from numpy.random import Generator

from earmark.audio import SAMPLE_RATE, Recording, Samples
from earmark.audio.levels import loudness
from earmark.decoding.pieces import Floats
from earmark.lab.fitting.degrading import telephone
from earmark.models.parakeet import EarlyLayers

SETS = ("voices", "languages", "plain")

_SHORTEST_SECONDS, _LONGEST_SECONDS = 1.6, 5.12
_VOICES_IN_WINDOW = {1: 0.3, 2: 0.25, 3: 0.15, 5: 0.15, 9: 0.15}
_LEVEL, _LONGEST_PAUSE_FRAMES = 0.05, 5


def read_clips(paths: Sequence[Path]) -> list[Samples]:
    """The speech in each row of Parquet files that have an `audio` column."""
    clips = []
    for path in paths:
        for row in pq.read_table(path, columns=["audio"]).to_pylist():
            samples = trimmed(Recording(io.BytesIO(row["audio"]["bytes"])).read())
            if len(samples) >= _SHORTEST_SECONDS * SAMPLE_RATE:
                clips.append(samples[: int(_LONGEST_SECONDS * SAMPLE_RATE)])
    return clips


def trimmed(samples: Samples) -> Samples:
    """From the first loud sound to the last."""
    decibels, hop = loudness(samples), SAMPLE_RATE // 100
    loud = np.flatnonzero(decibels > np.percentile(decibels, 95) - 20)
    return samples[loud[0] * hop : (loud[-1] + 1) * hop]


def examples(
    encoder: EarlyLayers, clips: Sequence[Samples], condition: str, random: Generator
) -> Floats:
    """(clip, half, width): each half's mean frame. `condition` is clean, room or telephone."""
    halves = []
    for clip in clips:
        heard = _reverberated(clip, random) if condition == "room" else clip
        heard = heard * (_LEVEL * _gain(random.normal(0, 3)) / float(heard.std()))
        size = len(heard) // encoder.hop // 2 * encoder.hop
        halves.append((heard[:size], heard[size : 2 * size]))
    first, second = (
        dict(_encoded(encoder, side, condition, random)) for side in zip(*halves, strict=True)
    )
    return np.array([(first[index], second[index]) for index in range(len(clips))])


def _encoded(
    encoder: EarlyLayers, parts: Sequence[Samples], condition: str, random: Generator
) -> Iterator[tuple[int, Floats]]:
    """Each part's index and mean frame, from windows that hold a few parts at random."""
    waiting, hop = random.permutation(len(parts)).tolist(), encoder.hop
    while waiting:
        count = random.choice(list(_VOICES_IN_WINDOW), p=list(_VOICES_IN_WINDOW.values()))
        chosen, waiting = waiting[:count], waiting[count:]
        pauses = random.integers(0, _LONGEST_PAUSE_FRAMES + 1, len(chosen) + 1) * hop
        window, spans = np.zeros(pauses[0]), []
        for index, pause in zip(chosen, pauses[1:], strict=True):
            part = parts[index] * _gain(random.normal(0, 2))
            spans.append(slice(len(window) // hop, (len(window) + len(part)) // hop))
            window = np.concatenate([window, part, np.zeros(pause)])
        frames = encoder.encode(_recorded(window.astype(np.float32), condition, random))
        for index, span in zip(chosen, spans, strict=True):
            yield index, frames[span].mean(axis=0)


def _recorded(window: Samples, condition: str, random: Generator) -> Samples:
    hertz = np.maximum(np.fft.rfftfreq(len(window), 1 / SAMPLE_RATE), 50)
    spectrum = np.fft.rfft(random.standard_normal(len(window))) / hertz ** random.uniform(0.3, 1)
    noise = np.fft.irfft(spectrum, len(window))
    decibels_down = random.uniform(12, 35) if condition == "room" else random.uniform(30, 60)
    noisy: Samples = (window + noise / noise.std() * _LEVEL * _gain(-decibels_down)).astype("f")
    if condition == "telephone":
        return Recording(io.BytesIO(telephone(noisy, 0))).read()[: len(window)]
    return noisy


def _reverberated(clip: Samples, random: Generator) -> Samples:
    """The direct sound, then echoes that fall by 60 dB in 0.2 to 0.7 s."""
    length = int(random.uniform(0.2, 0.7) * SAMPLE_RATE)
    response = random.standard_normal(length) * np.logspace(0, -3, length)
    response *= _gain(random.uniform(-12, 3)) / np.linalg.norm(response)
    response[0] = 1
    size = 1 << (len(clip) + length).bit_length()
    heard = np.fft.irfft(np.fft.rfft(clip, size) * np.fft.rfft(response, size))
    return heard[: len(clip)].astype(np.float32)


def _gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))
