"""Where the speaker may change, and the likeliest speaker of each word given their voices."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from earmark.language.english.sentences import ends_sentence
from earmark.speakers.voiceprints import Labels, Voiceprints
from earmark.transcript import Word

# The cost of a change of speaker, in the units of `_DISTANCE_WEIGHT`.
_AFTER_QUESTION, _AFTER_SENTENCE, _AFTER_COMMA, _INSIDE_CLAUSE = 0.0, 1.0, 6.5, 8.0
# A pause brings the cost down, and at this length to that of a sentence's end.
_TURN_PAUSE_SECONDS = 2.0
# For each frame and unit of squared distance.
_DISTANCE_WEIGHT = 1.0

_RUN_PAUSE_SECONDS = 0.6
_RUN_FRAMES = 20


def change_costs(words: Sequence[Word]) -> NDArray[np.float64]:
    """How unlikely it is that each word starts another speaker's turn."""
    return np.array([0.0, *(_change_cost(*pair) for pair in pairwise(words))])


def _change_cost(before: Word, word: Word) -> float:
    if ends_sentence(before.text, word.text):
        return _AFTER_QUESTION if before.text.endswith("?") else _AFTER_SENTENCE
    cost = _AFTER_COMMA if before.text.endswith(",") else _INSIDE_CLAUSE
    pause = word.start - before.end
    return float(np.interp(pause, [0, _TURN_PAUSE_SECONDS], [cost, _AFTER_SENTENCE]))


def runs_of(words: Sequence[Word], frames: NDArray[np.float64]) -> Labels:
    """Each word's run: about 1.6 s of speech that crosses no long pause or end of a sentence."""
    breaks = [
        index
        for index, (before, word) in enumerate(pairwise(words), 1)
        if word.start - before.end >= _RUN_PAUSE_SECONDS or ends_sentence(before.text, word.text)
    ]
    starts = []
    for phrase in np.split(frames, breaks):
        middles = (phrase.cumsum() - phrase / 2) / phrase.sum()
        parts = (middles * max(1, round(phrase.sum() / _RUN_FRAMES))).astype(int)
        starts.append(np.diff(parts, prepend=-1) > 0)
    runs: Labels = np.concatenate(starts).cumsum() - 1
    return runs


def likeliest(spoken: Voiceprints, speakers: Voiceprints, costs: NDArray[np.float64]) -> Labels:
    """The row of `speakers` for each of `spoken`, by Viterbi search. Some may get none."""
    misfits = spoken.squared_distances(speakers) * spoken.frames[:, None] * _DISTANCE_WEIGHT
    totals = np.zeros(len(speakers))
    stays, best = np.empty(misfits.shape, bool), np.empty(len(spoken), np.intp)
    for step, (misfit, cost) in enumerate(zip(misfits, costs, strict=True)):
        best[step] = totals.argmin()
        changed = totals[best[step]] + cost
        stays[step] = totals <= changed
        totals = np.minimum(totals, changed) + misfit
    labels, speaker = np.empty(len(spoken), np.intp), int(totals.argmin())
    for step in reversed(range(len(spoken))):
        labels[step] = speaker
        if not stays[step, speaker]:
            speaker = best[step]
    return labels
