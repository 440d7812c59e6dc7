"""Terms that look or sound enough like some words to be worth rescoring in their place."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import permutations, product

from earmark.biasing.search.forms import Form
from earmark.biasing.search.lexicon import Lexicon, LexiconEntry
from earmark.biasing.search.phone_scores import PhoneScores
from earmark.biasing.search.spans import Span
from earmark.language.protocol import EVERYDAY_ZIPF, Inflection
from earmark.language.words import words_in

# On the development sets, almost every spoken term is at least this like the words decoded for it.
_LIKENESS_IF_SURE, _LIKENESS_IF_DOUBTED = 0.65, 0.39
_COMMON_ZIPF = 4.5
_MOST_CANDIDATES = 4
_LEAST_HALF_LIKENESS = 0.5
_SHORTEST_HALF = 2
_SHORTEST_JOINED = 6
_MOST_PAIRS = 3
_MOST_STEPS_APART = 3  # Of 40 ms, between two names that ran together.


@dataclass(frozen=True)
class Candidate:
    """A listed term that may have been said in place of a span of decoded words."""

    span: Span
    entries: tuple[LexiconEntry, ...]
    """One entry, or two that the model ran together."""
    form: Form
    """One pronunciation of the term. Each pronunciation is a candidate of its own."""
    inflection: Inflection | None = None

    @property
    def weight(self) -> float:
        return min(entry.term.weight for entry in self.entries)

    @property
    def is_mention(self) -> bool:
        """Whether the decoded words already spell the term."""
        return len(self.entries) == 1 and self.form.letters == self.span.form.letters

    def as_placed(self) -> str:
        """The first term as it would be written here, with the span's ending and case.

        A lower-case term takes a capital at the start of a sentence; `iPhone` does not.
        """
        span, written = self.span, self.entries[0].written
        # If the whole list is upper case, its case says nothing, so keep the model's acronym.
        is_acronym = any(len(word) > 1 and word.isupper() for word in span.words)
        if is_acronym and written.isalpha() and written.upper() == self.entries[0].term.text:
            written = written.upper()
        if self.inflection:
            written = self.inflection.of(written)
        if span.opens_sentence and span.words[0][0].isupper() and written.split()[0].islower():
            return written[0].upper() + written[1:]
        return written

    def includes(self, other: "Candidate") -> bool:
        """Whether this is a longer term around the other, as `Acme Labs` is around `Acme`."""
        mine, theirs = self.entries[0].forms[0], other.entries[0].forms[0]
        return (
            len(other.entries) == len(self.entries) == 1
            and self.span.covers(other.span)
            and (
                len(mine.words) > len(theirs.words) or len(self.span.words) > len(other.span.words)
            )
            and theirs.letters != mine.letters
            and theirs.letters in mine.letters
        )

    def meets(self, other: "Candidate") -> bool:
        """Whether this is the same term, over some of the same words."""
        return self.entries == other.entries and self.span.overlaps(other.span)

    def moves(self, other: "Candidate") -> bool:
        """Whether this is the same term, said in the same way, over a span that partly differs."""
        is_alike = self.meets(other) and self.form == other.form
        return is_alike and self.span != other.span

    def spares(self, placed: Iterable["Candidate"]) -> bool:
        """Whether this overlaps none of the terms already placed, or only ones that it includes."""
        return all(self.includes(each) for each in placed if each.span.overlaps(self.span))

    def keeps_numbers(self) -> bool:
        """Whether writing the term would leave every number that was said as it is."""
        decoded = self.span.form
        if self.span.cuts_a_number:
            return False
        return decoded.numbers.agree(decoded.phones, self.form.numbers, self.form.phones)


def spelt_alike(
    spans: Sequence[Span], doubts: Sequence[float], lexicon: Lexicon
) -> Iterator[Candidate]:
    """`doubts` holds, in nats, how unsure the model was of each span."""
    least = [_least_likeness(span, doubt) for span, doubt in zip(spans, doubts, strict=True)]
    alike = lexicon.nearest([span.form for span in spans], least, _MOST_CANDIDATES)
    for span, found in zip(spans, alike, strict=True):
        for entry, form, _ in found:
            yield from placings(span, entry, form)
        word = span.form.letters
        may_be_two = len(span.words) == 1 and len(word) >= _SHORTEST_JOINED
        if may_be_two and span.language.zipf(word) < EVERYDAY_ZIPF:
            yield from filter(Candidate.keeps_numbers, _pairs(span, lexicon))


def spotted(spans: Sequence[Span], scores: PhoneScores, lexicon: Lexicon) -> Iterator[Candidate]:
    """Terms that are heard among the phones, however unlike the decoded words they are spelt.

    A detection may take in only a little of its first or last word, so it is tried without each.
    """
    at = {span.place: span for span in spans}
    rows = lexicon.pronunciations([span.form.phones for span in spans if len(span.words) <= 2])
    found, order = list(scores.spotted(list(rows.values()))), list(rows)
    terms = [(each, lexicon.form(order[each.pronunciation])) for each in found]
    for each, (entry, form) in terms:
        for late, early in product((0, 1), (0, 1)):
            if span := at.get(range(each.words.start + late, each.words.stop - early)):
                yield from placings(span, entry, form)
    for (one, (first, head)), (other, (second, tail)) in permutations(terms, 2):
        if (
            one.words[-1] == other.words[0]
            and abs(other.steps.start - one.steps.stop) <= _MOST_STEPS_APART
            and first is not second
            and (span := at.get(range(one.words.start, other.words.stop)))
            and (pair := Candidate(span, (first, second), head + tail)).keeps_numbers()
            and len(span.form.letters) >= 2 * _SHORTEST_HALF
            and not span.possessive
            # Words that spell both terms are judged one by one, as `will target` must be.
            and span.form.words != pair.form.words
        ):
            yield pair


def placings(span: Span, entry: LexiconEntry, form: Form) -> Iterator[Candidate]:
    """The term as listed and with the span's ending, unless that would alter what was said."""
    language, decoded = span.language, span.words
    listed = [word[0] for word in words_in(entry.written)] or [entry.written]
    found = []
    # Each word of a name may be inflected, as in `Ольгу Петрову`.
    inflected = list(map(language.is_inflected, reversed(decoded), reversed(listed)))
    if span.may_hold(entry.written) and not any(inflected):
        found.append(Candidate(span, (entry,), form))
    if not (span.possessive or any(inflected[1:])) and entry.written.endswith(listed[-1]):
        change = language.inflection(listed[-1], decoded[-1])
        if change and (not change.cut or form == entry.forms[0]):
            changed = Candidate(span, (entry,), form.inflected(change, language), change)
            if change.of(listed[-1]).lower() == decoded[-1].lower() or not any(inflected):
                found.append(changed)
    return (each for each in found if len(decoded) <= form.longest_span and each.keeps_numbers())


def _least_likeness(span: Span, doubt: float) -> float:
    """The similarity that a term needs to be rescored: lower where the model was unsure."""
    doubted = min(doubt / len(span.words), 1)
    if span.zipf > _COMMON_ZIPF:
        doubted /= 3
    return _LIKENESS_IF_SURE + doubted * (_LIKENESS_IF_DOUBTED - _LIKENESS_IF_SURE)


def _pairs(span: Span, lexicon: Lexicon) -> Iterator[Candidate]:
    """Two terms for one unknown word, as when a first name and a surname were run together."""
    word = span.form.letters
    cuts = range(_SHORTEST_HALF, len(word) - _SHORTEST_HALF + 1)
    halves = [half for cut in cuts for half in (word[:cut], word[cut:])]
    forms = [Form((half,), span.language.phones(half)) for half in halves]
    best = list(lexicon.nearest(forms, [_LEAST_HALF_LIKENESS] * len(forms), most=1))
    pairs: dict[Candidate, float] = {}
    for left, right in zip(best[::2], best[1::2], strict=True):
        if left and right:
            (first, head, share), (second, tail, other) = left[0], right[0]
            pair = Candidate(span, (first, second), head + tail)
            pairs[pair] = max(share + other, pairs.get(pair, 0))
    return iter(nlargest(_MOST_PAIRS, pairs, key=pairs.__getitem__))
