"""The mark that belongs where a filler stood."""

from collections.abc import Sequence
from itertools import takewhile

from earmark.language.english import function_words as small
from earmark.language.english.figures.values import SCALES, pair
from earmark.language.english.numbers import continues_number, is_number, is_numeric
from earmark.language.tokens import TextToken

_HESITATION = "..."
_CLAUSE_OPENERS = (
    small.SUBJECTS | small.CONTRACTIONS | small.COORDINATORS | small.SUBORDINATORS
) | {"which", "who", "so", "it", "you", "there", "this", "including", "please"}
_INTRODUCERS = small.PREPOSITIONS | small.SUBORDINATORS | {"last", "next", "today", "yesterday"}
_TAKE_A_CLAUSE = frozenset("think believe thought guess hope said that which who".split())
_SET_OFF = ("you know", "i mean", "thank you", "like i said", "as i said", "as we said")
_LONGEST_INTRODUCTION, _LONGEST_LIST_ITEM = 8, 2  # In words.


def mark_between(before: Sequence[TextToken], after: Sequence[TextToken], filler_mark: str) -> str:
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
