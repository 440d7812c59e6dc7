"""Finding the channels to transcribe, from their signals alone.

Each voice reaches two channels at its own ratio of levels. If all speech has about one ratio,
the channels are copies, whatever their gain, filter or delay. If the ratios are far apart, the
channels carry different speech, and a ratio between them says whose each voice is. That holds for
the sides of a call, for microphones in one room, and for a microphone beside a mix that has it.
"""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from earmark.audio import SAMPLE_RATE, Recording
from earmark.channels.spectrograms import (
    HOP,
    Cells,
    Frames,
    Spectrogram,
    Stretch,
    fitted_copy,
    smoothed,
    stretches,
)
from earmark.channels.split import LEAST_FRAMES, VOICE_SHARE, Ending, Side

MOST_CHANNELS = 16
"""Each is compared with every other, which for more would take longer than transcribing."""

# How far apart two channels' ratios must be. A reverberant or compressed copy reached 18.
_SPREAD_DECIBELS = 20
# The same, once the recording is to be split anyway: a microphone that hears its neighbour well is
# then still worth having.
_NEIGHBOUR_DECIBELS = 6
# After balancing, each channel's own voice leads by this much, if the spread allows.
_CLEAR_DECIBELS = 15
# Where a channel is weaker than this for its level, it holds only noise and a codec's holes.
_STOPBAND_DECIBELS = 20
# Beyond this, what is left of a copy is a codec's noise and says nothing of the room.
_DRIEST_DECIBELS = 20
_NO_VOICE = -1000.0
# In a mix, a copy that is later than this is heard as an echo.
_ECHO_SAMPLES = SAMPLE_RATE // 20


def find_sides(recording: Recording) -> list[Side]:
    """The channels to transcribe, counted over all tracks; none if the mix will do."""
    count = sum(recording.channel_counts)
    if count == 1:
        return []
    if count > MOST_CHANNELS:
        recording.warn(
            f"its {count} channels are mixed; up to {MOST_CHANNELS} are checked "
            "for different speech"
        )
        return []
    survey = _Survey(count)
    for stretch in stretches(recording):
        if np.abs(np.diff(stretch.audio)).max() <= np.abs(stretch.audio).max() / 1000:
            continue  # Mono that was saved as stereo, which is common and needs no analysis.
        survey.add(stretch)
        if count == 2 and min(survey.lead[0, 1], survey.lead[1, 0]) >= _CLEAR_DECIBELS:
            break  # Nothing later can change the outcome.
    chosen = survey.distinct(_SPREAD_DECIBELS)
    if len(chosen) == 1:
        (best,) = chosen
        return [Side(recording, best, {}, survey.ending(best))] if survey.mix_spoils(best) else []
    chosen = survey.distinct(_NEIGHBOUR_DECIBELS)

    def side(channel: int) -> Side:
        others = {other: survey.balance(channel, other) for other in chosen if other != channel}
        return Side(recording, channel, others)

    # A mix differs from each of its sources, and has nothing left once all are taken out.
    for channel in sorted(chosen, key=lambda at: survey.spread[at, chosen].sum()):
        if len(chosen) > 2 and not side(channel).has_own_voice():
            chosen.remove(channel)
    chosen += survey.unpitched()
    return [side(channel) for channel in sorted(chosen)]


class _Survey:
    """Levels and delays over the audio read so far. Matrices are indexed [channel, other]."""

    def __init__(self, count: int) -> None:
        self.lead = np.full((count, count), _NO_VOICE)
        """The most decibels by which a voice in the channel has been louder than in the other."""
        self._overhangs = np.zeros((count, count), int)
        """The delay in samples, if it puts the other's copy of any speech outside the audio."""
        self._echoes = np.zeros((count, count), bool)
        """Whether the two were ever so far apart in time that their mix would echo."""
        self._speech = np.zeros(count)
        """The number of frames with speech."""
        self._power = np.zeros(count)
        self._floor = np.zeros(count)
        """The power of the background, which goes on through the pauses."""

    @property
    def spread(self) -> NDArray[np.float64]:
        """How far apart, in decibels, the ratios of two channels' voices are."""
        return np.asarray(self.lead + self.lead.T)

    @property
    def _has_voice(self) -> NDArray[np.bool_]:
        return np.asarray(self.lead.max(axis=1) > _NO_VOICE)

    def add(self, stretch: Stretch) -> None:
        channels = [stretch.spectrogram(at) for at in range(len(self.lead))]
        speech = [_speech(channel, stretch) for channel in channels]
        self._speech += np.sum(speech, axis=1)
        powers = [np.square(channel.magnitude).sum(axis=1) for channel in channels]
        self._power += np.mean(powers, axis=1)
        self._floor += np.percentile(powers, 25, axis=1)
        lead, apart = np.full((2, *self.lead.shape), _NO_VOICE)
        for at, other in permutations(range(len(channels)), 2):
            if speech[at].sum() < LEAST_FRAMES:
                continue
            delay = stretch.delay(other, at)
            self._echoes[at, other] |= abs(delay) > _ECHO_SAMPLES
            inside = stretch.overlap(delay)
            if (speech[at] & ~inside).sum() >= LEAST_FRAMES:
                self._overhangs[at, other] = delay
            ceiling = _ceiling(channels[at], stretch.spectrogram(other, delay), channels[other])
            leads = np.where(
                speech[at] & inside, channels[at].lead(ceiling, VOICE_SHARE), _NO_VOICE
            )
            lead[at, other] = np.sort(leads)[-LEAST_FRAMES]
            leads[_is_centred(channels[at], channels[other]) & (leads > 0)] = 0
            apart[at, other] = np.sort(leads)[-LEAST_FRAMES]
        # Where both channels lead round a voice that is centred between them, it is speech over
        # stereo music. So if both lead, only the frames away from such a voice count.
        self.lead = np.maximum(self.lead, np.where(lead.T < _NEIGHBOUR_DECIBELS, lead, apart))

    def distinct(self, least_spread: float) -> list[int]:
        """Choose one channel from each set of copies: most complete, best separated, loudest."""
        differ = self.spread >= least_spread
        separation = np.round((self.spread * differ).sum(axis=1) / least_spread)
        # A late copy may have a start that the others lack, and an early one an end.
        has_start, has_end = (self._overhangs > 0).any(axis=1), (self._overhangs < 0).any(axis=1)
        chosen: list[int] = []
        speech = np.round(10 * self._speech / max(self._speech.max(), 1))
        for at in np.lexsort((-self._power, -speech, -separation, ~has_end, ~has_start)):
            if differ[at, chosen].all():
                chosen.append(int(at))
        return chosen

    def unpitched(self) -> list[int]:
        """The channels with bursts of sound but no voice. They may hold a whisper, or one word."""
        return [
            int(at) for at in np.flatnonzero(~self._has_voice & (self._power > 10 * self._floor))
        ]

    def ending(self, channel: int) -> Ending | None:
        """If the channel is a late copy, the last speech that it lacks and the early one has."""
        other = int(self._overhangs[:, channel].argmin())
        if (delay := int(self._overhangs[other, channel])) >= 0:
            return None
        return Ending(other, -delay, float(np.sqrt(self._power[channel] / self._power[other])))

    def balance(self, channel: int, other: int) -> float:
        """The gain for `other`, in decibels, at which each voice is loudest in its own channel.

        A microphone is raised above the mix that has it. The sides of a call stay as they are.
        """
        ours, theirs = self.lead[channel, other], self.lead[other, channel]
        if min(ours, theirs) == _NO_VOICE:
            return 0
        clear = min(_CLEAR_DECIBELS, (ours + theirs) / 2)
        return float(np.clip(0, clear - theirs, ours - clear))

    def mix_spoils(self, channel: int) -> bool:
        """Whether the others would add an echo of its speech, or noise within 9 dB of it."""
        has_echo = (self._echoes & self._echoes.T)[channel].any()
        is_drowned = self._floor[~self._has_voice].sum() > self._power[channel] / 8
        return bool(self._has_voice[channel] and (has_echo or is_drowned))


def _speech(channel: Spectrogram, stretch: Stretch) -> Frames:
    """The frames with speech, leaving out the context so that none is counted twice."""
    speech = np.zeros_like(channel.speech)
    new = slice(stretch.block.start // HOP, stretch.block.stop // HOP)
    speech[new] = channel.speech[new]
    return speech


def _ceiling(channel: Spectrogram, source: Spectrogram, undelayed: Spectrogram) -> Cells:
    """The decibels that each cell of `channel` could reach if it were only a copy of `source`.

    The copy may be filtered and have echoes. What rises above this is the channel's own voice.
    """
    peaks = source.decibels.max(axis=0)
    gains = channel.decibels.max(axis=0) - peaks
    # The filter has no gain where both are strong, so that a copy keeps its level.
    gains -= np.average(gains, weights=channel.magnitude.max(axis=0) * source.magnitude.max(axis=0))
    # The better a plain copy fits, the less room there is for echoes.
    _, cancelled = fitted_copy(source.band, channel.band, np.inf)
    echoes = np.maximum(source.with_echoes, undelayed.with_echoes) - np.clip(
        cancelled, 0, _DRIEST_DECIBELS
    )
    reach = np.maximum(source.decibels, echoes)
    return np.asarray(np.where(gains > _STOPBAND_DECIBELS, peaks, reach) + gains)


def _is_centred(one: Spectrogram, other: Spectrogram) -> Frames:
    """The frames within a second of a loud sound that both channels have at one level."""
    level = one.sound.sum(axis=1)
    alike = (one.sound * (np.abs(one.decibels - other.decibels) < 2)).sum(axis=1)
    centred = smoothed((alike > VOICE_SHARE * level) & (level > level.max() / 4), 1) > 0.9
    return smoothed(centred, SAMPLE_RATE // HOP) > 0
