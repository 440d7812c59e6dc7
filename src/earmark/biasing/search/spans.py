"""The runs of words in a text that a term could replace."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from earmark.biasing.search.forms import Form
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.numbers import cuts_a_number, numbers_in
from earmark.language.protocol import EVERYDAY_ZIPF, Language
from earmark.language.text import letters
from earmark.language.words import is_possessive, may_share_a_name, sounds_possessive

_CONTEXT = 20  # Characters: enough for a neighbouring word.


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    stop: int
    """Indexes of characters."""
    place: range
    """Indexes of words."""
    words: tuple[str, ...]
    form: Form
    opens_sentence: bool
    cuts_a_number: bool
    language: Language

    @property
    def possessive(self) -> bool:
        return is_possessive(self.words[-1])

    @property
    def zipf(self) -> float:
        """How common its rarest word is."""
        return min(map(self.language.zipf, self.words))

    @property
    def is_rare(self) -> bool:
        return self.zipf < EVERYDAY_ZIPF

    def may_hold(self, term: str) -> bool:
        """A possessive ending is kept, unless it could be the last sound of the term."""
        return not self.possessive or sounds_possessive(term)

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.stop and other.start < self.stop

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.stop <= self.stop


def spans(text: str, lexicon: Lexicon, found: list[re.Match[str]], within: range) -> Iterator[Span]:
    """Every run of words, up to the lexicon's longest, that no clause or sentence ends within.

    `found` is `words_in(text)`, and `within` the indexes of those to take.
    """
    for first in within:
        if is_possessive(found[first][0]):
            continue
        for last in range(first, min(first + lexicon.longest_span, within.stop)):
            if last > first and not may_share_a_name(text, found[last - 1], found[last]):
                break
            yield _span(text, found, first, last + 1, lexicon.language)


def _span(text: str, found: list[re.Match[str]], first: int, stop: int, language: Language) -> Span:
    words = tuple(match[0] for match in found[first:stop])
    start, end = found[first].start(), found[stop - 1].end()
    numbers = numbers_in(words, language)
    form = Form(tuple(map(letters, words)), "".join(map(language.phones, words)), numbers)
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    cuts = bool(numbers.value) and cuts_a_number(before, words, after, language)
    opens = first == 0 or (
        not may_share_a_name(text, found[first - 1], found[first])
        and bool(re.search("[.?!]", text[found[first - 1].end() : found[first].start()]))
    )
    return Span(start, end, range(first, stop), words, form, opens, cuts, language)
