"""The words of a text while it is being rewritten."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

_OPENING, _CLOSING = "\"'“‘„«([¿¡", "\"'”’»)].,;:?!…—–"
_SENTENCE_END = re.compile(r"[?!]|(?<!\.)\.(?!\.)")
REACH = 12  # How many words on each side may decide how a word is written.
Gap = Literal["hesitation", "fragment"]


@dataclass(frozen=True, slots=True)
class TextToken:
    """A word and its punctuation, which stands for the original words from `first` to `stop`."""

    lead: str
    core: str
    trail: str
    first: int
    stop: int
    is_fixed: bool = False
    """Its core must stay as it is."""
    follows_pause: bool = False
    follows_gap: Gap | None = None
    """What was dropped from just before it, which shows that the speaker broke off there."""

    @classmethod
    def of(cls, text: str, index: int = 0) -> "TextToken":
        rest = text.lstrip(_OPENING)
        core = rest.rstrip(_CLOSING)
        return cls(text[: len(text) - len(rest)], core, rest[len(core) :], index, index + 1)

    @property
    def text(self) -> str:
        return self.lead + self.core + self.trail

    @property
    def word(self) -> str:
        return self.core.lower().replace("’", "'")

    @property
    def has_full_stop(self) -> bool:
        return bool(_SENTENCE_END.search(self.trail))

    def capitalized(self) -> "TextToken":
        """With a capital first letter, unless it has capitals of its own, as `iPhone` has."""
        first_part = re.split("[-'’]", self.core)[0]
        if self.is_fixed or not first_part.islower():
            return self
        return replace(self, core=self.core[0].upper() + self.core[1:])


def opens_sentence(tokens: Sequence[TextToken], index: int) -> bool:
    """Whether the token starts a turn, a sentence, a quotation or a bracket."""
    return index == 0 or tokens[index - 1].has_full_stop or bool(tokens[index].lead)


def sentence_around(tokens: Sequence[TextToken], first: int, stop: int) -> range:
    """The indexes of the sentence that holds these tokens, within `REACH` of them."""
    start, end = first, stop
    while start > max(0, first - REACH) and not tokens[start - 1].has_full_stop:
        start -= 1
    while end < min(len(tokens), stop + REACH) and not tokens[end - 1].has_full_stop:
        end += 1
    return range(start, end)


def word_before(tokens: Sequence[TextToken], index: int, distance: int = 1) -> str:
    """An earlier word, or nothing if a mark lies between."""
    at = index - distance
    return tokens[at].word if at >= 0 and _unbroken(tokens, at, index) else ""


def word_after(tokens: Sequence[TextToken], index: int, distance: int = 1) -> str:
    """A later word, or nothing if a mark lies between."""
    at = index + distance
    return tokens[at].word if at < len(tokens) and _unbroken(tokens, index, at) else ""


def _unbroken(tokens: Sequence[TextToken], first: int, last: int) -> bool:
    return not any(tokens[at].trail or tokens[at + 1].lead for at in range(first, last))
