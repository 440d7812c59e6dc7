"""One channel of a recording, without the voices that leak into it from the others."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from earmark.audio.recording import Recording
from earmark.audio.samples import SAMPLE_RATE, Samples
from earmark.channels.cancelling import cancelled
from earmark.channels.crosstalk import (
    HOP,
    Cells,
    Frames,
    Path,
    Spectrogram,
    in_context,
    smoothed,
    widened,
)

LEVELS_A_SECOND = 10

# A room's echoes rise well above the gain that `Path` finds. With 12 dB a fifth of them stayed.
_MARGIN_DECIBELS, _LEAD_DECIBELS = 16, 6
_LEAST_SHARE = 0.3
# Frames of 20 ms. The quiet start and end of a word are kept with its vowel.
_HANGOVER_FRAMES, _FEWEST_FRAMES, _LEVEL_FRAMES = 8, 20, 50
_LEAST_CORRELATION = 0.3
# A voice that is about as loud on two channels stays on the first.
_PREFERENCE = 10 ** (3 / 10)


class Side(Recording):
    """Channel `index` of `whole`, without what leaked into it from the channels `others`."""

    def __init__(self, whole: Recording, index: int, others: Sequence[int]) -> None:
        self._whole, self._index, self._others = whole, index, others
        self.name, self.seconds_expected = whole.name, whole.seconds_expected
        self.seconds_read = 0.0
        self._powers: list[Samples] = []

    @property
    def power(self) -> Samples:
        """The mean square of what has been read, `LEVELS_A_SECOND` times a second."""
        return np.concatenate(self._powers or [np.zeros(1, np.float32)])

    @property
    def channel_counts(self) -> list[int]:
        return [1]

    def blocks(self) -> Iterator[Samples]:
        return self._counted(self._cleaned())

    def channel_blocks(self) -> Iterator[Samples]:
        return (block[:, None] for block in self.blocks())

    def _cleaned(self) -> Iterator[Samples]:
        self._powers = []
        for stretch, new in in_context(self._whole.channel_blocks()):
            samples = stretch[:, self._index]
            for other in self._others:
                samples = cancelled(samples, stretch[:, other])
            if (leaked := self._leaked(samples, stretch)).any():
                middles = HOP * (np.arange(len(leaked)) + 0.5)
                gain = np.interp(np.arange(len(samples)), middles, ~leaked)
                samples = (samples * gain).astype(np.float32)
            self._powers.append(_power(samples[new]))
            self.seconds_expected = self._whole.seconds_expected
            yield np.ascontiguousarray(samples[new])

    def _leaked(self, samples: Samples, stretch: Samples) -> Frames:
        """Where all that is left is another channel's voice."""
        channel = Spectrogram(samples)
        paths = {at: Path(Spectrogram(stretch[:, at]), channel) for at in self._others}
        ceiling = np.max([p.ceiling(_MARGIN_DECIBELS, _LEAD_DECIBELS) for p in paths.values()], 0)
        free = ~widened(channel.holds(channel.decibels > ceiling, _LEAST_SHARE), _HANGOVER_FRAMES)
        leaked = np.zeros_like(free)
        level = _level(channel.magnitude, free)
        for at, path in paths.items():
            preference = _PREFERENCE if at < self._index else 1 / _PREFERENCE
            for run in _runs(free & (preference * _level(path.magnitude, free) > level)):
                leaked[run] |= _alike(channel.magnitude[run], path.magnitude[run])
        return leaked


def _power(samples: Samples) -> Samples:
    size = SAMPLE_RATE // LEVELS_A_SECOND
    return np.asarray(np.pad(samples, (0, -len(samples) % size)).reshape(-1, size).var(axis=1))


def _level(magnitude: Cells, counted: Frames) -> NDArray[np.float64]:
    return smoothed(np.square(magnitude).sum(axis=1) * counted, _LEVEL_FRAMES)


def _runs(found: Frames) -> Iterator[slice]:
    edges = np.flatnonzero(np.diff(found, prepend=False, append=False))
    return (slice(a, b) for a, b in edges.reshape(-1, 2) if b - a >= _FEWEST_FRAMES)


def _alike(one: Cells, other: Cells) -> bool:
    """Whether they have the same frequencies and, unlike two voices, rise and fall together."""
    roots = np.sqrt(one), np.sqrt(other)
    changes = [root - root.mean(axis=0) for root in roots]
    return all(
        (a * b).sum() > _LEAST_CORRELATION * np.linalg.norm(a) * np.linalg.norm(b)
        for a, b in (roots, changes)
    )
