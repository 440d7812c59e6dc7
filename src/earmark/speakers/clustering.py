"""Agglomerative clustering of voiceprints, in time and memory that are linear in their number."""

import math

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
# Groups that are further apart than this are different speakers. Chosen on the development
# recordings and on mixtures of held-out voices: less splits lively readers, more joins like ones.
DIFFERENT = 14.0

_BLOCK, _LEFT_OF_BLOCK = 512, 128


def separation(ones: Voiceprints, others: Voiceprints) -> NDArray[np.float64]:
    """The squared distance of each pair, over what chance and drift would give for one voice."""
    chance = np.maximum(1 / ones.frames[:, None] + 1 / others.frames, 2 / _ENOUGH_FRAMES)
    chance = np.minimum(chance, _CHANCE_KNEE * (chance / _CHANCE_KNEE) ** _POWER_PAST_KNEE)
    variance = (ones.variances[:, None] + others.variances) / 2
    return ones.squared_distances(others) / (variance * (chance + 1 / _DRIFT_FRAMES))


def clustered(prints: Voiceprints, fewest: int, limit: float = math.inf) -> Labels:
    """Join the closest groups until `fewest` are left, or all are more than `limit` apart."""
    if len(prints) <= _BLOCK:
        return _agglomerated(prints, fewest, limit)
    blocks = [
        start + _agglomerated(prints[start : start + _BLOCK], _LEFT_OF_BLOCK, math.inf)
        for start in range(0, len(prints), _BLOCK)
    ]
    labels = renumbered(np.concatenate(blocks))
    return clustered(prints.pooled(labels), fewest, limit)[labels]


def _agglomerated(prints: Voiceprints, fewest: int, limit: float) -> Labels:
    labels, groups = np.arange(len(prints)), Voiceprints.joined([prints])
    apart, is_gone = separation(groups, groups), np.zeros(len(prints), bool)
    np.fill_diagonal(apart, np.inf)
    for _ in range(len(prints) - fewest):
        kept, gone = divmod(int(apart.argmin()), len(prints))
        if apart[kept, gone] > limit:
            break
        groups.absorb(kept, gone)
        labels[labels == gone], is_gone[gone] = kept, True
        row = np.where(is_gone, np.inf, separation(groups[kept : kept + 1], groups)[0])
        apart[kept] = apart[:, kept] = row
        apart[gone] = apart[:, gone] = apart[kept, kept] = np.inf
    return renumbered(labels)
