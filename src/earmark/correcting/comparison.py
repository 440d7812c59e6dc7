"""A draft aligned word by word with its edited copy."""

import re
from collections.abc import Iterable, Sequence

from earmark.correcting.pairing import Pair, pairs, sounds
from earmark.correcting.wording import Wording
from earmark.language import phones
from earmark.language.english.generic import is_generic
from earmark.language.english.language import ENGLISH
from earmark.language.english.names import QUANTITY
from earmark.language.protocol import EVERYDAY_ZIPF, Language
from earmark.language.text import letters

# `insulin` and `morphine` are below it, and `revenue` and `quarter` above.
_JARGON_ZIPF = 4.0
_FIGURE = re.compile(r"[\d.,]+[^\W\dA-Z]{0,4}|[IVX]+|[&%]")


class AlignedTexts:
    """The two texts and their `pairs`. `later` names the boundary before the pair of that index."""

    def __init__(self, draft: str, edited: str, language: Language, listed: Iterable[str]) -> None:
        """`listed` are terms that a list may have written into the draft."""
        self.language = language
        self.draft, self.edited = Wording(draft, language), Wording(edited, language)
        self.pairs = pairs(self.draft, self.edited)
        self._listed = {
            letters(part)
            for term in listed
            for part in (term, *term.split())
            if part == term or language.zipf(part) < EVERYDAY_ZIPF
        }

    def words(self, pair: Pair) -> tuple[list[str], list[str]]:
        return self.draft.texts(pair.old), self.edited.texts(pair.new)

    def is_respelt(self, pair: Pair) -> bool:
        """Whether more has changed than capitals, accents, spaces and marks."""
        old, new = self.words(pair)
        return "".join(map(letters, old)) != "".join(map(letters, new))

    def is_name(self, pair: Pair) -> bool:
        return any(map(self.edited.is_name, pair.new))

    def swaps_jargon(self, pair: Pair) -> bool:
        """Whether one uncommon word took another's place, and at least one of the two is rare."""
        old, new = self.words(pair)
        if not (len(old) == len(new) == 1 and (old[0] + new[0]).isalpha()):
            return False
        rarer, commoner = sorted((self.zipf(old), self.zipf(new)))
        return rarer < EVERYDAY_ZIPF and commoner < _JARGON_ZIPF

    def distance(self, pair: Pair) -> float:
        """The edit distance between the two sides' phones."""
        return phones.distance(sounds(self.draft, pair.old), sounds(self.edited, pair.new))

    def joined(self, span: range) -> Pair:
        """One pair that covers the pairs with these indexes."""
        first, last = self.pairs[span[0]], self.pairs[span[-1]]
        return Pair(
            range(first.old.start, last.old.stop),
            range(first.new.start, last.new.stop),
            min(self.pairs[index].likeness for index in span),
        )

    def touches(self, later: int) -> bool:
        """Whether the two pairs follow one another in both texts."""
        return 0 < later < len(self.pairs) and self.pairs[later - 1].precedes(self.pairs[later])

    def gap(self, later: int) -> str | None:
        """What the edited text has between the two pairs, if they touch."""
        return self.edited.gap(self.pairs[later].new.start) if self.touches(later) else None

    def framing(self, index: int) -> int:
        """How many of a pair's two neighbours adjoin it in both texts: 0, 1 or 2."""
        old, new, _ = self.pairs[index]
        opens = old.start == new.start == 0
        closes = (old.stop, new.stop) == (len(self.draft.words), len(self.edited.words))
        return (opens or self.touches(index)) + (closes or self.touches(index + 1))

    def is_listed(self, text: str) -> bool:
        return letters(text) in self._listed

    def zipf(self, words: Sequence[str]) -> float:
        """The Zipf frequency of the rarest word."""
        return min(map(self.language.zipf, words))

    def is_figure(self, word: str) -> bool:
        is_period = any(map(str.isdigit, word)) and is_generic(word)  # Q3, FY22
        is_number = self.language.is_number(word) or _FIGURE.fullmatch(word)
        return bool(is_period or is_number or QUANTITY.fullmatch(word))

    def is_no_word(self, word: str) -> bool:
        """Whether no word list has it at all. Even the rarest counted words may be real drugs."""
        languages = (self.language, ENGLISH)
        return word.isalpha() and not any(it.zipf(word) or it.is_word(word) for it in languages)
