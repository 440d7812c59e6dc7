"""One channel of a recording, without the voices that belong to the others."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.audio import SAMPLE_RATE, Recording, Samples
from earmark.channels.spectrograms import (
    Cells,
    Frames,
    Spectrogram,
    Stretch,
    fitted_copy,
    smoothed,
    stretches,
)

LEVELS_A_SECOND = 10
LEAST_FRAMES = 4
"""The fewest frames that count as speech: the vowel of one short word."""
VOICE_SHARE = 0.6
"""A frame belongs to a voice if that has this share of its sound."""

# The loudest copy that is subtracted. At 1, two channels could each subtract the other's voice.
_MOST_GAIN = 0.85
# A fit that takes less than 3 dB from the source's loudest cells has found no copy.
_LEAST_CANCELLED_DECIBELS = 3
# A room's echoes rise well above the gain of the direct path. With 12 dB a fifth of them stayed.
_MARGIN_DECIBELS, _LEAD_DECIBELS = 16, 6
_BANDS = 4
_LEAST_SHARE = 0.3
# Frames of 30 ms. The quiet start and end of a word are kept with its vowel.
_HANGOVER_FRAMES, _FEWEST_FRAMES, _LEVEL_FRAMES = 6, 13, 33
_LEAST_CORRELATION, _SAME_CORRELATION = 0.3, 0.98
# A voice that is about as loud on two channels stays on the first.
_PREFERENCE_DECIBELS = 3


class Ending(NamedTuple):
    """The last samples of a channel, to be played after another."""

    channel: int
    length: int
    gain: float


class Side(Recording):
    """Channel `index` of `whole`. A voice is taken out if it is louder in one of `others`.

    `others` gives each of those channels a gain in decibels, which is applied before comparing.
    """

    def __init__(
        self,
        whole: Recording,
        index: int,
        others: Mapping[int, float],
        ending: Ending | None = None,
    ) -> None:
        self._whole, self.index, self._others, self._ending = whole, index, others, ending
        self.name, self.seconds_expected = whole.name, whole.seconds_expected
        self.warnings, self.quiet = whole.warnings, whole.quiet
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

    def has_own_voice(self) -> bool:
        """Whether it has any speech that the others do not explain. Reads until it finds some."""
        for stretch in stretches(self._whole):
            channel, _, ceiling = self._subtracted(stretch)
            before = stretch.spectrogram(self.index).sound.sum(axis=1)
            is_left = channel.sound.sum(axis=1) > VOICE_SHARE * before
            is_own = channel.speech & is_left & (channel.lead(ceiling, VOICE_SHARE) > 0)
            if is_own.sum() >= LEAST_FRAMES:
                return True
        return False

    def _gain(self, other: int) -> float:
        """The decibels to add to `other` before comparing. A tie goes to the earlier channel."""
        return self._others[other] + _PREFERENCE_DECIBELS * (1 if other < self.index else -1)

    def _cleaned(self) -> Iterator[Samples]:
        self._powers = []
        for stretch in stretches(self._whole):
            samples = self._gated(stretch)[stretch.block]
            self._powers.append(_power(samples))
            self.seconds_expected = self._whole.seconds_expected
            yield samples
        if self._ending:
            channel, length, gain = self._ending
            yield gain * stretch.audio[-length:, channel]

    def _subtracted(self, stretch: Stretch) -> tuple[Spectrogram, dict[int, Spectrogram], Cells]:
        """Subtract the steady copies of the other channels.

        Returns what is left, the other channels shifted to line up with it, and the decibels that
        their remaining leakage could reach in each cell.
        """
        channel = stretch.spectrogram(self.index)
        sources = {
            at: stretch.spectrogram(at, stretch.delay(at, self.index)) for at in self._others
        }
        for at, source in sources.items():
            most = _MOST_GAIN * 10 ** (self._gain(at) / 20)
            copy, cancelled = fitted_copy(source.spectrum, channel.spectrum, most)
            if cancelled > _LEAST_CANCELLED_DECIBELS:
                channel = Spectrogram(channel.samples - channel.waveform(copy))
        ceilings = [
            np.maximum(source.with_echoes, stretch.spectrogram(at).with_echoes)
            + np.minimum(
                _gains(source, channel) + _MARGIN_DECIBELS, self._others[at] + _LEAD_DECIBELS
            )
            for at, source in sources.items()
        ]
        return channel, sources, np.max(ceilings, axis=0)

    def _gated(self, stretch: Stretch) -> Samples:
        """The channel, silenced wherever all that is left is another channel's voice."""
        if not self._others:
            return stretch.spectrogram(self.index).samples
        channel, sources, ceiling = self._subtracted(stretch)
        own = channel.lead(ceiling, _LEAST_SHARE) > 0
        # A stretch has one gain for each source, but a file may turn from mono to stereo in it.
        for at, source in sources.items():
            own &= ~_is_repeated(stretch.spectrogram(self.index), source, self._gain(at))
        free = smoothed(own, _HANGOVER_FRAMES) == 0
        leaked = np.zeros_like(free)
        level = _level(channel.magnitude, free)
        for at, source in sources.items():
            gain = 10 ** (self._gain(at) / 10)
            for run in _runs(free & (gain * _level(source.magnitude, free) > level)):
                leaked[run] |= _alike(channel.magnitude[run], source.magnitude[run])
        if not leaked.any():
            return channel.samples
        return channel.waveform(channel.spectrum * ~leaked[:, None])


def _is_repeated(channel: Spectrogram, source: Spectrogram, gain: float) -> Frames:
    """The frames in which `source`, raised by `gain`, has the same spectrum and is louder."""
    ours, theirs = channel.magnitude.sum(axis=1), source.magnitude.sum(axis=1)
    shared = np.sqrt(channel.magnitude * source.magnitude).sum(axis=1)
    is_same = shared > _SAME_CORRELATION * np.sqrt(ours * theirs)
    return np.asarray(is_same & (10 ** (gain / 20) * theirs > ours))


def _gains(source: Spectrogram, channel: Spectrogram) -> Cells:
    """For each frequency, the decibels at which its band of `source` leaks into `channel`."""
    gains = []
    for given, found in zip(
        np.hsplit(source.decibels, _BANDS), np.hsplit(channel.decibels, _BANDS), strict=True
    ):
        loud = given >= np.percentile(given, 95)
        # Below the median, since the channel's own voice fills some of these cells.
        gains.append(np.percentile(found[loud] - given[loud], 30))
    return np.repeat(np.array(gains, np.float32), source.decibels.shape[1] // _BANDS)


def _power(samples: Samples) -> Samples:
    size = SAMPLE_RATE // LEVELS_A_SECOND
    return np.asarray(np.pad(samples, (0, -len(samples) % size)).reshape(-1, size).var(axis=1))


def _level(magnitude: Cells, counted: Frames) -> NDArray[np.float64]:
    """The power of the `counted` frames, averaged over two seconds."""
    return smoothed(np.square(magnitude).sum(axis=1) * counted, _LEVEL_FRAMES)


def _runs(found: Frames) -> Iterator[slice]:
    """The runs of true frames that are long enough to judge."""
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
