"""Dropping words, and mending the capitals and marks that they leave."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from earmark.language.english import function_words as small
from earmark.language.english.figures.values import SCALES, pair
from earmark.language.english.numbers import continues_number, is_number, is_numeric
from earmark.language.english.sentences import ends_sentence
from earmark.language.tokens import Gap, TextToken

PAUSE_MARKS = ",…—–"
_DASHES = ("—", "–", "-", "--")
_HESITATION = "..."
_CLAUSE_OPENERS = small.ANY_SUBJECT.union(
    small.JOINERS, small.SUBORDINATORS, ("which", "who", "this", "including", "please")
)
_INTRODUCERS = small.PREPOSITIONS | small.SUBORDINATORS | {"last", "next", "today", "yesterday"}
_TAKE_A_CLAUSE = frozenset("think believe thought guess hope said that which who".split())
_SET_OFF = ("you know", "i mean", "thank you", "like i said", "as i said", "as we said")
_LONGEST_INTRODUCTION, _LONGEST_LIST_ITEM = 8, 2  # In words.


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
        mark = _mark_between(before, after, dropped[-1].trail)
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


def _mark_between(before: Sequence[TextToken], after: Sequence[TextToken], filler_mark: str) -> str:
    """The mark to leave where a filler stood. Of its commas, one stays if the sentence needs it."""
    last, following = before[-1], after[0]
    left, right = last.word.rpartition("-")[2], following.word.partition("-")[0]
    if is_numeric(left) and is_numeric(right):
        if right in SCALES:
            return ""
        # `Twenty, uh, five` is 25, or a 20 that was taken back.
        is_lone = len(before) < 2 or bool(before[-2].trail) or not is_number(before[-2].word)
        may_be_year = is_lone and pair([last.word, right]) is not None
        return _HESITATION if may_be_year or continues_number(left, right) else ","
    if filler_mark in (_HESITATION, "…") and following.core.istitle() and right != "i":
        return filler_mark  # The sentence was given up, and another follows.
    if filler_mark != ",":
        return last.trail if last.word not in small.OPEN_WORDS else ""
    if not last.trail:
        return "," if last.word in small.ASIDES and _needs_comma(before, after) else ""
    if continues_number(left, right):
        return ""
    return "," if _needs_comma(before, after) else ""


def _needs_comma(before: Sequence[TextToken], after: Sequence[TextToken]) -> bool:
    last, following = before[-1], after[0]
    earlier = takewhile(lambda t: not t.trail, reversed(before[-_LONGEST_INTRODUCTION:-1]))
    phrase = [*reversed(list(earlier)), last]
    if len(phrase) == 1 and (last.word in (*small.ASIDES, "so") or last.word.endswith("ly")):
        return True
    if " ".join(token.word for token in phrase) in _SET_OFF:
        return True
    if last.word in small.OPEN_WORDS or last.word in _TAKE_A_CLAUSE:
        return False
    if last.word in small.PREPOSITIONS | small.AUXILIARIES | small.SUBORDINATORS:
        return False
    if following.word in _CLAUSE_OPENERS | small.ASIDES or last.word == following.word:
        return True
    if following.word in small.PREPOSITIONS | small.AUXILIARIES:
        return False
    if last.core[:1].isupper() and following.core[:1].isupper():
        return True
    opens = len(phrase) == len(before) or before[-len(phrase) - 1].has_full_stop
    if opens and phrase[0].word in _INTRODUCERS:
        return True
    item = after[: _LONGEST_LIST_ITEM + 1]
    goes_on = any(t.trail == "," for t in item[: len(after) - 1][:_LONGEST_LIST_ITEM])
    ends_list = any(t.word in ("and", "or") for t in item[1:])
    return goes_on or ends_list or (len(phrase) == 1 and (not opens or bool(following.trail)))
