"""Leaving the middle out of long silences, and putting the time back afterwards."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from earmark.audio import SAMPLE_RATE, Samples
from earmark.audio.activity import HOP, SoundDetector
from earmark.transcript import Correction, Passage, Word

# On each side of a sound: room for a faint word, and enough for the model to hear a full stop.
# Cutting every pause to 0.3 s by loudness would save 9% of the audio, but takes a speaker who is
# 25 dB quieter than the others for a pause.
_KEPT = SAMPLE_RATE


class Skip(NamedTuple):
    at: float
    """A time in the shortened audio."""
    total: float
    """The seconds that were left out up to there, this skip's included."""


class SilenceSkipper:
    """Shortens long silences, in the same way however the audio is divided into pieces."""

    def __init__(self) -> None:
        self.skips: list[Skip] = []
        self._detector = SoundDetector()
        self._held = np.zeros(0, np.float32)
        self._position = self._flagged = 0
        """Where in the recording the held samples start, and where the flags so far end."""
        self._keep_until, self._removed = _KEPT, 0

    def feed(self, samples: Samples) -> Samples:
        """The samples to keep. The last second of a silence waits, since sound may follow it."""
        self._held = np.concatenate([self._held, samples])
        flags, kept = self._detector.feed(samples), []
        for hop in np.flatnonzero(flags).tolist():
            start = self._flagged + hop * HOP
            if start - _KEPT > self._keep_until:
                kept.append(self._advance(start - _KEPT))
            self._keep_until = start + HOP + _KEPT
        self._flagged += len(flags) * HOP
        reached = max(min(self._keep_until, self._flagged), self._flagged - _KEPT)
        return np.concatenate([*kept, self._advance(reached)])

    def flush(self) -> Samples:
        return self._held

    def _advance(self, to: int) -> Samples:
        """Let go of the samples before `to`, and return those that are near a sound."""
        count = max(0, to - self._position)
        kept = self._held[: max(0, min(count, self._keep_until - self._position))]
        self._held, self._position = self._held[count:], self._position + count
        if len(kept) < count:
            self._removed += count - len(kept)
            at = (self._position - self._removed) / SAMPLE_RATE
            if self.skips and self.skips[-1].at == at:
                self.skips.pop()
            self.skips.append(Skip(at, self._removed / SAMPLE_RATE))
        return kept


def skipped_before(time: float, skips: Sequence[Skip]) -> float:
    count = bisect_right(skips, time, key=lambda skip: skip.at)
    return skips[count - 1].total if count else 0.0


def restored(passage: Passage, skips: Sequence[Skip]) -> Passage:
    """Put the skipped silences back into the times. Words move whole, and their changes too."""
    if not skips:
        return passage

    def word(old: Word) -> Word:
        return old.shifted(skipped_before(old.middle, skips))

    def change(old: Correction) -> Correction:
        middles = [each.middle for each in passage.words]
        inside = [time for time in middles if old.start <= time <= old.end] or [old.start]
        first, last = (skipped_before(inside[at], skips) for at in (0, -1))
        return old.at(old.start + first, old.end + last)

    return Passage(
        [word(each) for each in passage.words],
        [change(each) for each in passage.corrections],
        [change(each) for each in passage.suggestions],
    )
