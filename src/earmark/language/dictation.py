"""Finding spoken punctuation in English, and telling it from the same words in a noun phrase."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from earmark.language.english import function_words as small
from earmark.language.english.numbers import is_number
from earmark.language.english.parts_of_speech import is_adjective, tags
from earmark.language.fillers import is_filler
from earmark.language.tokens import TextToken

OPEN_QUOTE, CLOSE_QUOTE = "“", "”"
# By their letters alone, since the model also writes `newline` and `full-stop`.
_MARKS = {
    name.replace(" ", ""): mark
    for mark, names in {
        ",": "comma, commer, komma, kama, kamma, karma, coma, comer",
        ".": "period, full stop",
        "?": "question mark",
        "!": "exclamation mark, exclamation point",
        ":": "colon",
        ";": "semicolon",
        "\n": "new line",
        "\n\n": "new paragraph",
        OPEN_QUOTE: "open quote, open quotes, begin quote",
        CLOSE_QUOTE: "close quote, close quotes, closed quote, end quote, end quotes",
        "(": "open bracket, open brackets, open parenthesis, open parentheses, open paren",
        ")": "close bracket, close brackets, closed bracket, close parenthesis, close parentheses, "
        "close paren",
    }.items()
    for name in names.split(", ")
}
# Parakeet writes these for `comma`, but they are also words or names.
_MISHEARD = frozenset({"kama", "karma", "coma", "comer"})
# More often nouns than the other commands are.
_EVERYDAY_NOUNS = frozenset({"period", "colon", "newline"})

_ARTICLES = small.DETERMINERS | {"his", "every", "per"}
# These can end a sentence, as an article cannot: `I am sorry about that`.
_PRONOUNS_TOO = frozenset("this that her each any another some no which".split())
_LINKS = small.PREPOSITIONS | small.COORDINATORS | {"as", "than", "which", "where", "ended"}
_ENDINGS = (".", "?", "!", ":", "\n", "\n\n")
# The tags of what may stand between a determiner and its noun.
_MODIFIERS = {
    **dict.fromkeys(("NN", "NNS", "NNP", "NNPS", "CD", "VBG"), "noun"),
    **dict.fromkeys(("JJ", "JJR", "JJS", "RBR", "RBS", "VBN"), "adjective"),
    "RB": "adverb",
}
_WORDS_BEFORE = 8  # Less than `REACH`, so that live text is judged as a file is.

# Grammar cannot tell `in the trial period` from `on the table period`, so the common compounds
# are listed. A word that stays is seen and deleted, where one that is lost may not be missed.
_KINDS_OF_PERIOD = """
    trial grace notice waiting cooling.off probation(ary)? recovery holiday incubation billing
    gestation transition reporting accounting pay(back)? retention warranty blackout lock.?(up|in)
    enroll?ment assessment comparison comparable forecast rest menstrual covid measurement vesting
    cancellation rental holding redemption repayment amorti[sz]ation limitation exclusivity
    qualifying bidding washout run.in ramp.up fiscal latency refractory mourning year.ago
    (post|pre|peri|neo|inter).?(war|operative|natal|partum) (prior|previous).year
""".split()
# These often end a sentence too, so they count only where a stretch of time may stand.
_ALSO_LAST = """
    evaluation observation acquisition consultation registration subscription settlement voting
    quarantine follow.up adjustment construction planning tax base reference lease licen[cs]e review
    comment return offer study treatment test(ing)? training contract loan sales election pandemic
    overtime lunch peak christmas easter halloween summer winter
""".split()
_BEFORE_TIME = r"during|throughout|(with)?in|over|after|(end|start|length) of|extend\w*|what is"
# `_` marks the command's name.
_COMPOUND = re.compile(
    r"\b(the word _\w+"
    rf"|({'|'.join(_KINDS_OF_PERIOD)}|({_BEFORE_TIME}) (the|an?|this) ({'|'.join(_ALSO_LAST)})"
    r"|(of|for|in|per) each|(?<!at the )(a|same|extended) time"
    r"|(during|over|in|through(out)?|within|since) "
    r"th(is|at)( time)?|(miss(ed)?|g[eo]t|ha[sd]|started|on|during) her) _period"
    r"|_period (pains?|cramps|dramas?|pieces?|costumes?|furniture|features|products"
    r"|end(?! of)|(over|to|on|by) period)|(?<=period )(over|to|on|by) _period"
    r"|(sigmoid|transverse|ascending|descending|distal|proximal|(in|of) the (left|right)) _colon"
    r"|_colon (cancers?|carcinoma|polyps?|tumou?rs?|screening|surgery|resection|cleanse|wall)"
    r"|(oxford|serial|inverted|missing|extra|stray) _comma|_comma (separated|delimited|splices?)"
    r"|(brand|whole) _newline|_newline (items?|managers?|characters?|extensions?))\b"
)
_UNIT = re.compile(r"(.+)[ -](minute|hour|day|week|month|quarter|year)( time)?")


class Command(NamedTuple):
    """The tokens from `first` to `stop` ask for `mark`."""

    mark: str
    first: int
    stop: int


class _Phrase(NamedTuple):
    determiner: str
    ends_in_noun: bool
    ends_in_adjective: bool
    follows_verb: bool
    follows_preposition: bool


def commands(tokens: Sequence[TextToken]) -> Iterator[Command]:
    """The commands among the tokens, in order. No word after a full stop bears on one."""
    done = 0
    for first in range(len(tokens)):
        if first < done or not (name := _name_at(tokens, first)):
            continue
        letters, stop = name
        before = _clause(tokens[max(done, first - _WORDS_BEFORE) : first])
        if not _is_noun(letters, before, tokens[stop - 1], tokens[stop : stop + 2]):
            yield Command(_MARKS[letters], first, stop)
            done = stop


def _name_at(tokens: Sequence[TextToken], first: int) -> tuple[str, int] | None:
    """The letters of the command's name that starts here, and where it stops."""
    letters = ""
    for stop, token in enumerate(tokens[first : first + 2], first + 1):
        if token.is_fixed:
            break
        if (letters := letters + re.sub(r"-\b", "", token.word)) in _MARKS:
            return letters, stop
        if token.trail not in ("", ",") or not letters:
            break
    return None


def _clause(tokens: Sequence[TextToken]) -> list[TextToken]:
    """The last of the tokens, back to a full stop, without fillers."""
    said = takewhile(lambda token: not token.has_full_stop, reversed(tokens))
    return [token for token in said if token.core and not is_filler(token.core, "en")][::-1]


def _is_noun(
    name: str, before: list[TextToken], last: TextToken, following: Sequence[TextToken]
) -> bool:
    """Whether a command's name, which ends with `last`, is part of a noun phrase."""
    if before and _is_article(before):
        return True
    if name in ("period", "colon") and "?" in last.trail:  # The model heard a question end in it.
        return True
    if name == "colon" and following and following[0].core in ("and", "or"):
        return True
    if last.has_full_stop:
        following = []
    if name in _MISHEARD:
        return _is_meant(name, before, last, following)
    if before and before[-1].trail:
        before = []
    after = [] if last.trail else [token.word for token in following]
    words = [token.word for token in before]
    if _COMPOUND.search(" ".join([*words, f"_{name}", *after])):
        return True
    if name == "period" and _is_length(words):
        return True
    is_owned = words and words[-1].endswith("'s") and name in _EVERYDAY_NOUNS
    if is_owned and after and following[0].core.islower():  # `Apple's new line sells`
        return True
    if not (phrase := _noun_phrase(before)):
        return _is_qualified(name, after)
    if phrase.ends_in_adjective and _needs_noun(name, phrase, words[-1]):
        return True
    if name == "period" and (second := _name_at(following, 0)):
        return _MARKS[second[0]] in ".,?!"  # `The acquisition period, period.`
    # The model mostly gives a capital or a mark to what follows a command.
    if not (after and following[0].core.islower()):
        return False
    if _MARKS[name] not in _ENDINGS:  # `Remove that comma from the title.`
        is_pointed_at = words[-1] == phrase.determiner and not phrase.follows_preposition
        return is_pointed_at and after[0] in small.PREPOSITIONS | {"is", "was", "should"}
    if phrase.ends_in_noun and name not in ("period", "colon"):
        return _is_qualified(name, after)
    if after[0] in small.AUXILIARIES:
        return (small.SUBJECTS | small.PRONOUNS).isdisjoint(after[1:])  # Or else a question opens.
    is_subject = name in _EVERYDAY_NOUNS and not phrase.follows_verb
    return is_subject or (after[0] in _LINKS and after != ["of", "course"])


def _is_article(before: Sequence[TextToken]) -> bool:
    """Whether the last token is one, unlike the letter in `plan A`."""
    return before[-1].word in _ARTICLES and not (before[-1].core == "A" and len(before) > 1)


def _is_length(words: Sequence[str]) -> bool:
    """Whether the words end as `a six month` does, where a whole phrase would say `months`."""
    found = _UNIT.fullmatch(" ".join(words))
    count = re.split("[ -]", found[1])[-1] if found else ""
    is_count = (count.isdigit() and len(count) < 4) or is_number(count)
    return is_count and (count not in ("one", "1") or "-" in words[-1])


def _noun_phrase(before: Sequence[TextToken]) -> _Phrase | None:
    """The noun phrase that the tokens end in, if it has a determiner."""
    words = [token.word for token in before]
    found = tags([*(token.core for token in before), "."])[:-1]
    for at in reversed(range(len(words))):
        if words[at] in _ARTICLES or words[at] in _PRONOUNS_TOO:
            kinds = ["", ""] + [
                "adjective" if is_adjective(word) else _MODIFIERS[tag]
                for word, tag in zip(words[at + 1 :], found[at + 1 :], strict=True)
            ]
            # `A completely new line`, but not `about that too`.
            describing = ("adjective", "adverb") if words[at] in _ARTICLES else ("adjective",)
            return _Phrase(
                words[at],
                ends_in_noun=kinds[-1] == "noun",
                # Not in `keep the door closed`.
                ends_in_adjective=kinds[-1] in describing and kinds[-2] != "noun",
                follows_verb=any(tag.startswith(("VB", "MD")) for tag in found[:at]),
                follows_preposition=at > 0 and found[at - 1] in ("IN", "TO"),
            )
        if found[at] not in _MODIFIERS:
            break
    return None


def _needs_noun(name: str, phrase: _Phrase, adjective: str) -> bool:
    """Whether a noun must follow, as after `a big`, unlike `a little` or `make this clear`."""
    if adjective in ("little", "few", "best", "past", "future", "contrary"):
        return False
    if phrase.determiner in ("a", "an"):
        return name != "comma"  # `A cold, comma` is far likelier than `a cold comma`.
    is_object = phrase.follows_verb and not phrase.follows_preposition
    return name in _EVERYDAY_NOUNS and not (phrase.determiner in _PRONOUNS_TOO and is_object)


def _is_qualified(name: str, after: Sequence[str]) -> bool:
    """Whether `of` follows, which seldom opens a sentence."""
    return _MARKS[name] in _ENDINGS and after[:1] == ["of"] and after[1:] != ["course"]


def _is_meant(
    name: str, before: Sequence[TextToken], last: TextToken, following: Sequence[TextToken]
) -> bool:
    """Whether a word that sounds like `comma` could stand here itself, or a comma could not."""
    if not before or not following or _name_at(following, 0):
        return True
    word, previous = following[0].word, before[-1]
    if not last.trail and word not in small.FUNCTION_WORDS - small.AUXILIARIES - small.PREPOSITIONS:
        return True
    if previous.trail:  # `Seizures, coma, and death`.
        return name == "coma" and word in small.COORDINATORS
    if previous.word in small.ASIDES:
        return False
    *_, tag, _ = tags([*(token.core for token in before), "."])
    # `Myxedema coma` and `James Comer`, but few nouns go before `karma`.
    return not (tag == "PRP" or (name in ("karma", "kama") and tag.startswith(("NN", "CD", "VBN"))))
