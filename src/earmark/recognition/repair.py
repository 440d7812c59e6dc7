"""Carrying the terms found in a recording over to another tool's transcript of it."""

import logging
import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from rapidfuzz.distance import Indel, Levenshtein

from earmark.biasing.search import decision
from earmark.biasing.search.candidates import Candidate, with_endings
from earmark.biasing.search.lexicon import Entry, Lexicon
from earmark.biasing.search.matches import Match
from earmark.biasing.search.mentions import mentions, respelled
from earmark.biasing.search.spans import Span, spans
from earmark.language.text import letters
from earmark.language.words import POSSESSIVE, words_in
from earmark.scoring.anchors import anchors
from earmark.transcript import Correction, Passage
from earmark.transcript.edits import Edit

log = logging.getLogger(__name__)

_MOST_DISTANCE = 0.6  # The draft's words must share the rest of a term's letters or sounds.
_LONGEST_GAP = 30  # Words. Where two texts differ for longer, they are not of the same speech.
_DRAFT_DOUBT = 1.0  # Nats. The other tool's confidence is unknown, so some doubt is assumed.
_LEAST_SHARED = 0.3
_MOST_CONFIDENCE = 0.999
_MOST_WORD_PAIRS = 2**30  # Aligning takes a bit for each.


@dataclass(frozen=True)
class _Spoken:
    """A term that the search found in the recording."""

    span: Span
    entry: Entry
    ending: str
    start: float
    end: float
    credit: float
    """The least, in nats, by which the model prefers these words to any others."""


def repairs(draft: str, passage: Passage, lexicon: Lexicon) -> list[tuple[Edit, Correction]]:
    """The edits to `draft`, in order. `passage` has a correction for every term found in it.

    Only the words between the terms are aligned, so a second pass finds the same places.
    """
    text = " ".join(word.text for word in passage.words)
    words = words_in(text)
    terms = list(_spoken(text, words, passage, lexicon))
    inside = {at for term in terms for at in range(term.span.start, term.span.stop)}
    ours = [word for word in words if word.start() not in inside]
    theirs = words_in(draft)
    shared = _shared(ours, theirs)
    if len(shared) < _LEAST_SHARED * min(len(ours), len(theirs)):
        log.warning("The transcript has few words in common with the recording.")
    places = [ours[index].start() for index, _ in shared]
    bounds = [-1, *(index for _, index in shared), len(theirs)]
    gaps: dict[int, list[_Spoken]] = {}
    for term in terms:
        gaps.setdefault(bisect_left(places, term.span.start), []).append(term)
    found: list[tuple[Edit, Correction]] = []
    for gap, expected in gaps.items():
        within = range(bounds[gap] + 1, bounds[gap + 1])
        if len(within) <= _LONGEST_GAP:
            runs = list(spans(draft, lexicon, theirs, within))
            found += _placed(draft, runs, expected, lexicon)
    return sorted(found, key=lambda repair: repair[0].start)


def _spoken(
    text: str, found: list[re.Match[str]], passage: Passage, lexicon: Lexicon
) -> Iterator[_Spoken]:
    starts = [0, *accumulate(len(word.text) + 1 for word in passage.words)]
    times = [word.end for word in passage.words]
    places = [word.start() for word in found]
    done = 0
    for fix in passage.corrections:
        first, last = (
            bisect_left(times, fix.start),
            min(bisect_left(times, fix.end), len(times) - 1),
        )
        first += first < last and times[first] == fix.start
        within = range(*(bisect_left(places, at) for at in (starts[first], starts[last + 1])))
        runs = spans(text, lexicon, found, within)
        for mention in mentions(text, runs, lexicon):
            span, [entry] = mention.span, mention.entries
            if entry.term.text == fix.term and span.start >= done:
                possessive = re.match(rf"{POSSESSIVE}\b", text[span.stop : span.stop + 3])
                ending = POSSESSIVE if possessive else mention.ending
                sure = math.prod(word.confidence or 0 for word in passage.words[first : last + 1])
                sure = min(max(sure, 0.5), _MOST_CONFIDENCE)
                yield _Spoken(span, entry, ending, fix.start, fix.end, math.log(sure / (1 - sure)))
                done = span.stop
                break


def _shared(
    ours: Sequence[re.Match[str]], theirs: Sequence[re.Match[str]]
) -> list[tuple[int, int]]:
    """The indexes of each word that both texts have in the same order."""
    left, right = ([letters(word[0]) for word in words] for words in (ours, theirs))
    cuts = [(0, 0), *anchors(left, right), (len(left), len(right))]
    return [
        (a + block.a + step, b + block.b + step)
        for (a, b), (a_stop, b_stop) in pairwise(cuts)
        if (a_stop - a) * (b_stop - b) <= _MOST_WORD_PAIRS
        for block in Indel.editops(left[a:a_stop], right[b:b_stop]).as_matching_blocks()
        for step in range(block.size)
    ]


def _placed(
    draft: str, runs: Sequence[Span], expected: Sequence[_Spoken], lexicon: Lexicon
) -> Iterator[tuple[Edit, Correction]]:
    """Each term takes the run of words that is most like it, if the decision would allow that."""
    written = mentions(draft, runs, lexicon)
    options = []
    for terms, candidate in _options(runs, expected):
        capital = any(word[0].isupper() for word in candidate.span.words)
        found = decision.features(candidate, decision.Context(lexicon.size, _DRAFT_DOUBT, capital))
        spellings = candidate.span.form.letters, candidate.nearest.letters
        distances = found.sound_distance, Levenshtein.normalized_distance(*spellings)
        if candidate in written:
            options.append((0.0, terms, candidate))
        elif (
            min(distances) <= _MOST_DISTANCE
            and decision.bonus(decision.TDT_ONLY, found) + min(term.credit for term in terms) > 0
            and candidate.may_replace(written)
        ):
            options.append((sum(distances), terms, candidate))
    taken: list[tuple[Sequence[_Spoken], Span]] = []
    for _, terms, candidate in sorted(options, key=lambda option: option[0]):
        if all(_in_order(terms, candidate.span, *other) for other in taken):
            taken.append((terms, candidate.span))
            if candidate in written:
                edits = [respelled(draft, candidate, lexicon, belief=1.0)]
            else:
                edits = list(Match.of(draft, candidate, terms[-1].ending, None).edits)
            for term, edit in zip(terms, edits, strict=True):
                if edit and edit.text != (replaced := draft[edit.start : edit.stop]):
                    yield edit, Correction(edit.term, replaced, term.start, term.end)


def _options(
    runs: Sequence[Span], expected: Sequence[_Spoken]
) -> Iterator[tuple[Sequence[_Spoken], Candidate]]:
    for span in runs:
        for term in expected:
            for candidate in with_endings(span, term.entry):
                if term.ending or not candidate.ending:
                    yield [term], candidate
        if len(span.words) == 1 and len(span.words[0]) > 2:
            for one, other in pairwise(expected):
                if one.span.stop + 1 == other.span.start:
                    yield [one, other], Candidate(span, (one.entry, other.entry))


def _in_order(
    terms: Sequence[_Spoken], span: Span, others: Sequence[_Spoken], theirs: Span
) -> bool:
    if terms[-1].span.start < others[0].span.start:
        return span.stop <= theirs.start
    return others[-1].span.start < terms[0].span.start and theirs.stop <= span.start
