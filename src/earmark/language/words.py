"""Dividing text into words and possessive endings."""

import re

from earmark.language.english.names import SAINT, TITLE

POSSESSIVE = "'s"

# `don't` and `3.5` are one word each; a possessive ending and the halves of `AI-first` stand apart.
_WORD = re.compile(
    r"[^\W_]+(?:(?:['’](?!s\b)|(?<=\d)[.,](?=\d))[^\W_]+)*|(?<=\w)['’]s\b|[&%]", re.IGNORECASE
)
_BETWEEN_WORDS_OF_A_NAME = re.compile(r"\s*|[-./+@]")
_SHORTENED = re.compile(rf"([A-Z]|{TITLE}|{SAINT})\.\s+")
_EDGES = re.compile(r"\W*(?P<core>.*?)(?P<possessive>['’]s)?\W*", re.DOTALL)


def words_in(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(text))


def may_share_a_name(text: str, before: re.Match[str], after: re.Match[str]) -> bool:
    """Whether no clause or sentence ends between two neighbouring words."""
    return bool(
        _BETWEEN_WORDS_OF_A_NAME.fullmatch(text, before.end(), after.start())
        or _SHORTENED.fullmatch(text, before.start(), after.start())
    )


def is_possessive(word: str) -> bool:
    return word[0] in "'’"


def sounds_possessive(term: str) -> bool:
    """Whether the term's last sound could be taken for a possessive ending."""
    return term.casefold().endswith(("s", "z", "x", "ce", "se"))


def replaced_part(text: str, term: str) -> tuple[int, int]:
    """The range of `text` that `term` replaces: not its outer punctuation or possessive ending."""
    found = _EDGES.fullmatch(text)
    assert found
    start, stop = found.span("core")
    # Where `Macys` replaces `Macy's`, the ending belongs to the term.
    if found["possessive"] and term.endswith("s"):
        stop += 2 * (term.endswith(("'s", "’s")) or not found["core"].endswith("s"))
    return start, stop
