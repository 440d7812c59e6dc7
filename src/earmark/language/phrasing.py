"""Where a text in any language divides into sentences and phrases."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from earmark.language.bonds import Bond
from earmark.language.english import phrasing as english
from earmark.language.english.sentences import ends_sentence, is_title
from earmark.language.fillers import is_filler
from earmark.language.frequencies import COUNTED, zipf
from earmark.language.text import letters

_CLAUSE_MARKS = tuple(",;:—–…)，、；：،؛।؟")
_CLOSING_MARKS = ",.;:?!…%»)]"
# Words this common are nearly all articles, prepositions, conjunctions, pronouns and auxiliaries.
_FUNCTION_ZIPF = 6.2


def bonds(words: Sequence[str], code: str, terms: Collection[str] = ()) -> list[Bond]:
    """The bond between each word and the next, in the language with this code."""
    found: list[Bond] = []
    first = 0
    for stop, word in enumerate(words, 1):
        if stop == len(words) or ends_sentence(word, words[stop]):
            found += [*_in_sentence(words[first:stop], code), Bond.NONE]
            first = stop
    for at, (left, right) in enumerate(pairwise(words)):
        # French sets its marks apart: `« oui »`, `5 %`.
        if not right.strip(_CLOSING_MARKS) or not left.strip("«([¿¡") or is_title(left):
            found[at] = Bond.UNIT
    for at in _inside_terms(words, terms):
        found[at] = Bond.UNIT
    return found[:-1]


def _in_sentence(words: Sequence[str], code: str) -> list[Bond]:
    """The bonds in one sentence. Fillers are looked past: `the uh | store` is `the | store`."""
    places = [at for at, word in enumerate(words) if not is_filler(word.rstrip(",."), code)]
    said = tuple(words[at] for at in places)
    if code == "en":
        between = english.bonds(said)
    else:
        between = [_by_frequency(left, right, code) for left, right in pairwise(said)]
    found = [Bond.MODIFIER] * (len(words) - 1)
    for (at, following), bond in zip(pairwise(places), between, strict=True):
        is_name = at > 0 or bond < Bond.FUNCTION_WORD  # Any first word has a capital.
        if is_name and _are_capitals(words[at], words[following]):
            bond = Bond.UNIT
        # A filler goes better with what follows it.
        found[at:following] = [bond] + [max(bond, Bond.COMPLEMENT)] * (following - at - 1)
    return found


def _by_frequency(left: str, right: str, code: str) -> Bond:
    """The bond in a language other than English, judged by marks, digits and common words."""
    if left.rstrip("\"”»'’").endswith(_CLAUSE_MARKS):
        return Bond.PUNCTUATION
    if _is_function_word(left, code):
        return Bond.FUNCTION_WORD
    if _is_function_word(right, code):
        return Bond.PHRASE
    return Bond.UNIT if left[-1].isdigit() or right[0].isdigit() else Bond.COMPLEMENT


def _is_function_word(word: str, code: str) -> bool:
    return code in COUNTED and word.isalpha() and zipf(word, code, True) >= _FUNCTION_ZIPF


def _are_capitals(left: str, right: str) -> bool:
    """Whether both begin with a capital and no mark but an initial's stands between them."""
    is_open = left[-1] == "." or not unicodedata.category(left[-1]).startswith("P")
    is_pronoun = right == "I" or right.startswith(("I'", "I’"))
    return left[0].isupper() and right[0].isupper() and is_open and not is_pronoun


def _inside_terms(words: Sequence[str], terms: Collection[str]) -> Iterator[int]:
    """The index of each word of a term but its last."""
    wanted = {tuple(map(letters, term.split())) for term in terms}
    keys = [letters(word) for word in words]
    for length in {len(each) for each in wanted if len(each) > 1}:
        for first in range(len(keys) - length + 1):
            *head, last = keys[first : first + length]
            if (*head, last) in wanted or (*head, last.removesuffix("s")) in wanted:
                yield from range(first, first + length - 1)
