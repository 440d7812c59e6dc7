"""Dropping words, and mending the capitals and marks that they leave."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import groupby

from earmark.language.english.pauses import mark_between
from earmark.language.english.sentences import ends_sentence
from earmark.language.tokens import Gap, TextToken

PAUSE_MARKS = ",…—–"
_DASHES = ("—", "–", "-", "--")


def without(
    tokens: Sequence[TextToken], places: Container[int], code: str, gap: Gap = "hesitation"
) -> list[TextToken]:
    """The tokens that are not at these places, in the language with this code."""
    kept: list[TextToken] = []
    dropped: list[TextToken] = []
    for drops, indices in groupby(range(len(tokens)), places.__contains__):
        group = [tokens[index] for index in indices]
        if drops:
            dropped = group
            continue
        if dropped:
            _close_gap(kept, dropped, group, code)
            group[0] = replace(group[0], follows_gap=gap)
        kept += group
        dropped = []
    if dropped and kept:
        kept[-1] = _ended(kept[-1], dropped[-1].trail)
    return kept


def _close_gap(
    before: list[TextToken], dropped: list[TextToken], after: list[TextToken], code: str
) -> None:
    """Repair the punctuation and capitals on both sides of words that were dropped."""
    if before and len(after) > 1 and before[-1].text == after[0].text in _DASHES:
        del before[-1], after[0]
    lead = "".join(token.lead for token in dropped)
    opens = not before or bool(lead) or ends_sentence(before[-1].text, "The")
    closing = next((t.trail for t in dropped if _closes(t)), "")
    if before and closing:
        before[-1] = _ended(before[-1], closing)
    elif not opens and code == "en" and before[-1].core and before[-1].trail in ("", ","):
        mark = mark_between(before, after, dropped[-1].trail)
        before[-1] = replace(before[-1], trail=mark)
    follows_stop = before and before[-1].has_full_stop and ends_sentence(before[-1].text, "")
    if follows_stop or (opens and dropped[0].core[0].isupper()):
        after[0] = after[0].capitalized()
    after[0] = replace(after[0], lead=lead + after[0].lead)


def _closes(token: TextToken) -> bool:
    """Whether its marks end a sentence, a clause or a quotation."""
    return bool(token.trail.replace("...", "").strip(PAUSE_MARKS))


def _ended(token: TextToken, marks: str) -> TextToken:
    """The token with the marks of a dropped word that followed it."""
    if token.has_full_stop and ends_sentence(token.text, ""):
        return replace(token, trail=token.trail + marks.lstrip(PAUSE_MARKS + ".?!;:"))
    trail = token.trail.rstrip(PAUSE_MARKS + ";:") if marks else token.trail
    return replace(token, trail=trail + (marks.lstrip(".") if trail.endswith(".") else marks))
