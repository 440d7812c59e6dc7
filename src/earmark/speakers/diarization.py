"""Who said each word: cluster runs of words, then move each change of speaker to its best place."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from earmark.speakers.clustering import DIFFERENT, clustered
from earmark.speakers.repeats import repeated
from earmark.speakers.turns import change_costs, likeliest, runs_of
from earmark.speakers.voiceprints import Labels, Voiceprints, renumbered
from earmark.transcript import Word

# More than any recording is expected to have speakers, and than a caller may ask for.
_FIRST_GROUPS = 48
_PASSES = 2


def diarized(
    words: Sequence[Word], prints: Voiceprints, count: int | None
) -> tuple[Labels, Voiceprints]:
    """Each word's speaker, and each speaker's voiceprint.

    There are `count` speakers if it is given, unless the speech has fewer runs than that.
    """
    is_new = ~repeated(words, prints)
    own, speakers = _diarized(list(compress(words, is_new)), prints[is_new], count)
    labels = likeliest(prints, speakers, change_costs(words))
    labels[is_new] = own
    return labels, speakers


def _diarized(
    words: Sequence[Word], prints: Voiceprints, count: int | None
) -> tuple[Labels, Voiceprints]:
    costs, runs = change_costs(words), runs_of(words, prints.frames)
    run_prints = prints.in_runs(runs)
    run_costs = costs[np.diff(runs, prepend=-1) > 0]
    # Too many groups at first. A run that fell in the wrong one then follows its neighbours.
    groups = _refined(run_prints, clustered(run_prints, _FIRST_GROUPS), run_costs, count)
    pooled = run_prints.pooled(groups)
    groups = (clustered(pooled, count) if count else clustered(pooled, 1, DIFFERENT))[groups]
    labels = groups[runs]
    for _ in range(_PASSES):
        labels = _refined(prints, labels, costs, count)
    return labels, _speakers(prints, runs, labels)


def _refined(
    prints: Voiceprints, labels: Labels, costs: NDArray[np.float64], count: int | None
) -> Labels:
    better = renumbered(likeliest(prints, prints.pooled(labels), costs))
    return labels if count and better.max() + 1 < count else better


def _speakers(prints: Voiceprints, runs: Labels, labels: Labels) -> Voiceprints:
    starts = (np.diff(runs, prepend=-1) != 0) | (np.diff(labels, prepend=-1) != 0)
    return prints.in_runs(starts.cumsum() - 1).pooled(labels[starts])
