"""Check a clip's text against the aligner's greedy hypothesis, and list the doubts for review."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from earmark.lab.building.cutting import Span, within
from earmark.lab.building.timing import TimedWord
from earmark.lab.dataset.workspace.mentions import find_mentions
from earmark.lab.dataset.workspace.records import BuiltClip, HypothesisWord
from earmark.language.english.transcripts import HESITATIONS
from earmark.language.text import letters
from earmark.transcript import Word

_LEAST_FIT = 0.8
_LONGEST_MISMATCH = 3  # Words. Transcripts edited for reading drop this many in a false start.


class Reference(NamedTuple):
    words: Sequence[TimedWord]
    """Without the unspoken passages."""
    inaudible: Sequence[float]
    """The times of tags such as `<inaudible>`."""
    unspoken: Sequence[float]
    """The times at which unspoken passages were removed."""


def checked_clip(
    window: Span, reference: Reference, hypothesis: Sequence[Word], terms: Sequence[str]
) -> BuiltClip:
    start, end = window
    words, hypothesis = within(window, reference.words), within(window, hypothesis)
    spoken = [letters(part) for word in words for part in word.said.split()]
    decoded = [letters(word.text) for word in hypothesis]
    # Compare letters, not words, so that a misspelled name costs little.
    fit = round(Levenshtein.normalized_similarity(_joined(spoken), _joined(decoded)), 3)
    doubts = list(dict.fromkeys(_mismatches(words, hypothesis, terms, fit)))
    if inaudible := any(start <= time <= end for time in reference.inaudible):
        doubts.append("The transcript marks speech here as inaudible.")
    if any(start <= time <= end for time in reference.unspoken):
        doubts.append("The transcript has a passage here that was not heard, and is left out.")
    wrong = {edit.src_pos for edit in Levenshtein.editops(decoded, spoken) if edit.tag != "insert"}
    marked = [
        HypothesisWord(word.text, round(max(word.start - start, 0), 2), index in wrong)
        for index, word in enumerate(hypothesis)
    ]
    text = " ".join(word.text for word in words)
    return BuiltClip(start, end, text, fit, doubts, inaudible, marked)


def _mismatches(
    words: Sequence[TimedWord], hypothesis: Sequence[Word], terms: Sequence[str], fit: float
) -> Iterator[str]:
    if fit < _LEAST_FIT:
        yield f"Only {fit:.0%} of the letters agree with what was heard."
    decoded = [word for word in hypothesis if letters(word.text) not in HESITATIONS]
    aligned = [word for word in words if word.status == "aligned"]
    for is_in_text, extra in groupby(decoded, lambda word: _overlaps(word, aligned)):
        if not is_in_text and len(run := [word.text for word in extra]) > _LONGEST_MISMATCH:
            yield f"Heard, but not in the text: “{' '.join(run)}”."
    for is_aligned, missing in groupby(words, lambda word: word.status == "aligned"):
        if not is_aligned and len(run := [word.text for word in missing]) > _LONGEST_MISMATCH:
            yield f"In the text, but not heard: “{' '.join(run)}”."
    for term, place in find_mentions([word.text for word in words], terms):
        if all(words[index].status == "deleted" for index in place):
            yield f"“{term}” may not be said."


def _joined(words: Sequence[str]) -> str:
    return "".join(word for word in words if word not in HESITATIONS)


def _overlaps(word: Word, others: Sequence[TimedWord]) -> bool:
    return any(min(other.end, word.end) - max(other.start, word.start) > 0.01 for other in others)
