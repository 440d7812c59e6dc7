"""Recall by how far a system with no list was from each term that was said."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from earmark.lab.report.runs import ClipKey, Report, Run, clip_key
from earmark.scoring import Score
from earmark.scoring.align import Column
from earmark.scoring.normalize import Words, fold
from earmark.scoring.scorer import Mention

DISTANCES = ("right", "near", "middling", "far", "skipped")

# The greatest share of letters that may differ from the term's.
_NEAR, _MIDDLING = 0.25, 0.5
# A passage that is written this many words short was skipped, and not misheard.
_SKIPPED_WORDS = 4

_Place = tuple[ClipKey, int, Words]
"""A clip, the number of a word in its reference, and the term that starts there."""


@dataclass(frozen=True)
class RecallByDistance:
    unaided: Run
    """The one run whose text sorts the mentions, so that every run has the same in each group."""
    scores: Mapping[Run, Mapping[str, Score]]
    """Each run's hits and misses at each of `DISTANCES`."""


def recall_by_distance(report: Report, system: str | None = None) -> RecallByDistance | None:
    """None if no run is under the context `none`, or if no term is said in it.

    `system` sorts the mentions if it has such a run. Otherwise the one with the most clips does,
    and of those the first.
    """
    plain = [run for run in report.runs if run.context == "none"]
    if not plain:
        return None
    unaided = max(plain, key=lambda run: (run.system == system, len(run.results) - run.failed))
    distances = {
        place: _distance(mention, alignment)
        for place, mention, alignment in _spoken(unaided)
        if unaided.clips[place[0]].error is None
    }
    scores = {}
    for run in report.runs:
        found = Counter((distances.get(place), m.outcome) for place, m, _ in _spoken(run))
        if any(distance for distance, _ in found):
            scores[run] = {d: Score(tp=found[d, "tp"], fn=found[d, "fn"]) for d in DISTANCES}
    return RecallByDistance(unaided, scores) if scores else None


def _spoken(run: Run) -> Iterator[tuple[_Place, Mention, Sequence[Column]]]:
    for row, assessment in run.results:
        words = list(accumulate(said is not None for said, _ in assessment.alignment))
        for mention in assessment.mentions:
            if mention.outcome != "fp":
                place = clip_key(row), words[mention.columns.start], fold(mention.term)
                yield place, mention, assessment.alignment


def _distance(mention: Mention, alignment: Sequence[Column]) -> str:
    """Compares the term with what was written between the nearest right words on either side."""
    if mention.outcome == "tp":
        return "right"
    start, stop = mention.columns.start, mention.columns.stop
    term = _letters(said for said, _ in alignment[start:stop] if said)
    while start and alignment[start - 1][0] != alignment[start - 1][1]:
        start -= 1
    while stop < len(alignment) and alignment[stop][0] != alignment[stop][1]:
        stop += 1
    said, written = ([*filter(None, side)] for side in zip(*alignment[start:stop], strict=True))
    if not written or len(said) - len(written) >= _SKIPPED_WORDS:
        return "skipped"
    # A run of more words than this has over twice the term's letters, and so is far.
    longest = 2 * len(term)
    runs = (written[a : a + n + 1] for a in range(len(written)) for n in range(longest))
    share = min((Levenshtein.normalized_distance(term, _letters(run)) for run in runs), default=1)
    return "near" if share <= _NEAR else "middling" if share <= _MIDDLING else "far"


def _letters(words: Iterable[str]) -> str:
    """Without spaces or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", "".join(words))))
