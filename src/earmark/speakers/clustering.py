"""Agglomerative clustering of voiceprints, in time and memory that are linear in their number."""

import numpy as np
from numpy.typing import NDArray

from earmark.speakers.voiceprints import Labels, Voiceprints, renumbered

# A voice drifts between windows, however long it is heard. The drift is modelled as the sampling
# error of a mean over this many frames.
_DRIFT_FRAMES = 350
# Frames beyond this many add no confidence that two groups differ. Otherwise a long call would
# split a speaker's prepared remarks from their answers.
_ENOUGH_FRAMES = 400
# Between groups of under 10 s or so, the distance for one voice grows more slowly than chance says.
_CHANCE_KNEE, _POWER_PAST_KNEE = 2 / 130, 0.75

# The next settings were chosen on the development recordings, and on 500 mixtures and excerpts.
# Groups that are further apart than this are different speakers. Less splits lively readers, and
# more joins like voices.
DIFFERENT = 14.5
# Short speech offers fewer ways to split one voice by chance. So from two minutes down to 20 s,
# the limit falls as this power of the recording's frames.
_FEWEST_FRAMES, _FULL_FRAMES, _LIMIT_POWER = 250, 1500, 0.25
# Two groups that only ever answer each other count as up to this many times as far apart.
_DIALOGUE_FACTOR = 2.7
# Added to the questions that a pair answers itself, so that one rhetorical question counts little.
_ASSUMED_OWN_ANSWERS = 3

_BLOCK, _LEFT_OF_BLOCK = 512, 128


def separation(ones: Voiceprints, others: Voiceprints) -> NDArray[np.float64]:
    """The squared distance of each pair, over what chance and drift would give for one voice."""
    chance = np.maximum(1 / ones.frames[:, None] + 1 / others.frames, 2 / _ENOUGH_FRAMES)
    chance = np.minimum(chance, _CHANCE_KNEE * (chance / _CHANCE_KNEE) ** _POWER_PAST_KNEE)
    variance = (ones.variances[:, None] + others.variances) / 2
    return ones.squared_distances(others) / (variance * (chance + 1 / _DRIFT_FRAMES))


def clustered(prints: Voiceprints, fewest: int) -> Labels:
    """Join the closest groups until `fewest` are left."""
    if len(prints) <= _BLOCK:
        return _agglomerated(prints, fewest)
    blocks = [
        start + _agglomerated(prints[start : start + _BLOCK], _LEFT_OF_BLOCK)
        for start in range(0, len(prints), _BLOCK)
    ]
    labels = renumbered(np.concatenate(blocks))
    return clustered(prints.pooled(labels), fewest)[labels]


def speakers_of(groups: Voiceprints, answers: NDArray[np.float64], count: int | None) -> Labels:
    """Join a few groups into `count` speakers, or until all that are left differ.

    `answers[a, b]` is the number of questions in group `a` that group `b` answers.
    """
    labels = np.arange(len(groups))
    while labels.max() + 1 > (count or 1):
        members = np.eye(labels.max() + 1)[labels]
        apart = _difference(groups.pooled(labels), members.T @ answers @ members)
        np.fill_diagonal(apart, np.inf)
        if not count and apart.min() > DIFFERENT:
            break
        kept, gone = divmod(int(apart.argmin()), len(apart))
        labels = renumbered(np.where(labels == gone, kept, labels))
    return labels


def _difference(groups: Voiceprints, answers: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each pair's separation, raised if they answer each other, on the scale of `DIFFERENT`."""
    across, own = answers + answers.T, answers.diagonal()
    dialogue = across / (across + own[:, None] + own + _ASSUMED_OWN_ANSWERS)
    length = np.clip(groups.frames.sum(), _FEWEST_FRAMES, _FULL_FRAMES) / _FULL_FRAMES
    factor = _DIALOGUE_FACTOR**dialogue / length**_LIMIT_POWER
    difference: NDArray[np.float64] = separation(groups, groups) * factor
    return difference


def _agglomerated(prints: Voiceprints, fewest: int) -> Labels:
    labels, groups = np.arange(len(prints)), Voiceprints.joined([prints])
    apart, is_gone = separation(groups, groups), np.zeros(len(prints), bool)
    np.fill_diagonal(apart, np.inf)
    for _ in range(len(prints) - fewest):
        kept, gone = divmod(int(apart.argmin()), len(prints))
        groups.absorb(kept, gone)
        labels[labels == gone], is_gone[gone] = kept, True
        row = np.where(is_gone, np.inf, separation(groups[kept : kept + 1], groups)[0])
        apart[kept] = apart[:, kept] = row
        apart[gone] = apart[:, gone] = apart[kept, kept] = np.inf
    return renumbered(labels)
