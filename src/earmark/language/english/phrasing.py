"""Where an English sentence divides into phrases."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from earmark.language.bonds import Bond
from earmark.language.english import function_words as small
from earmark.language.english.cues import MONTHS
from earmark.language.english.names import COMPANY_ENDING, NAME_SUFFIX, joins_name
from earmark.language.english.numbers import continues_number, is_number
from earmark.language.english.parts_of_speech import tags
from earmark.language.tokens import TextToken

_NOUNS, _VERBS = ("NN",), ("VB", "MD")
_IN_NOUN_PHRASE = ("NN", "JJ", "CD", "$")
_LEADING_TAGS = ("DT", "PDT", "PRP$", "IN", "TO", "CC", "MD", "W", "EX", "$")
# These lead into the next word, whatever the tagger takes them for.
_LEADING = (
    small.OPEN_WORDS
    | small.PREPOSITIONS
    | small.AUXILIARIES
    | small.SUBORDINATORS
    | small.QUESTION_WORDS
    | frozenset(
        "so not being his per including versus regarding plus minus before after through across "
        "around like since until toward towards against excluding".split()
    )
)
_FIXED_PAIR = re.compile(
    r"(such|well|far|long|much|soon) as|\w+ (than|per)|(going|able|due|prior|according|"
    r"want|need|like|used|compared|relative|respect|addition|order|close|forward|up) to|"
    r"(kind|sort|point|lot|couple|terms|front|out|because|instead|ahead|number|some|most|all) of|"
    r"one of|(based|depending) on|(line|along) with|you know|at least|\w+ ago|\w+ dot|dot \w+"
)
_AFTER_COMMA_IN_NAME = re.compile(rf"(?:{COMPANY_ENDING})$|(?!I$)(?:{NAME_SUFFIX})")
_CONTRACTION = re.compile(r"(?i)(?<=\w)(?=(?:n't|'(?:s|re|ve|ll|d|m))$)")
_YEAR = re.compile(r"(19|20)\d\d")
_TIME_OF_DAY = re.compile(r"[ap]\.?m|o'clock")


class _Word(NamedTuple):
    text: str
    """Without the marks round it."""
    lower: str
    trail: str
    tag: str


_NO_WORD = _Word("", "", "", "")


@lru_cache(5_000)  # A live recording's subtitles are written again as it grows.
def bonds(sentence: tuple[str, ...]) -> Sequence[Bond]:
    """The bond between each word and the next."""
    tokens = [TextToken.of(word) for word in sentence]
    words = [
        _Word(token.core, token.word, token.trail, tag)
        for token, tag in zip(tokens, _tags(tokens), strict=True)
    ]
    row = [_NO_WORD, *words, _NO_WORD]
    return tuple(_bond(*row[at : at + 4]) for at in range(len(words) - 1))


def _tags(tokens: Sequence[TextToken]) -> list[str]:
    """The tag of each token's first part. The tagger takes `we're,` as `we`, `'re` and `,`."""
    parts = [
        [*_CONTRACTION.split(token.core.replace("’", "'")), *token.trail.strip("\"'”’)]")[-1:]]
        for token in tokens
    ]
    found = tags([part for each in parts for part in each])
    return [found[at] for at in [0, *accumulate(map(len, parts))][:-1]]


def _bond(before: _Word, left: _Word, right: _Word, after: _Word) -> Bond:
    """The bond between `left` and `right`."""
    is_abbreviation = left.trail == "." and (not left.text.islower() or "." in left.text)
    if left.trail.strip("'’") and not is_abbreviation:
        is_date = {before.text, left.text} & MONTHS and _YEAR.fullmatch(right.text)
        if is_date or (left.text.istitle() and _AFTER_COMMA_IN_NAME.match(right.text)):
            return Bond.UNIT
        # A comma after `and` or `the` marks only a hesitation or an aside.
        if left.lower in small.OPEN_WORDS or left.lower == "so":
            return Bond.MODIFIER
        return Bond.COMPLEMENT if left.lower in _LEADING else Bond.PUNCTUATION
    if _is_in_figure(before, left, right, after) or _is_in_name(before, left, right, after):
        return Bond.UNIT
    if left.lower in small.DEMONSTRATIVES and right.tag in ("IN", "CC", "TO"):
        return Bond.MODIFIER  # It may be a pronoun: `we did that | in May`.
    is_possessive_or_auxiliary = "'" in left.lower or left.trail in ("'", "’")
    if left.lower in _LEADING or left.tag.startswith(_LEADING_TAGS) or is_possessive_or_auxiliary:
        return Bond.FUNCTION_WORD
    if left.tag == "PRP" and right.tag.startswith((*_VERBS, "RB")):
        return Bond.FUNCTION_WORD
    is_idiom = right.tag == "IN" and left.lower == after.lower  # `year on year`
    if is_idiom or right.tag == "RP" or _FIXED_PAIR.fullmatch(f"{left.lower} {right.lower}"):
        return Bond.MODIFIER
    return _before_phrase(before, left, right, after)


def _before_phrase(before: _Word, left: _Word, right: _Word, after: _Word) -> Bond:
    """The bond after a word that can end a phrase. It depends on what `right` opens."""
    is_verb = left.tag.startswith(_VERBS)
    # As in `we also | expect` and `have really | grown`.
    if left.tag == "RB" and before.lower in _LEADING and not before.trail:
        return Bond.COMPLEMENT if right.tag in ("IN", "CC") else Bond.MODIFIER
    if right.tag == "CC":
        if left.tag.startswith("JJ") and before.tag in ("DT", "PRP$", "RB", "IN"):
            return Bond.MODIFIER  # `a strong | and trusted brand`
        is_pair = left.tag[:2] == after.tag[:2]  # `goods and services`
        return Bond.COMPLEMENT if is_pair else Bond.CLAUSE
    if right.lower in small.SUBORDINATORS or right.tag.startswith("W") or right.lower == "so":
        return Bond.PHRASE if is_verb else Bond.CLAUSE
    if right.tag in ("IN", "TO"):
        is_stranded = right.trail or after.tag in ("CC", "IN")  # `what we asked | for,`
        if is_stranded or (right.lower == "of" and left.text.istitle() and after.text.istitle()):
            return Bond.MODIFIER
        is_governed = (is_verb or left.tag.startswith("JJ")) and right.lower != "that"
        return Bond.COMPLEMENT if is_governed or right.lower == "of" else Bond.PHRASE
    if right.lower in small.PERSONS or right.tag == "EX":
        return Bond.PHRASE
    if right.lower in small.OBJECTS:
        return Bond.PHRASE if after.tag.startswith(_VERBS) else Bond.MODIFIER
    if right.tag in ("DT", "PDT", "PRP$"):
        return Bond.COMPLEMENT
    if right.tag.startswith(_VERBS):
        if right.tag in ("VBG", "VBN", "VBD") and after.tag.startswith(_NOUNS) and not right.trail:
            return Bond.COMPLEMENT if left.tag == "NNS" else Bond.MODIFIER  # `net operating loss`
        if left.tag.startswith(_NOUNS) or right.lower in small.AUXILIARIES:
            # The tagger takes some nouns for verbs, but never an auxiliary.
            return Bond.PHRASE if right.lower in small.AUXILIARIES else Bond.COMPLEMENT
        return Bond.MODIFIER
    if right.tag.startswith(_IN_NOUN_PHRASE):
        is_attribute = left.tag in ("VBG", "VBN", "VBD") and (
            before.tag.startswith(("DT", "PRP$", "JJ", "RBR", "CD")) or before.lower == "of"
        )
        return Bond.COMPLEMENT if is_verb and not is_attribute else Bond.MODIFIER
    return Bond.MODIFIER if right.trail else Bond.COMPLEMENT


def _is_in_figure(before: _Word, left: _Word, right: _Word, after: _Word) -> bool:
    """Inside a number, a range or a date, or between a number and its unit or label."""
    if _is_numeric(left):
        return bool(
            _is_numeric(right)
            or continues_number(left.lower, right.lower)
            or (right.tag.startswith(_NOUNS) and not _YEAR.fullmatch(left.text))
            or _TIME_OF_DAY.fullmatch(right.lower)
            or (
                right.lower in ("to", "and", "per")
                and (_is_numeric(after) or after.lower == "cent")
            )
            or (right.lower == "of" and after.text in MONTHS)
        )
    if _is_numeric(right):
        is_label = left.text[:1].isupper() and before is not _NO_WORD
        return is_label or left.text in MONTHS or left.lower in ("point", "fiscal")
    return _is_numeric(before) and right.lower in ("point", "points", "cent")


def _is_in_name(before: _Word, left: _Word, right: _Word, after: _Word) -> bool:
    """Beside a small word that joins the parts of a name, as in `Bank of America`."""
    return any(
        first.text[:1].isupper() and joins_name(joiner.text, first.text) and last.text[:1].isupper()
        for first, joiner, last in ((before, left, right), (left, right, after))
    )


def _is_numeric(word: _Word) -> bool:
    return is_number(word.lower) or word.text.lstrip("$€£-")[:1].isdigit()
