"""Terms that look or sound enough like some words to be worth rescoring in their place."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import product

from rapidfuzz.distance import Levenshtein

from earmark.biasing.search.lexicon import Entry, Form, Lexicon
from earmark.biasing.search.spans import Span
from earmark.language.phones import distance
from earmark.language.protocol import EVERYDAY_ZIPF

# On the development sets, almost every spoken term is at least this like the words decoded for it.
_LIKENESS_IF_SURE, _LIKENESS_IF_DOUBTED = 0.65, 0.39
_COMMON_ZIPF = 4.5
_MOST_CANDIDATES = 4
_LEAST_HALF_LIKENESS = 0.5
_SHORTEST_HALF = 2
_SHORTEST_JOINED = 6
_MOST_PAIRS = 3


@dataclass(frozen=True)
class Candidate:
    span: Span
    entries: tuple[Entry, ...]
    """One, or two that were decoded as a single word."""
    ending: str = ""
    """The inflectional ending that follows the term, if any."""

    @cached_property
    def forms(self) -> list[Form]:
        forms = [sum(each[1:], each[0]) for each in product(*(e.forms for e in self.entries))]
        if not self.ending:
            return forms
        return [form.inflected(self.ending, self.span.language) for form in forms]

    @cached_property
    def nearest(self) -> Form:
        """The way of saying it that is most like the decoded words."""
        decoded = self.span.form
        if len(self.forms) == 1:
            return self.forms[0]
        return min(
            self.forms,
            key=lambda form: (
                distance(decoded.phones, form.phones),
                Levenshtein.distance(decoded.letters, form.letters),
            ),
        )

    @property
    def weight(self) -> float:
        return min(entry.term.weight for entry in self.entries)

    def as_placed(self) -> str:
        """The first term. One in lower case opens a sentence with a capital; `iPhone` does not."""
        span, written = self.span, self.entries[0].written
        if span.opens_sentence and span.words[0][0].isupper() and written.split()[0].islower():
            return written[0].upper() + written[1:]
        return written

    def includes(self, other: "Candidate") -> bool:
        """Whether this is a longer term around the other, as `Acme Labs` is around `Acme`."""
        mine, theirs = self.entries[0].forms[0], other.entries[0].forms[0]
        return (
            len(other.entries) == len(self.entries) == 1
            and self.span.covers(other.span)
            and len(mine.words) > len(theirs.words)
            and theirs.letters in mine.letters
        )

    def may_replace(self, mentions: Iterable["Candidate"]) -> bool:
        """Words that already spell a term are left alone, unless a longer term takes them in."""
        spelled = self.span.form.letters
        ending = self.span.language.ending(spelled)
        if len(self.entries) == 1 and any(
            spelled in (form.letters, form.letters + ending) for form in self.entries[0].forms
        ):
            return False
        return all(self.includes(each) for each in mentions if each.span.overlaps(self.span))


def candidates(
    spans: Sequence[Span], doubts: Sequence[float], lexicon: Lexicon
) -> Iterator[Candidate]:
    """`doubts` holds, in nats, how unsure the model was of each span."""
    least = [_least_likeness(span, doubt) for span, doubt in zip(spans, doubts, strict=True)]
    alike = lexicon.nearest([span.form for span in spans], least, _MOST_CANDIDATES)
    for span, entries in zip(spans, alike, strict=True):
        for entry in entries:
            yield from with_endings(span, entry)
        word = span.form.letters
        may_be_two = len(span.words) == 1 and len(word) >= _SHORTEST_JOINED
        if may_be_two and span.language.zipf(word) < EVERYDAY_ZIPF:
            yield from _pairs(span, lexicon)


def _least_likeness(span: Span, doubt: float) -> float:
    """Higher where the model was sure: there an unlike term would fail the costly rescoring."""
    doubted = min(doubt / len(span.words), 1)
    if min(map(span.language.zipf, span.words)) > _COMMON_ZIPF:
        doubted /= 3
    return _LIKENESS_IF_SURE + doubted * (_LIKENESS_IF_DOUBTED - _LIKENESS_IF_SURE)


def with_endings(span: Span, entry: Entry) -> Iterator[Candidate]:
    if span.may_hold(entry.written):
        yield Candidate(span, (entry,))
    ending = span.language.ending(span.form.letters)
    if ending and not (span.possessive or entry.written.endswith(ending)):
        yield Candidate(span, (entry,), ending)


def _pairs(span: Span, lexicon: Lexicon) -> Iterator[Candidate]:
    """A first name and a surname, listed apart, are often written as one unknown word."""
    word = span.form.letters
    cuts = range(_SHORTEST_HALF, len(word) - _SHORTEST_HALF + 1)
    halves = [half for cut in cuts for half in (word[:cut], word[cut:])]
    forms = [Form((half,), span.language.phones(half)) for half in halves]
    best = list(lexicon.nearest(forms, [_LEAST_HALF_LIKENESS] * len(forms), most=1))
    pairs: dict[tuple[Entry, ...], float] = {}
    for left, right in zip(best[::2], best[1::2], strict=True):
        if left and right:
            entries = *left, *right
            pairs[entries] = max(sum([*left.values(), *right.values()]), pairs.get(entries, 0))
    for entries in nlargest(_MOST_PAIRS, pairs, key=pairs.__getitem__):
        yield Candidate(span, entries)
