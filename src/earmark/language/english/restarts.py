"""Dropping a start that the speaker gave up and worded anew: `we've been, we've had talks`.

The first attempt goes only if it is unfinished, and the second has all that it said but its
smallest words. So a name, number or negation is never lost, and a correction of one stays.
"""

from collections.abc import Sequence

from earmark.language.english import function_words as small
from earmark.language.english.numbers import is_numeric
from earmark.language.english.stutters import BREAKS, may_stand_alone, resumed
from earmark.language.tokens import TextToken, word_before

_LONGEST_ATTEMPT = 5
_WORDS_ADDED = 2  # By the second attempt: `we were able to, we were only able to`.
_BE_AND_HAVE = small.BE | {"have", "has", "had"}
_CLAUSE_STARTS = small.ANY_SUBJECT | {"this", "that"}
_SMALLEST = small.DETERMINERS.union(_CLAUSE_STARTS, _BE_AND_HAVE, "of to in on at for and".split())
_REMARKS = frozenset(
    "think believe guess suppose hope feel know mean say sure afraid seems".split()
)


def without_restarts(tokens: Sequence[TextToken]) -> list[TextToken]:
    kept: list[TextToken] = []
    for at, token in enumerate(tokens):
        ahead = tokens[at : at + _LONGEST_ATTEMPT + _WORDS_ADDED]
        while (start := _attempt(kept, ahead)) is not None:
            token = resumed(kept, start, token)
            del kept[start:]
        kept.append(token)
    return kept


def _attempt(kept: Sequence[TextToken], ahead: Sequence[TextToken]) -> int | None:
    """Where the attempt starts that `ahead` replaces, if there is one."""
    if not kept or kept[-1].trail not in BREAKS or not _may_resume(ahead):
        return None
    found = None
    for start in range(len(kept) - 1, max(0, len(kept) - _LONGEST_ATTEMPT) - 1, -1):
        if not kept[start].core or kept[start].is_fixed or is_numeric(kept[start].word):
            break
        if _is_restart(kept, start, ahead) and _loses_nothing(kept[start:], ahead):
            found = start
        if not word_before(kept, start):
            break
    return None if found is None or may_stand_alone(kept, ahead[0]) else found


def _may_resume(ahead: Sequence[TextToken]) -> bool:
    """Whether these words may go on with the sentence, unlike those of `we, I think, are ready`."""
    if len(ahead) < 2 or not ahead[0].core or ahead[0].lead or ahead[0].trail:
        return False
    if ahead[1].word in small.COORDINATORS:  # `he, she and I`
        return False
    is_remark = ahead[1].trail == "," or any(token.word in _REMARKS for token in ahead[1:4])
    return not (ahead[0].word in _CLAUSE_STARTS and is_remark)


def _is_restart(kept: Sequence[TextToken], start: int, ahead: Sequence[TextToken]) -> bool:
    """Whether `ahead` starts again from `start`, and cannot be going on from the last word."""
    said, words = [token.word for token in kept[start:]], [token.word for token in ahead]
    is_interrupted = bool(kept[-1].trail or ahead[0].follows_gap)
    if small.stem(said[0]) != small.stem(words[0]):
        return len(said) == 1 and _is_replaced(kept[-1], ahead, is_interrupted)
    if ahead[0].follows_gap == "fragment":
        return True
    if said[-1] in small.DETERMINERS:  # `to the, to a`, but not `in the in tray`
        return is_interrupted or (
            words[0] in small.FUNCTION_WORDS and words[1] in small.DETERMINERS
        )
    subject = words[1] if words[0] in small.FUNCTION_WORDS - _CLAUSE_STARTS else words[0]
    if said[-1] in small.PERSONS:  # `and I, and we`, but not `and I and my wife`
        return subject in small.PERSONS or (is_interrupted and subject in _CLAUSE_STARTS)
    # `so we have, we've had`, but not `if it is, it will` or the answer `I have, I went`.
    is_main = word_before(kept, start) in (*small.JOINERS, "think", "that")
    is_echo = len(said) > 2 and said[:2] == words[:2]
    is_open = said[-1] in _BE_AND_HAVE or (said[-1] == "to" and is_echo)
    if any(word in ("not", "no", "never") or "n't" in word for word in words[:4]):
        return False  # `and it was, it is not now`
    return is_interrupted and is_open and said[0] in _CLAUSE_STARTS and (is_main or is_echo)


def _is_replaced(token: TextToken, ahead: Sequence[TextToken], is_interrupted: bool) -> bool:
    """Whether another word takes the place of a determiner or a subject: `a, an`, `I, we`."""
    new = ahead[0].word
    if token.word in small.DETERMINERS:
        # `a, quite a`
        recurs = token.trail == "," and token.word in (t.word for t in ahead[1 : _WORDS_ADDED + 1])
        return ahead[0].core.islower() and (recurs or new in small.DETERMINERS | {"this", "these"})
    if token.word in ("i", "we"):  # Other pronouns may be a list, or name someone else.
        is_subject = new in small.PERSONS or new in ("it", "there")
        return is_subject and (is_interrupted or {token.word, small.stem(new)} == {"i", "we"})
    return token.word in small.CONTRACTIONS and new in small.PERSONS and is_interrupted


def _loses_nothing(attempt: Sequence[TextToken], ahead: Sequence[TextToken]) -> bool:
    again = set()
    for token in ahead[: len(attempt) + _WORDS_ADDED]:
        again.add(token.word)
        if token.trail:
            break
    has_name = any(t.core[1:].isupper() and t.word not in again for t in attempt)  # `IT`
    return not has_name and all(t.word in _SMALLEST or t.word in again for t in attempt)
