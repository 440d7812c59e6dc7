"""Dropping sounds of hesitation."""

import re
from collections.abc import Sequence

from earmark.language.english import cues
from earmark.language.english import function_words as small
from earmark.language.english.gaps import PAUSE_MARKS, without
from earmark.language.english.numbers import continues_number, is_number
from earmark.language.english.sentences import is_title
from earmark.language.tokens import (
    TextToken,
    opens_sentence,
    sentence_around,
    word_after,
    word_before,
)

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
# Two sounds that say yes, no or `oops`.
_ANSWER = re.compile(r"u[hm]+,? hu[hm]*|u[hm]+ (oh|m*h+m+|mm+)|([nh]uh|unh|h?m+) u[hm]")
_BESIDE_ANSWER = frozenset("no nope never said says say goes went".split())
_BEFORE_MENTION = frozenset("word suffix syllable per".split())
_MEASURED = re.compile(r"(?!(19|20)\d\d$)[\d.,–-]*\d")


def is_filler(word: str, code: str) -> bool:
    """Whether it is a sound of hesitation. Inner capitals mark an abbreviation: `ER`, `uM`."""
    pattern = _FILLERS.get(code)
    is_plain = word[1:] == word[1:].lower()
    return bool(pattern and is_plain and re.fullmatch(f"({pattern})-*", word.lower()))


def without_fillers(tokens: Sequence[TextToken], code: str) -> list[TextToken]:
    """One speaker's tokens without their fillers, in the language with this code."""
    return without(tokens, {at for at in range(len(tokens)) if _drops(tokens, at, code)}, code)


def _drops(tokens: Sequence[TextToken], index: int, code: str) -> bool:
    token = tokens[index]
    if token.is_fixed or not is_filler(token.core, code):
        return False
    is_quoted = token.lead and token.trail.strip(PAUSE_MARKS + ".?!;:")
    if is_quoted or _is_answer(tokens, index) or _is_answer(tokens, index - 1):
        return False
    return not (_is_name(tokens, index) or (code == "en" and _is_word(tokens, index)))


def _is_answer(tokens: Sequence[TextToken], first: int) -> bool:
    """Whether two tokens are `uh huh`, or an `uh uh` that means no."""
    if not 0 <= first < len(tokens) - 1:
        return False
    one, two = tokens[first : first + 2]
    if _ANSWER.fullmatch(f"{one.word}{one.trail} {two.word}"):
        return True
    around = [tokens[at].word for at in (first - 1, first + 2) if 0 <= at < len(tokens)]
    if one.word != two.word or one.trail not in ("", ","):
        return False
    opens = opens_sentence(tokens, first)
    if opens and (two.has_full_stop or first + 2 == len(tokens)):
        return True
    stands_out = opens or two.has_full_stop or not _BESIDE_ANSWER.isdisjoint(around)
    return one.word == "uh" and not one.trail and stands_out and "uh" not in around


def _is_name(tokens: Sequence[TextToken], index: int) -> bool:
    """Whether a seeming filler is a name: `Mr. Um`, `ask Um`, `Umm Qasr`, the element `Er`."""
    token, following = tokens[index], word_after(tokens, index)
    if not token.core.istitle():
        return False
    if index and is_title(tokens[index - 1].text):
        return True
    starts_clause = following in small.OPEN_WORDS | small.PRONOUNS | small.ASIDES | {"so"}
    if word_before(tokens, index):
        is_set_off = token.trail == "," and tokens[index - 1].core.islower()
        return token.word != "uh" and not (starts_clause or is_set_off)
    if not following or starts_clause:
        return False
    return token.word == "er" or (token.word == "umm" and tokens[index + 1].core.istitle())


def _is_word(tokens: Sequence[TextToken], index: int) -> bool:
    """Whether a seeming filler is a word: `the suffix er`, or `um` for micrometres."""
    before, after = word_before(tokens, index).rpartition("-")[2], word_after(tokens, index)
    if tokens[index].word not in ("um", "er"):
        return False
    if before in _BEFORE_MENTION or (before.startswith("say") and tokens[index].has_full_stop):
        return before != "per" or after not in ("cent", "share")
    if tokens[index].core != "um" or not (is_number(before) or _MEASURED.fullmatch(before)):
        return False
    if is_number(after.partition("-")[0]) or continues_number(before, after):
        return False
    if any(tokens[at].word in cues.SIZES for at in sentence_around(tokens, index, index + 1)):
        return True
    # `a step of five um`, but not `five um stores`.
    ends_phrase = not after or after in small.PREPOSITIONS | small.COORDINATORS | small.AUXILIARIES
    is_decimal = "." in before or "point" in (word_before(tokens, index, n) for n in (2, 3))
    earlier = word_before(tokens, index, 2)
    is_pronoun = before == "one" and earlier not in small.PREPOSITIONS
    may_measure = not after.endswith("s") if before.isdigit() else ends_phrase and not is_pronoun
    return is_decimal or may_measure or earlier in ("a", "an")
