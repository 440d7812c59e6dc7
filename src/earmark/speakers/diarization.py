"""Who said each word: cluster runs of words, then move each change of speaker to its best place."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from earmark.language.english.sentences import ends_sentence
from earmark.language.text import letters
from earmark.speakers.clustering import clustered, speakers_of
from earmark.speakers.voiceprints import Labels, Voiceprints, renumbered
from earmark.transcript import Word
from earmark.transcript.segments import sentences

# More than any recording is expected to have speakers, and than a caller may ask for.
_FIRST_GROUPS = 48
_PASSES = 2

# The cost of a change of speaker, in the units of `_DISTANCE_WEIGHT`.
_AFTER_QUESTION, _AFTER_SENTENCE, _AFTER_COMMA, _INSIDE_CLAUSE = 0.0, 1.0, 6.5, 8.0
# A pause brings the cost down, and at this length to that of a sentence's end.
_TURN_PAUSE_SECONDS = 2.0
# For each frame and unit of squared distance.
_DISTANCE_WEIGHT = 1.0

# After a longer wait, the answer was probably given on another channel, or cut out.
_LONGEST_WAIT_SECONDS = 3.0

_RUN_PAUSE_SECONDS = 0.6
_RUN_FRAMES = 20

_PHRASE_WORDS = 3
_MOST_COMPARED = 16  # For each phrase, so that time stays linear.
# The squared distance of matching words, times their frames. On the development recordings it is
# under 4 for 95% of phrases that are played again, and over 5 for 99% of those that are said again.
_SAME_AUDIO = 5.0


def diarized(
    words: Sequence[Word], prints: Voiceprints, count: int | None
) -> tuple[Labels, Voiceprints]:
    """Each word's speaker, and each speaker's voiceprint.

    There are `count` speakers if it is given, unless the speech has fewer runs than that.
    """
    is_new = ~_repeated(words, prints)
    own, speakers = _diarized(list(compress(words, is_new)), prints[is_new], count)
    labels = _likeliest(prints, speakers, _change_costs(words))
    labels[is_new] = own
    return labels, speakers


def _diarized(
    words: Sequence[Word], prints: Voiceprints, count: int | None
) -> tuple[Labels, Voiceprints]:
    costs, runs = _change_costs(words), _runs_of(words, prints.frames)
    run_prints = prints.in_runs(runs)
    run_costs = costs[np.diff(runs, prepend=-1) > 0]
    # Too many groups at first. A run that fell in the wrong one then follows its neighbours.
    groups = _refined(run_prints, clustered(run_prints, _FIRST_GROUPS), run_costs, count)
    labels = groups[runs]
    labels = speakers_of(run_prints.pooled(groups), _answers(words, labels), count)[labels]
    for _ in range(_PASSES):
        labels = _refined(prints, labels, costs, count)
    return labels, _speakers(prints, runs, labels)


def _refined(
    prints: Voiceprints, labels: Labels, costs: NDArray[np.float64], count: int | None
) -> Labels:
    """Give each row to its likeliest group, unless that leaves fewer than `count` groups."""
    better = renumbered(_likeliest(prints, prints.pooled(labels), costs))
    return labels if count and better.max() + 1 < count else better


def _speakers(prints: Voiceprints, runs: Labels, labels: Labels) -> Voiceprints:
    starts = (np.diff(runs, prepend=-1) != 0) | (np.diff(labels, prepend=-1) != 0)
    return prints.in_runs(starts.cumsum() - 1).pooled(labels[starts])


def _change_costs(words: Sequence[Word]) -> NDArray[np.float64]:
    """How unlikely it is that each word starts another speaker's turn."""
    return np.array([0.0, *(_change_cost(*pair) for pair in pairwise(words))])


def _change_cost(before: Word, word: Word) -> float:
    if ends_sentence(before.text, word.text):
        return _AFTER_QUESTION if before.text.endswith("?") else _AFTER_SENTENCE
    cost = _AFTER_COMMA if before.text.endswith(",") else _INSIDE_CLAUSE
    pause = word.start - before.end
    return float(np.interp(pause, [0, _TURN_PAUSE_SECONDS], [cost, _AFTER_SENTENCE]))


def _answers(words: Sequence[Word], labels: Labels) -> NDArray[np.float64]:
    """How many of each label's questions are followed at once by a statement of each label."""
    counts = np.zeros((labels.max() + 1,) * 2)
    start = 0
    for one, other in pairwise(sentences(words)):
        start += len(one)
        is_answer = one[-1].text.endswith("?") and not other[-1].text.endswith("?")
        if is_answer and other[0].start - one[-1].end < _LONGEST_WAIT_SECONDS:
            counts[labels[start - 1], labels[start + len(other) // 2]] += 1
    return counts


def _runs_of(words: Sequence[Word], frames: NDArray[np.float64]) -> Labels:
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


def _likeliest(spoken: Voiceprints, speakers: Voiceprints, costs: NDArray[np.float64]) -> Labels:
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
            speaker = int(best[step])
    return labels


def _repeated(words: Sequence[Word], prints: Voiceprints) -> NDArray[np.bool_]:
    """Whether each word is in audio that was played before, such as a message on hold.

    Clustering takes each word for new evidence of a voice. Played often enough, any one sentence
    would pass for a speaker.
    """
    texts = [letters(word.text) for word in words]
    found = np.zeros(len(words), bool)
    earlier: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for start in range(len(words) - _PHRASE_WORDS + 1):
        phrase = prints[start : start + _PHRASE_WORDS]
        places = earlier[tuple(texts[start : start + _PHRASE_WORDS])]
        others = (prints[at : at + _PHRASE_WORDS] for at in places[-_MOST_COMPARED:])
        if any(_distance(phrase, other) < _SAME_AUDIO for other in others):
            found[start : start + _PHRASE_WORDS] = True
        else:
            places.append(start)
    return found


def _distance(one: Voiceprints, other: Voiceprints) -> float:
    return float(np.mean(np.square(one.means - other.means).sum(axis=1) * one.frames))
