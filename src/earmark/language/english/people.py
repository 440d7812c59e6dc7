"""Tell a person's name from other names by the words around it."""

import re
from collections.abc import Container, Sequence

from earmark.language.english.generic import is_generic, is_title

_INTRODUCTION = re.compile(
    r"\b(?:line of|over to|floor to|name is|i am|i'm|said|says|joined by"
    r"|question(?: today| will)?(?: is| be| comes?)?(?: coming)? from)$"
)
_AFFILIATION = re.compile(r"(?:from|with|of|at) [A-Z]")
_GREETING = re.compile(r"\b(?:thanks|thank you|hi|hello|hey|good (?:morning|afternoon))$")
_SKIPPED = frozenset({",", "-", "–", "—", "(", "uh", "um", "our", "the", "group"})
_FIRM = re.compile(r"&|\b(?:Bank|Capital|Securities|Research|Partners|Holdings?|Investments?)\b")


def is_addressed(words: Sequence[str], before: Sequence[str]) -> bool:
    """Whether a lone word is spoken to, as in `Thanks, Dan.`"""
    return len(words) == 1 and bool(_GREETING.search(" ".join(_without_skipped(before)).lower()))


def is_firm(name: str) -> bool:
    """Whether it has a word such as `Bank` or `Capital`."""
    return bool(_FIRM.search(name))


def is_person(
    words: Sequence[str], before: Sequence[str], after: Sequence[str], addressed: Container[str]
) -> bool:
    """`before` and `after` are the few tokens on each side of `words`."""
    if len(words) > 4 or is_firm(" ".join(words)):
        return False
    if any(
        is_generic(word) or (word.isupper() and len(word) > 1) for word in (words[0], words[-1])
    ):
        return False
    before, after = _without_skipped(before), _without_skipped(after)
    if words[0] in addressed or (before and is_title(before[-1])):
        return True
    return len(words) > 1 and bool(
        _INTRODUCTION.search(" ".join(before).lower())
        or _AFFILIATION.match(" ".join(after))
        or (after and is_title(after[0]))
    )


def _without_skipped(tokens: Sequence[str]) -> list[str]:
    return [token for token in tokens if token.lower() not in _SKIPPED]
