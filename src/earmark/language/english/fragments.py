"""Dropping words that were cut off: `th- the`, `a positive aco- across`."""

import re
from collections.abc import Sequence

from earmark.language.english import cues
from earmark.language.english import function_words as small
from earmark.language.english.gaps import without
from earmark.language.english.numbers import is_numeric
from earmark.language.frequencies import zipf
from earmark.language.tokens import TextToken, opens_sentence, word_after, word_before

_CUT_OFF = re.compile(r"([^\W\d_]+(?:['-][^\W\d_]+)*'?)(--?(?:,|…|\.\.\.)?|[—–])")
_WORDS_TO_RESUME = 4  # `not just ac- not just acquisition`
_LONGEST_UNREADABLE = 4  # Letters. A longer fragment may be all that names a thing: `macroecono-`.
_COMMON_ZIPF = 3.5  # A hyphen after a commoner word may be a dash: `the rate- that is low`.
_RARE_ZIPF = 2.5  # With no hyphen, it must hardly be a word at all.
# What these do to the next word would be lost with them.
_PREFIXES = frozenset(
    "non un in anti pre post pro re de co ex sub mid bi tri semi no not e x".split()
)
_MAY_NEGATE = re.compile(r"un|no|nev|dis|mis|i[lmnr].|(do|did|does|is|was|ca|wo)n|.*n'")


def without_fragments(tokens: Sequence[TextToken]) -> list[TextToken]:
    free = (at for at, token in enumerate(tokens[:-1]) if not token.is_fixed)
    places = {at for at in free if _is_marked(tokens, at) or _is_unmarked(tokens, at)}
    return without(tokens, places, "en", "fragment")


def _is_marked(tokens: Sequence[TextToken], index: int) -> bool:
    """Whether a word that ends in a hyphen or a dash was cut off."""
    token = tokens[index]
    if not (found := _CUT_OFF.fullmatch(token.word + token.trail)):
        return False
    stem, mark = found.groups()
    later = [each.word for each in tokens[index + 1 : index + 1 + _WORDS_TO_RESUME]]
    if _is_meant(tokens, index, stem):
        return False
    is_word = len(stem) > 2 and zipf(stem, "en") >= _COMMON_ZIPF
    if mark in ("—", "–"):
        return later[0].startswith(stem) and later[0] != stem and not is_word
    if stem in _PREFIXES:  # `re- record` and `the re- the path`, but not `re- enter`
        is_syllable = len(stem) <= 2 and stem != "no"
        return later[0].startswith(stem) or (is_syllable and later[0] in small.OPEN_WORDS)
    if any(word.startswith(stem) for word in later):
        return True
    is_slight = stem in small.OPEN_WORDS or (len(stem) <= _LONGEST_UNREADABLE and not is_word)
    return is_slight and not _MAY_NEGATE.match(stem)


def _is_meant(tokens: Sequence[TextToken], index: int, stem: str) -> bool:
    """Whether it is a number, a grade such as `A-`, or the `short-` of `short- and long-term`."""
    token, later = tokens[index], tokens[index + 1 : index + 1 + _WORDS_TO_RESUME]
    is_unit = len(stem) > _LONGEST_UNREADABLE and is_numeric(word_before(tokens, index))
    if is_numeric(stem) or is_unit or (len(stem) == 1 and cues.follows_label(tokens, index)):
        return True
    joins = later[0].word in ("and", "or", "to", "versus") or token.trail == ","
    if joins and any("-" in each.core.strip("-") for each in later):
        return True
    if not token.core.isupper() or stem == "i" or later[0].core.startswith(stem.upper()):
        return False
    starts_again = later[0].word.startswith(stem) or later[0].word in small.OPEN_WORDS
    return not (opens_sentence(tokens, index) and starts_again)


def _is_unmarked(tokens: Sequence[TextToken], index: int) -> bool:
    """Whether it is a fragment as recognisers write them, with no hyphen: `cust customers`."""
    stem, following = tokens[index].core, word_after(tokens, index)
    if not (stem.isalpha() and stem.islower() and len(following) > 1) or stem == "a":
        return False
    resumes = following.startswith(stem) and following != stem
    if len(stem) > 1 and stem not in ("th", "wh", "sh"):
        return resumes and len(following) > len(stem) + 1 > 3 and zipf(stem, "en") < _RARE_ZIPF
    before = word_before(tokens, index)
    if before in small.DETERMINERS or len(before) == 1 or cues.follows_label(tokens, index):
        return False  # `the t test`, `a b c`, `vitamin c`
    if resumes and following in small.OPEN_WORDS:
        return bool(tokens[index].follows_gap) or before in ("", *small.JOINERS)
    return stem != "i" and before in small.SUBJECTS  # `we s we left`
