"""Comparing channels cell by cell in time and frequency: what in one is a copy of another?

Two voices seldom fill the same cell, so a channel's own voice stands out from what the other
channel would explain, even while both speak.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from earmark.audio.samples import SAMPLE_RATE, Samples, regrouped
from earmark.audio.voicing import voiced

Frames: TypeAlias = NDArray[np.bool_]
Cells: TypeAlias = NDArray[np.float32]
"""Time by frequency."""

HOP = SAMPLE_RATE // 50
_WINDOW = np.hanning(2 * HOP).astype(np.float32)
# 200 to 3,400 Hz, which a telephone passes, in four bands that may each leak by another amount.
_BINS, _BANDS = slice(8, 136), 4
_BLOCK, _CONTEXT = 12 * SAMPLE_RATE, 3 * SAMPLE_RATE // 2
_LONGEST_DELAY_FRAMES = 60
# A room in which sound takes a second to fall by 60 dB.
_DECAY_DECIBELS_A_FRAME = 1.2
# Steady noise passes its 20th percentile by 15 dB in one cell of a thousand.
_NOISE_PERCENTILE, _NOISE_DECIBELS = 20, 15
_SILENCE_DECIBELS = -90
_FEWEST_FRAMES = 3


class Spectrogram:
    def __init__(self, samples: Samples) -> None:
        self._samples = samples
        padded = np.pad(samples, (HOP // 2, 2 * HOP))
        frames = sliding_window_view(padded, len(_WINDOW))[::HOP][: -(-len(samples) // HOP)]
        self.magnitude: Cells = np.abs(np.fft.rfft(frames * _WINDOW)[:, _BINS])
        self.decibels: Cells = 20 * np.log10(self.magnitude + 10 ** (_SILENCE_DECIBELS / 20))
        noise = _percentile(self.decibels, _NOISE_PERCENTILE) + _NOISE_DECIBELS
        self.sound: Cells = self.magnitude * (self.decibels > noise)
        """The magnitude of the cells that stand out from the steady noise."""

    @cached_property
    def voiced(self) -> Frames:
        every_frame = voiced(self._samples)[::2]
        return np.pad(every_frame, (0, len(self.sound) - len(every_frame)))

    @cached_property
    def onsets(self) -> NDArray[np.complex64]:
        """The transform along time of each band's rises, for finding a delay."""
        bands = np.sqrt(self.sound.reshape(len(self.sound), -1, 4).sum(axis=2))
        rises = np.maximum(np.diff(bands, axis=0, prepend=bands[:1]), 0)
        length = 1 << (len(rises) + 2 * _LONGEST_DELAY_FRAMES).bit_length()
        return np.fft.rfft(rises - rises.mean(axis=0), length, axis=0).astype(np.complex64)

    @cached_property
    def reach(self) -> Cells:
        """The most that a copy at the same gain could hold, with echoes and a frame's jitter."""
        ramp = _DECAY_DECIBELS_A_FRAME * np.arange(len(self.decibels), dtype=np.float32)[:, None]
        tails = np.maximum.accumulate(self.decibels + ramp) - ramp
        return np.asarray(np.max([_delayed(tails, -ahead) for ahead in range(3)], axis=0))

    def holds(self, cells: NDArray[np.bool_], share: float) -> Frames:
        """Where more than `share` of the sound lies in these cells, for longer than a click."""
        inside = (self.sound * cells).sum(axis=1)
        total = self.magnitude.sum(axis=1)
        found = (inside > share * self.sound.sum(axis=1)) & (inside > share / 2 * total)
        return widened(~widened(~found, _FEWEST_FRAMES // 2), _FEWEST_FRAMES // 2)


class Path:
    """The way by which `source` may have reached `channel`: a delay, and a gain in each band."""

    def __init__(self, source: Spectrogram, channel: Spectrogram) -> None:
        self._source = source
        fit = np.fft.irfft((channel.onsets * source.onsets.conj()).sum(axis=1))
        delays = np.arange(-_LONGEST_DELAY_FRAMES, _LONGEST_DELAY_FRAMES + 1)
        self._delay = int(delays[fit[delays].argmax()])
        self.magnitude = _delayed(source.magnitude, self._delay)
        """The source's, on the channel's clock."""
        sent = np.hsplit(_delayed(source.decibels, self._delay), _BANDS)
        gains = []
        for given, found in zip(sent, np.hsplit(channel.decibels, _BANDS), strict=True):
            loud = given >= _percentile(given.ravel(), 95)
            # Below the median, since the channel's own voice fills some of these cells.
            gains.append(_percentile(found[loud] - given[loud], 30))
        self._gain = np.repeat(gains, source.decibels.shape[1] // _BANDS)

    def ceiling(self, margin: float, most: float) -> Cells:
        """The loudest that the copy may be: `margin` over its gain, and `most` over its source."""
        reach = np.maximum(self._source.reach, _delayed(self._source.reach, self._delay))
        return np.asarray(reach + np.minimum(self._gain + margin, most), np.float32)


def in_context(blocks: Iterable[Samples]) -> Iterator[tuple[Samples, slice]]:
    """Stretches that overlap, each with the part of it that is new."""
    before: list[Samples] = []
    current = None
    for following in chain(regrouped(blocks, _BLOCK), [None]):
        if current is not None:
            after = [] if following is None else [following[:_CONTEXT]]
            start = sum(map(len, before))
            yield np.concatenate([*before, current, *after]), slice(start, start + len(current))
            before = [current[-_CONTEXT:]]
        current = following


def widened(found: Frames, frames: int) -> Frames:
    return smoothed(found, frames) > 0


def smoothed(values: Frames | Samples, frames: int) -> NDArray[np.float64]:
    """The mean over `frames` to either side."""
    width = 2 * frames + 1
    return np.convolve(np.pad(values, frames, "edge"), np.full(width, 1 / width), "valid")


def _delayed(cells: Cells, frames: int) -> Cells:
    return cells[np.clip(np.arange(len(cells)) - frames, 0, len(cells) - 1)]


def _percentile(values: Cells, percent: int) -> Cells:
    rank = len(values) * percent // 100
    return np.asarray(np.partition(values, rank, axis=0)[rank])
