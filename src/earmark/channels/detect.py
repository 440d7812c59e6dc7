"""Finding the channels that carry different speech, as the sides of a call do."""

import logging
from collections.abc import Callable
from itertools import combinations
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from earmark.audio.recording import Recording
from earmark.audio.samples import SAMPLE_RATE, Samples
from earmark.channels.crosstalk import HOP, Cells, Frames, Path, Spectrogram, in_context, widened

log = logging.getLogger("earmark.audio")

Matrix: TypeAlias = NDArray[np.float64]

MOST_CHANNELS = 16
"""Each is compared with every other, which for more would take longer than transcribing."""

_SECONDS_BETWEEN_CALLS = 300
# Two voices that each lead on their own channel by 10 dB differ by 20. Less is a stereo image.
_MARGIN_DECIBELS, _LEAD_DECIBELS = 20, 12
_LEAST_SHARE = 0.6
# The vowel of one short word.
_LEAST_SECONDS = 0.15
# The echoes of a hall pass for a voice now and then, by up to this much in a stretch.
_CHANCE_SECONDS, _CERTAIN_SECONDS = 0.03, 1.5
# The share of a track's power that a lossy codec may add to it.
_CODEC_NOISE = 0.03
# Frames of 20 ms.
_ALIKE_DECIBELS, _SHARED_FRAMES = 2, 50
_NOTE_FRAMES, _NOTE_CORRELATION = 7, 0.9
# Waveforms this alike are one signal: what they do not share is 30 dB down.
_SAME_CORRELATION = 0.9995
_SURROUND_COUNTS, _CENTRE, _LOW_FREQUENCIES = ([6], [8]), 2, 3


def find_sides(recording: Recording, meanwhile: Callable[[], None] | None = None) -> list[int]:
    """The channels to transcribe apart, counted over all tracks; none if the mix will do.

    `meanwhile` is called now and then in a long recording, and may raise to end the search.
    """
    count = sum(recording.channel_counts)
    if count == 1:
        return []
    if count > MOST_CHANNELS:
        log.warning(
            "%s: its %d channels are mixed; up to %d are checked for different speech",
            *(recording.name, count, MOST_CHANNELS),
        )
        return []
    seconds, due = np.zeros((count, count)), _SECONDS_BETWEEN_CALLS
    covariances = []
    for stretch, new in in_context(recording.channel_blocks()):
        covariances.append(_covariance(stretch))
        seconds += _own_seconds(stretch, new, covariances[-1], seconds >= _CERTAIN_SECONDS)
        if count == 2 and min(seconds[0, 1], seconds[1, 0]) >= _CERTAIN_SECONDS:
            break
        if meanwhile and recording.seconds_read > due:
            due += _SECONDS_BETWEEN_CALLS
            meanwhile()
    chance = _CHANCE_SECONDS * sum(map(_could_be_echoes, covariances))
    own = seconds >= np.clip(chance, _LEAST_SECONDS, _CERTAIN_SECONDS)
    sides: list[int] = []
    for channel in _without_sums(np.array(covariances)):
        if own[channel, sides].all():
            sides.append(channel)
    is_surround = (
        recording.channel_counts in _SURROUND_COUNTS
        and _CENTRE in sides
        and not own[_LOW_FREQUENCIES].any()
    )
    differ = (own & own.T)[np.ix_(sides, sides)].any()
    return sorted(sides) if differ and not is_surround else []


def _covariance(stretch: Samples) -> Matrix:
    centred = stretch.astype(np.float64) - stretch.mean(axis=0)
    return np.asarray(centred.T @ centred)


def _same(covariance: Matrix) -> NDArray[np.bool_]:
    power = covariance.diagonal()
    alike = covariance**2 >= _SAME_CORRELATION**2 * np.outer(power, power)
    return np.asarray(alike & np.equal.outer(power > 0, power > 0))


def _could_be_echoes(covariance: Matrix) -> NDArray[np.bool_]:
    """The pairs that are within 10 dB of each other, and not the same."""
    near = np.less.outer(covariance.diagonal(), 10 * covariance.diagonal())
    return np.asarray(near & near.T & ~_same(covariance))


def _without_sums(covariances: Matrix) -> list[int]:
    """The channels, loudest first, but for any that is a sum of others from start to end.

    A screen recorder writes the mix as a track, beside one for each source.
    """
    total = covariances.sum(axis=0)
    kept = [int(channel) for channel in np.argsort(-total.diagonal(), kind="stable")]
    for channel in list(kept):
        is_copy = (
            total[channel] ** 2 >= (1 - _CODEC_NOISE) * total[channel, channel] * total.diagonal()
        )
        others = [other for other in kept if not is_copy[other]]
        if len(others) < 2:
            continue
        weights = np.zeros(len(total))
        weights[others] = np.linalg.lstsq(total[np.ix_(others, others)], total[others, channel])[0]
        # A source is also the mix less the other sources, which is no sum.
        weights = np.maximum(weights, 0)
        weights[channel] = -1
        power = covariances[:, channel, channel]
        if (covariances @ weights @ weights <= _CODEC_NOISE * (power + power.mean() / 100)).all():
            kept.remove(channel)
    return kept


def _own_seconds(
    stretch: Samples, new: slice, covariance: Matrix, known: NDArray[np.bool_]
) -> Matrix:
    """For each pair of channels, how long the first has a voice that the second does not."""
    own = np.zeros(known.shape)
    same = _same(covariance)
    pairs = [
        pair
        for pair in combinations(range(len(own)), 2)
        if not (same[pair] or (known[pair] and known.T[pair]))
    ]
    spectra = {at: Spectrogram(stretch[:, at]) for at in set().union(*pairs)}
    for pair in pairs:
        own[pair], own.T[pair] = _compared(spectra[pair[0]], spectra[pair[1]], new)
    return own


def _compared(one: Spectrogram, other: Spectrogram, new: slice) -> tuple[float, float]:
    # Beside a loud voice that both channels have alike, what differs is music or the room.
    apart = np.abs(one.decibels - other.decibels)
    level = one.sound.sum(axis=1)
    shared = one.holds(apart < _ALIKE_DECIBELS, _LEAST_SHARE) & (level > level.max() / 4)
    counted = ~widened(shared, _SHARED_FRAMES)
    counted[: new.start // HOP] = counted[new.stop // HOP :] = False
    return _spoken_seconds(one, other, counted), _spoken_seconds(other, one, counted)


def _spoken_seconds(channel: Spectrogram, source: Spectrogram, counted: Frames) -> float:
    least = _LEAST_SECONDS * SAMPLE_RATE / HOP
    if counted.sum() < least:
        return 0
    ceiling = Path(source, channel).ceiling(_MARGIN_DECIBELS, _LEAD_DECIBELS)
    own = counted & channel.holds(channel.decibels > ceiling, _LEAST_SHARE)
    if own.sum() < least:
        return 0
    own &= channel.voiced
    spoken = int((own & ~_held(channel.sound)).sum())
    return spoken * HOP / SAMPLE_RATE if spoken >= max(least, own.sum() / 2) else 0


def _held(sound: Cells) -> Frames:
    """Where the spectrum stays as it is, as in a note or a ringing tone. A voice glides."""
    unit = sound / (np.linalg.norm(sound, axis=1, keepdims=True) + 1e-12)
    same = (unit[_NOTE_FRAMES:] * unit[:-_NOTE_FRAMES]).sum(axis=1) > _NOTE_CORRELATION
    return np.pad(same, (_NOTE_FRAMES, 0)) | np.pad(same, (0, _NOTE_FRAMES))
