"""Dropping words that were said twice by accident.

Only repeats that begin with a function word are dropped. Others are mostly meant: `very, very`,
`bye bye`, `five five`, `Walla Walla`.
"""

from collections.abc import Sequence
from dataclasses import replace

from earmark.language.english import function_words as small
from earmark.language.english.numbers import is_number
from earmark.language.tokens import Token

_LONGEST_REPEAT = 4
_LONGEST_CLEFT = 6  # Words from `what` to `is` in `what the problem really is is`.
_MEANT_TWICE = frozenset("that had very do so there not".split())
_ALSO_NOUNS = ("will", "can", "may", "might", "must")
_SUBJECTS = small.SUBJECTS | small.CONTRACTIONS | small.PRONOUNS

_PERSONS = small.SUBJECTS | small.CONTRACTIONS
_BREAKS = ("", ",", "...", "…", "—", "–")
# The first `in` of `log in in the morning` belongs to the verb.
_VERB_STEMS = (
    "log sign check com came go went get got mov tak took bring brought put turn kick join fill "
    "set step walk call dial tun plug lock cash hand giv gave carr hold held keep kept stop drop "
    "pass work look talk listen refer ask pay paid deal think thought it them him her me us you"
).split()


def without_stutters(tokens: Sequence[Token]) -> list[Token]:
    """`tokens` are one speaker's. The last attempt stays, since the sentence goes on from it."""
    kept: list[Token] = []
    for token in tokens:
        kept.append(_undoubled(token))
        while repeat := _repeat(kept):
            start, restart = repeat
            old, new = kept[start], kept[restart]
            if old.core[0].isupper() and (old.word.partition("'")[0] != "i" or _opens(kept, start)):
                new = new.capitalized()
            elif old.word == new.word and not new.is_fixed:
                new = replace(new, core=old.core)
            kept[start : restart + 1] = [replace(new, lead=old.lead)]
    return kept


def _undoubled(token: Token) -> Token:
    """`I-I` and `the-the`."""
    first, *others = token.word.split("-")
    if token.is_fixed or set(others) != {first} or first not in small.OPEN_WORDS - {"a", "very"}:
        return token
    return replace(token, core=token.core[: len(first)])


def _repeat(tokens: Sequence[Token]) -> tuple[int, int] | None:
    """Where the false start and the new start are, if the tokens end in a stutter."""
    for length in range(1, min(_LONGEST_REPEAT, len(tokens) // 2) + 1):
        start, restart = len(tokens) - 2 * length, len(tokens) - length
        if tokens[start].word[:1] != tokens[restart].word[:1]:
            continue
        said, again = tokens[start:restart], tokens[restart:]
        if any(t.is_fixed for t in said) or any(t.lead for t in [*said[1:], *again]):
            continue
        if said[-1].trail not in _BREAKS or any(t.trail for t in [*said[:-1], *again[:-1]]):
            continue
        if length == 1 and (_is_cut_off(said[0], again[0]) or _is_contracted(tokens, start)):
            return start, restart
        if _are_alike(said, again) and _is_accident(tokens, start, [t.word for t in said]):
            return start, restart
    return None


def _is_cut_off(part: Token, whole: Token) -> bool:
    """`th- the`."""
    stem = part.word.rstrip("-")
    return stem != part.word and stem.isalpha() and whole.word.startswith(stem) and _is_plain(stem)


def _is_contracted(tokens: Sequence[Token], index: int) -> bool:
    """`we, we're`, but not `I like it, it's good` or `better than I, I'm sure`."""
    word, following = tokens[index].word, tokens[index + 1].word
    if following not in small.CONTRACTIONS or following.partition("'")[0] != word:
        return False
    previous = tokens[index - 1].word if index else ""
    is_subject = word in small.SUBJECTS and previous not in ("than", "as", "am", "do", "did", "are")
    return is_subject or (word == "it" and _opens(tokens, index))


def _are_alike(said: Sequence[Token], again: Sequence[Token]) -> bool:
    """A capital on the repeat alone marks a name, as in `the The Times` or `will Will`."""
    pairs = zip(said, again, strict=True)
    return all(
        a.word == b.word and (b.core in (a.core, b.core.lower()) or b.word in _PERSONS)
        for a, b in pairs
    )


def _is_accident(tokens: Sequence[Token], start: int, words: list[str]) -> bool:
    first, last = words[0], words[-1]
    if first not in small.FUNCTION_WORDS or not all(map(_is_plain, words)):
        return False
    opens = _opens(tokens, start)
    is_name = tokens[start].core[0].isupper() and first.partition("'")[0] != "i"
    if is_name and (not opens or tokens[start + len(words)].core[0].isupper()):
        return False  # `vitamin A, a`, `A A Milne`
    earlier = [token.word for token in tokens[max(0, start - _LONGEST_CLEFT) : start]]
    previous = earlier[-1] if earlier else ""
    has_comma = bool(tokens[start + len(words) - 1].trail)
    if len(words) > 1 and (previous == last or first == "very"):  # `more and more and more`
        return False
    is_noun = first in _ALSO_NOUNS and previous not in small.SUBJECTS
    if len(words) == 1 and (first in _MEANT_TWICE or is_noun):
        return False
    if last in small.OPEN_WORDS:
        return last not in small.COORDINATORS or all(w in small.FUNCTION_WORDS for w in words)
    if first in small.DETERMINERS or (last not in small.FUNCTION_WORDS and first not in _SUBJECTS):
        return False  # `a friend of a friend of mine`, `don't cry, don't cry`
    if opens or tokens[start - 1].trail or previous in (*small.COORDINATORS, "so"):
        return True
    if len(words) == 1 and first in small.PREPOSITIONS:
        is_stranded = previous.startswith(tuple(_VERB_STEMS)) or {"who", "what"} & set(earlier)
        return first == "of" or not (has_comma or is_stranded)
    if len(words) == 1 and first in small.PRONOUNS:  # `I told you you could`
        return previous in small.SUBORDINATORS | {"that", "think"}
    if len(words) == 1 and previous in small.SUBJECTS and not has_comma and first != "is":
        return not small.SUBORDINATORS.intersection(earlier)
    # `When we win, we win big` and `what it is is` repeat across the end of a clause.
    return not (has_comma or (small.SUBORDINATORS | small.QUESTION_WORDS).intersection(earlier))


def _opens(tokens: Sequence[Token], index: int) -> bool:
    return index == 0 or tokens[index - 1].has_full_stop or bool(tokens[index].lead)


def _is_plain(word: str) -> bool:
    """Whether it is no part of a number."""
    return not any(is_number(part) or part[:1].isdigit() for part in word.lstrip("$€£").split("-"))
