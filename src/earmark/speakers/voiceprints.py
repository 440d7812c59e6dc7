"""Voiceprints: the mean and spread of projected encoder frames, for words or groups of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from earmark.decoding.pieces import Floats
from earmark.transcript import Word

Labels: TypeAlias = NDArray[np.intp]
"""A group for each row, numbered from 0 with none left out."""

# A word that is timed as longer than this takes in a pause, which says nothing of the voice.
_MOST_FRAMES_IN_WORD = 8
# A run of under a second or so is often "Okay" or "Um". These resemble each other whoever says
# them, and at their full weight they would pass for a speaker.
_FRAMES_AT_FULL_WEIGHT = 14
# A voiceprint of a few words is taken to vary as a typical voice does in the fitted space.
_TYPICAL_VARIANCE, _TYPICAL_WORDS = 6.8, 10


@dataclass(frozen=True)
class Voiceprints:
    """One row for each word or group of words."""

    means: NDArray[np.float64]
    frames: NDArray[np.float64]
    """How much speech each mean rests on."""
    scatter: NDArray[np.float64]
    """The words' squared distances from the mean of their run, times their frames."""
    degrees: NDArray[np.float64]
    """The degrees of freedom in `scatter`."""

    @classmethod
    def of_words(cls, words: Sequence[Word], frames: Floats, frame_seconds: float) -> Self:
        """`frames` are the projected frames of a window, and the words are timed from its start."""
        times = np.array([(word.start, word.end) for word in words]).reshape(-1, 2)
        starts, stops = np.rint(times / frame_seconds).astype(int).T
        starts = starts.clip(0, len(frames) - 1)
        stops = stops.clip(starts + 1, len(frames))
        sums = np.pad(frames.cumsum(axis=0, dtype=float), ((1, 0), (0, 0)))
        means = (sums[stops] - sums[starts]) / (stops - starts)[:, None]
        counts = np.minimum(stops - starts, _MOST_FRAMES_IN_WORD).astype(float)
        return cls(means, counts, np.zeros(len(words)), np.zeros(len(words)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        fields = zip(*((p.means, p.frames, p.scatter, p.degrees) for p in parts), strict=True)
        return cls(*map(np.concatenate, fields))

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, rows: slice | NDArray[np.bool_]) -> Self:
        return type(self)(
            self.means[rows], self.frames[rows], self.scatter[rows], self.degrees[rows]
        )

    @property
    def variances(self) -> NDArray[np.float64]:
        """The variance of a frame about its row's mean: more if lively, less by telephone."""
        typical = _TYPICAL_VARIANCE * _TYPICAL_WORDS
        return (self.scatter + typical) / (self.degrees + _TYPICAL_WORDS)

    def pooled(self, labels: Labels) -> Self:
        """One row for each label, which merges the rows that have it."""
        frames = _sums(labels, self.frames)
        sums = np.zeros((len(frames), self.means.shape[1]))
        np.add.at(sums, labels, self.means * self.frames[:, None])
        scatter, degrees = (_sums(labels, each) for each in (self.scatter, self.degrees))
        return type(self)(sums / frames[:, None], frames, scatter, degrees)

    def absorb(self, row: int, other: int) -> None:
        """Pool `other` into `row`, in place."""
        pair = [row, other]
        self.means[row] = self.frames[pair] @ self.means[pair] / self.frames[pair].sum()
        for sums in (self.frames, self.scatter, self.degrees):
            sums[row] += sums[other]

    def in_runs(self, runs: Labels) -> Self:
        """Pool words into runs by one speaker, measuring their scatter. Short runs count less."""
        pooled = self.pooled(runs)
        squares = np.square(self.means - pooled.means[runs]).sum(axis=1)
        weight = np.minimum(pooled.frames / _FRAMES_AT_FULL_WEIGHT, 1) ** 2
        scatter = _sums(runs, squares * self.frames)
        degrees = np.bincount(runs).astype(float) - 1
        return type(self)(pooled.means, pooled.frames * weight, scatter, degrees)

    def squared_distances(self, others: Self) -> NDArray[np.float64]:
        own, their = (np.square(each.means).sum(axis=1) for each in (self, others))
        squares: NDArray[np.float64] = own[:, None] + their - 2 * self.means @ others.means.T
        return squares


def _sums(labels: Labels, values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.bincount(labels, values).astype(float)


def renumbered(labels: Labels) -> Labels:
    return np.unique(labels, return_inverse=True)[1]
