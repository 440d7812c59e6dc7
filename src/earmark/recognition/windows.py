"""Cutting a stream of audio into overlapping windows, at pauses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from earmark.audio import SAMPLE_RATE, Samples
from earmark.audio.levels import quietest
from earmark.recognition.silences import SilenceSkipper, Skip, skipped_before


@dataclass(frozen=True)
class Window:
    """Audio that starts at `offset` seconds, and supplies the recording's words up to `cut`.

    What lies past `cut`, and before the previous window's, is context: it keeps the model from
    taking a seam for the end of a sentence.
    """

    samples: Samples
    offset: float
    cut: float
    last: bool
    known: float = 0.0
    """The seconds at its start whose words are final already, in live audio."""
    skips: tuple[Skip, ...] = ()
    """The silence that was left out in and before it. `offset` and `cut` do not count that."""

    @property
    def seconds_done(self) -> float:
        """Where `cut` lies in the recording."""
        return self.cut + skipped_before(self.cut, self.skips)


class Splitter:
    """Windows of at most `seconds`, margins included, each cut in its last third.

    They depend on the audio alone, and not on how it was divided between calls of `feed`.
    """

    # Parakeet's 24 s and margins of 1 s were chosen by measurement. Windows of 31 s are no faster,
    # since attention costs what the smaller share of overlap saves. Margins of 0.7 s or 0.5 s save
    # only 3% or 5% of the audio, and more words and marks at the seams differ from an uncut pass.
    def __init__(self, seconds: float, margin_seconds: float, skips_silence: bool = False) -> None:
        self._skipper = SilenceSkipper() if skips_silence else None
        self._longest, self._margin = int(seconds * SAMPLE_RATE), int(margin_seconds * SAMPLE_RATE)
        self._pending: list[Samples] = []
        self._held = self._offset = 0

    def feed(self, samples: Samples) -> Iterator[Window]:
        return self._add(self._skipper.feed(samples) if self._skipper else samples)

    def flush(self) -> Iterator[Window]:
        if self._skipper:
            yield from self._add(self._skipper.flush())
        if self._held:
            yield self._window(np.concatenate(self._pending), self._held, last=True)

    def split(self, blocks: Iterable[Samples]) -> Iterator[Window]:
        for block in blocks:
            yield from self.feed(block)
        yield from self.flush()

    def _add(self, samples: Samples) -> Iterator[Window]:
        if not len(samples):
            return
        self._pending.append(samples)
        self._held += len(samples)
        while self._held > self._longest:
            held = self._pending[0] if len(self._pending) == 1 else np.concatenate(self._pending)
            latest = self._longest - self._margin
            earliest = latest * 2 // 3
            cut = earliest + quietest(held[earliest:latest])
            yield self._window(held[: cut + self._margin], cut, last=False)
            self._pending = [held[cut - self._margin :]]
            self._held -= cut - self._margin
            self._offset += cut - self._margin

    def _window(self, samples: Samples, cut: int, last: bool) -> Window:
        start, stop = self._offset / SAMPLE_RATE, (self._offset + len(samples)) / SAMPLE_RATE
        skips = self._skipper.skips if self._skipper else []
        del skips[: max(0, sum(skip.at < start for skip in skips) - 1)]
        own = tuple(skip for skip in skips if skip.at < stop)
        return Window(samples, start, (self._offset + cut) / SAMPLE_RATE, last, skips=own)


def split(blocks: Iterable[Samples], seconds: float, margin_seconds: float) -> Iterator[Window]:
    return Splitter(seconds, margin_seconds).split(blocks)
