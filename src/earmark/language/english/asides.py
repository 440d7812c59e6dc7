"""Dropping `you know`, `I mean`, `right` and `ah` where they are no part of the sentence.

An aside is set off by commas or by hesitations. Recognisers often leave the commas out, so the
words on each side count too.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from earmark.language.english import function_words as small
from earmark.language.english.gaps import without
from earmark.language.english.numbers import is_numeric
from earmark.language.tokens import (
    TextToken,
    opens_sentence,
    sentence_around,
    word_after,
    word_before,
)

_SHORTEST_CLAUSE = 4  # Words after an aside. Fewer may be a correction: `I mean, the red one`.
_LONGEST_OBJECT = 7  # Words after `you know` that may all be the thing known.
_HABIT, _REACH_OF_HABIT = 3, 200  # So many times within so many words of one turn.
_GOES_ON = small.JOINERS | small.SUBORDINATORS | {"now", "the", "there", "this"}  # No answer.
# `you know` is meant after these, even past a hesitation: `do, uh, you know`.
_BEFORE_KNOWING = (small.SUBORDINATORS | small.QUESTION_WORDS) | set(
    "do don't did didn't would wouldn't let lets letting than now all sure hope".split()
)
# No clause can start after these.
_BEFORE_PHRASE = small.DETERMINERS | small.PERSONS | {"of", "into", "through"}
_BEFORE_VERB = small.PERSONS | small.AUXILIARIES | {"to", "that"}
_SOME = frozenset("many some all most any those few none both several two".split())  # `of you know`
_BESIDE_MEANT_WORD = frozenset("left wrong say said turn side".split())
_AFTER_KNOWING = (small.QUESTION_WORDS | small.PREPOSITIONS | small.PRONOUNS | small.OBJECTS) | set(
    "if whether as and or but better best more less enough well very full exactly already now "
    "nothing something anything everything someone anyone everyone".split()
)


def without_asides(tokens: Sequence[TextToken]) -> list[TextToken]:
    marked, places = list(tokens), set[int]()
    for first, token in enumerate(tokens):
        phrase = token.word if token.trail else f"{token.word} {word_after(tokens, first)}"
        if phrase not in _TESTS:
            continue
        stop = first + len(phrase.split())
        said = tokens[first:stop]
        is_plain = said[-1].core[1:].islower() and not any(t.is_fixed or t.lead for t in said)
        if is_plain and _TESTS[phrase](tokens, first, stop):
            places.update(range(first, stop))
            marked[stop - 1] = replace(said[-1], trail=_mark_left(tokens, first, stop))
    return without(marked, places, "en")


def _mark_left(tokens: Sequence[TextToken], first: int, stop: int) -> str:
    """The mark to count as the aside's own. If it has none, a comma before it is kept."""
    mark = tokens[stop - 1].trail
    if mark == "?":
        opening = tokens[sentence_around(tokens, first, stop).start].word
        return mark if opening in small.AUXILIARIES | small.QUESTION_WORDS else "."
    if mark != "," or not first or tokens[first - 1].word in small.FUNCTION_WORDS:
        return mark
    last, following = tokens[first - 1].word, tokens[stop].word
    is_verb = last.endswith(("ed", "ing")) or word_before(tokens, first - 1) in _BEFORE_VERB
    starts_phrase = following in small.DETERMINERS or following.endswith("ing")
    # `right` follows a whole phrase, where the others may stand anywhere.
    return "" if tokens[first].word == "right" or (starts_phrase and not is_verb) else mark


def _is_idle_word(tokens: Sequence[TextToken], first: int, stop: int) -> bool:
    """Whether it stands between commas, and is no answer, direction or item of a list."""
    if not (first and tokens[first - 1].trail == tokens[first].trail == "," and stop < len(tokens)):
        return False
    is_listed = tokens[stop].trail or tokens[stop].word in ("and", "or", "not")
    if is_listed or not word_before(tokens, first - 1):
        return False
    return _BESIDE_MEANT_WORD.isdisjoint(
        tokens[at].word for at in sentence_around(tokens, first, stop)
    )


def _is_idle_right(tokens: Sequence[TextToken], first: int, stop: int) -> bool:
    """Whether it stands between commas, or is a habitual `right?` that waits for no answer."""
    if tokens[first].trail != "?":
        return _is_idle_word(tokens, first, stop)
    if not first or tokens[first - 1].trail != "," or stop == len(tokens):
        return False
    nearby = tokens[max(0, first - _REACH_OF_HABIT) : stop + _REACH_OF_HABIT]
    is_habit = sum(token.text == "right?" for token in nearby) >= _HABIT
    return is_habit and tokens[stop].word in _GOES_ON and not tokens[stop].follows_pause


def _is_idle_you_know(tokens: Sequence[TextToken], first: int, stop: int) -> bool:
    """Whether it says nothing about what anyone knows."""
    before, mark = word_before(tokens, first), tokens[stop - 1].trail
    sentence = sentence_around(tokens, first, stop)
    rest, hesitates = tokens[stop : sentence.stop], bool(tokens[first].follows_gap)
    if mark in (".", "?"):
        return first > sentence.start + 1 and tokens[first - 1].trail == ","
    if not rest or mark not in ("", ",", "…", "..."):
        return False
    if before in _BEFORE_KNOWING and not (hesitates and mark):
        return False
    is_closed, earlier = bool(mark or rest[0].follows_gap), word_before(tokens, first, 2)
    if before in _BEFORE_PHRASE and (is_closed or rest[0].word not in _AFTER_KNOWING):
        return before != "of" or earlier not in _SOME
    is_open = hesitates or not before or (before in small.COORDINATORS and earlier != "know")
    if before == "so" and earlier in ("", *small.COORDINATORS, *small.ASIDES):
        is_open = True  # Unlike `just so you know`.
    if is_closed:
        return is_open or before in small.AUXILIARIES | small.PREPOSITIONS | small.ASIDES
    if rest[0].word in _AFTER_KNOWING or rest[0].core.istitle() or "?" in rest[-1].trail:
        return False
    if before in small.BE and rest[0].word.endswith("ed"):
        return True
    # It may be the sentence's own verb, so the speaker must be seen to falter.
    stutters = any(a.word == b.word for a, b in pairwise(rest[:_LONGEST_OBJECT]))
    return is_open and len(rest) > _LONGEST_OBJECT and (hesitates or stutters)


def _is_idle_i_mean(tokens: Sequence[TextToken], first: int, stop: int) -> bool:
    """Whether it only leads on, and takes back nothing that was said."""
    rest, mark = tokens[stop : sentence_around(tokens, first, stop).stop], tokens[stop - 1].trail
    if not rest or mark not in ("", ","):
        return False
    later = [token.word for token in rest[:_SHORTEST_CLAUSE]]
    if word_before(tokens, first) not in ("", *small.JOINERS, *small.ASIDES):
        return False
    if not (mark or rest[0].follows_gap or later[0] in small.PERSONS):
        return False
    start = sentence_around(tokens, first - 1, first).start if first else 0
    earlier = [token.word for token in tokens[start:first]]
    if "by" in earlier[-3:]:  # `By growth, I mean, we open stores`
        return False
    if (small.ASIDES | small.JOINERS).issuperset(earlier):
        return len(rest) > 1
    if earlier[-1] in small.BE and later[0] not in small.AUXILIARIES | small.PERSONS | {
        "it",
        "not",
    }:
        return not opens_sentence(tokens, first)  # `It was, I mean, a good year`
    has_verb = any(word in small.PERSONS or word in small.AUXILIARIES for word in later)
    starts_clause = has_verb or later[0] in small.PRONOUNS | small.SUBORDINATORS
    shared = set(earlier).intersection(later) - small.OPEN_WORDS - small.PREPOSITIONS
    echoes = shared or small.stem(later[0]) in map(small.stem, earlier)
    recounts = any(map(is_numeric, earlier)) and any(is_numeric(token.word) for token in rest)
    return starts_clause and len(later) == _SHORTEST_CLAUSE and not (echoes or recounts)


_TESTS = {
    "you know": _is_idle_you_know,
    "i mean": _is_idle_i_mean,
    "right": _is_idle_right,
    "ah": _is_idle_word,
}
