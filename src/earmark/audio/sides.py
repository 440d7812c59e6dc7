"""Finding the channels that carry different speech, as the sides of a call do."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from earmark.audio.crosstalk import HOP, Cells, Frames, Path, Spectrogram, in_context, widened
from earmark.audio.recording import Recording
from earmark.audio.samples import SAMPLE_RATE, Samples

# Two voices that each lead on their own channel by 10 dB differ by 20. Less is a stereo image.
_MARGIN_DECIBELS, _LEAD_DECIBELS = 20, 12
_LEAST_SHARE = 0.6
# The vowel of one short word.
_LEAST_SECONDS = 0.15
# Frames of 20 ms.
_ALIKE_DECIBELS, _SHARED_FRAMES = 2, 50
_NOTE_FRAMES, _NOTE_CORRELATION = 7, 0.9
# Waveforms this alike are one signal: what they do not share is 30 dB down.
_SAME_CORRELATION = 0.9995
_SURROUND_COUNTS, _CENTRE, _LOW_FREQUENCIES = ([6], [8]), 2, 3


def find_sides(recording: Recording) -> list[int]:
    """The channels to transcribe apart, counted over all tracks; none if the mix will do."""
    count = sum(recording.channel_counts)
    if count == 1:
        return []
    own = np.zeros((count, count), bool)
    energy = np.zeros(count)
    for stretch, new in in_context(recording.channel_blocks()):
        own |= _own_speech(stretch, new, own)
        energy += stretch.var(axis=0)
        if own.sum() == count * (count - 1):
            break
    sides: list[int] = []
    for channel in np.argsort(-energy, kind="stable"):
        if own[channel].any() and own[channel, sides].all():
            sides.append(int(channel))
    is_surround = (
        recording.channel_counts in _SURROUND_COUNTS
        and _CENTRE in sides
        and _LOW_FREQUENCIES not in sides
    )
    differ = (own & own.T)[np.ix_(sides, sides)].any()
    return sorted(sides) if differ and not is_surround else []


def _own_speech(stretch: Samples, new: slice, known: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each pair of channels, whether the first has a voice that the second does not."""
    own = np.zeros_like(known)
    columns = np.ascontiguousarray((stretch - stretch.mean(axis=0)).T, np.float64)
    products = columns @ columns.T
    same = products**2 >= _SAME_CORRELATION**2 * np.outer(*[products.diagonal()] * 2)
    same &= np.equal.outer(*[products.diagonal() > 0] * 2)
    pairs = [
        pair
        for pair in combinations(range(len(own)), 2)
        if not (same[pair] or (known[pair] and known.T[pair]))
    ]
    spectra = {at: Spectrogram(stretch[:, at]) for at in set().union(*pairs)}
    for pair in pairs:
        own[pair], own.T[pair] = _compared(spectra[pair[0]], spectra[pair[1]], new)
    return own


def _compared(one: Spectrogram, other: Spectrogram, new: slice) -> tuple[bool, bool]:
    # Beside a loud voice that both channels have alike, what differs is music or the room.
    apart = np.abs(one.decibels - other.decibels)
    level = one.sound.sum(axis=1)
    shared = one.holds(apart < _ALIKE_DECIBELS, _LEAST_SHARE) & (level > level.max() / 4)
    counted = ~widened(shared, _SHARED_FRAMES)
    counted[: new.start // HOP] = counted[new.stop // HOP :] = False
    return _speaks(one, other, counted), _speaks(other, one, counted)


def _speaks(channel: Spectrogram, source: Spectrogram, counted: Frames) -> bool:
    least = _LEAST_SECONDS * SAMPLE_RATE / HOP
    if counted.sum() < least:
        return False
    ceiling = Path(source, channel).ceiling(_MARGIN_DECIBELS, _LEAD_DECIBELS)
    own = counted & channel.holds(channel.decibels > ceiling, _LEAST_SHARE)
    if own.sum() < least:
        return False
    own &= channel.voiced
    return bool((own & ~_held(channel.sound)).sum() >= max(least, own.sum() / 2))


def _held(sound: Cells) -> Frames:
    """Where the spectrum stays as it is, as in a note or a ringing tone. A voice glides."""
    unit = sound / (np.linalg.norm(sound, axis=1, keepdims=True) + 1e-12)
    same = (unit[_NOTE_FRAMES:] * unit[:-_NOTE_FRAMES]).sum(axis=1) > _NOTE_CORRELATION
    return np.pad(same, (_NOTE_FRAMES, 0)) | np.pad(same, (0, _NOTE_FRAMES))
