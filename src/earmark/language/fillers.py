"""Dropping sounds of hesitation, and mending the capitals and marks that they leave."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from earmark.language.english.function_words import ASIDES, FUNCTION_WORDS
from earmark.language.english.pauses import mark_between
from earmark.language.english.sentences import ends_sentence, is_title
from earmark.language.tokens import Token

# Only sounds that are no word of the language: `um` is one in German and Portuguese, `er` in
# German, Dutch and Danish. `Hmm` and `ah` are answers, and `mm` is a unit.
_FILLERS = {
    "en": "u+h+m*|u+m+|er|erm+|ehm+",
    "de": "[äö]+h+m*|ehm+|uhm*",
    "nl": "e?u+h+m*|ehm+",
    "fr": "h?euh+|heu",
    "pl": "y{2,}|e{3,}",
    "sv": "öh+m*|ehm+",
    "da": "øh+m*",
    **dict.fromkeys(("cs", "es", "it", "pt", "sk"), "ehm+"),
    **dict.fromkeys(("ru", "uk"), "э(-?э)+м*|эм+"),
}
_PHRASES = {("uh", "huh"), ("uh", "oh"), ("um", "hum"), ("um", "hmm")}
_PAUSE_MARKS = ",…—–"
_DASHES = ("—", "–", "-", "--")


def is_filler(word: str, code: str) -> bool:
    """Capitals mark an abbreviation, such as `ER`."""
    pattern = _FILLERS.get(code)
    return bool(pattern and not word.isupper() and re.fullmatch(f"({pattern})-*", word.lower()))


def without_fillers(tokens: Sequence[Token], code: str) -> list[Token]:
    """`tokens` are one speaker's, in the language with this code."""
    kept: list[Token] = []
    fillers: list[Token] = []
    for are_fillers, indices in groupby(range(len(tokens)), lambda i: _drops(tokens, i, code)):
        group = [tokens[index] for index in indices]
        if are_fillers:
            fillers = group
            continue
        if fillers:
            _close_gap(kept, fillers, group, code)
        kept += group
        fillers = []
    if fillers and kept:
        kept[-1] = _ended(kept[-1], fillers[-1].trail)
    return kept


def _drops(tokens: Sequence[Token], index: int, code: str) -> bool:
    token = tokens[index]
    if token.is_fixed or not is_filler(token.core, code):
        return False
    is_quoted = token.lead and token.trail.strip(_PAUSE_MARKS + ".?!;:")
    is_phrase = not token.trail and tuple(t.word for t in tokens[index : index + 2]) in _PHRASES
    return not (is_quoted or is_phrase or _is_name(tokens, index))


def _is_name(tokens: Sequence[Token], index: int) -> bool:
    """`Mr. Um`, `the port of Umm Qasr`."""
    token = tokens[index]
    if not (index and token.core.istitle()):
        return False
    following = tokens[index + 1].core if index + 1 < len(tokens) and not token.trail else ""
    goes_on = following.istitle() and following.lower() not in FUNCTION_WORDS | ASIDES
    return is_title(tokens[index - 1].text) or (goes_on and not tokens[index - 1].trail)


def _close_gap(before: list[Token], fillers: list[Token], after: list[Token], code: str) -> None:
    """Mend the last token of `before` and the first of `after`."""
    if before and len(after) > 1 and before[-1].text == after[0].text in _DASHES:
        del before[-1], after[0]
    lead = "".join(filler.lead for filler in fillers)
    opens = not before or bool(lead) or ends_sentence(before[-1].text, "The")
    closing = next((f.trail for f in fillers if _closes(f)), "")
    if before and closing:
        before[-1] = _ended(before[-1], closing)
    elif not opens and code == "en" and before[-1].core and before[-1].trail in ("", ","):
        mark = mark_between(before, after, fillers[-1].trail)
        before[-1] = replace(before[-1], trail=mark)
    follows_stop = before and before[-1].has_full_stop and ends_sentence(before[-1].text, "")
    if follows_stop or (opens and fillers[0].core[0].isupper()):
        after[0] = after[0].capitalized()
    after[0] = replace(after[0], lead=lead + after[0].lead)


def _closes(filler: Token) -> bool:
    """Whether its marks end a sentence, a clause or a quotation."""
    return bool(filler.trail.replace("...", "").strip(_PAUSE_MARKS))


def _ended(token: Token, marks: str) -> Token:
    """The token with the marks of a filler that followed it."""
    if token.has_full_stop and ends_sentence(token.text, ""):
        return replace(token, trail=token.trail + marks.lstrip(_PAUSE_MARKS + ".?!;:"))
    trail = token.trail.rstrip(_PAUSE_MARKS + ";:") if marks else token.trail
    return replace(token, trail=trail + (marks.lstrip(".") if trail.endswith(".") else marks))
