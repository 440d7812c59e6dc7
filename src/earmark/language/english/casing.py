"""Lists typed all in capitals, whose case says nothing about how a term is written."""

import re
from collections.abc import Sequence

from earmark.language.english.names import VOWELLESS_ABBREVIATIONS
from earmark.language.english.sounds import is_word
from earmark.language.text import fold

# In letters. A list of acronyms alone is rightly in capitals, and must not be recased.
_LONGEST_ACRONYM = 4
_LONGEST_LONE_ACRONYM = 5  # Those said as words, such as NASA and DARPA, are in the dictionary.
_MANY_WORDS = 25
_LINKING_WORDS = frozenset({"of", "and", "the", "for"})
# Too long to be told from a name by their letters, and common in business, medicine or law.
_LONG_ACRONYMS = frozenset(
    "ASCII ASEAN COVID DARPA EBITA EBITDA EBITDAR ERISA EURIBOR FINRA HIPAA LIBOR NAFTA NASCAR "
    "NSAID OPEC SCADA UNESCO UNHCR UNICEF USAID USMCA".split()
)
_ENDING = re.compile(
    r"((?<=\w['’])(S|T|D|M|RE|LL|VE)|(?<=\d)(ST|ND|RD|TH)|(?<=\d0)S|(?<=\w\.)(COM|NET|ORG))\b"
)
_JOINED = re.compile(r"\w{1,2}&\w|(?<=\w&)\w{1,2}\b")  # Initials, as in AT&T.


def typed_in_capitals(terms: Sequence[str]) -> bool:
    """Whether the list's case says nothing: all, or a large part, is upper case and no acronym."""
    if " ".join(terms).isupper():
        longer = " ".join(term for term in terms if len(term) > _LONGEST_LONE_ACRONYM)
        return not all(map(_is_acronym, re.findall(r"[^\W\d_]+", longer)))
    shouted = (word for term in terms if term.isupper() for word in re.findall("[A-Z]{5,}", term))
    return sum(map(is_word, shouted)) >= _MANY_WORDS


def natural_case(term: str) -> str:
    """Recase an upper-case term: `BANK OF NYC` becomes `Bank of NYC`."""

    def recased(found: re.Match[str]) -> str:
        word = found[0]
        if found.start() and word.lower() in _LINKING_WORDS:
            return word.lower()
        if _ENDING.match(term, found.start()):
            return word.lower()
        is_initials = _is_acronym(word) or _JOINED.match(term, found.start())
        if is_initials and word not in VOWELLESS_ABBREVIATIONS:
            return word
        return re.sub("^Mc.", _last_upper, word.capitalize())

    return re.sub(r"[^\W\d_]+", recased, term)


def _last_upper(found: re.Match[str]) -> str:
    return found[0][:-1] + found[0][-1].upper()


def _is_acronym(word: str) -> bool:
    if word in _LONG_ACRONYMS or re.fullmatch("[b-df-hj-np-tv-xz]+", fold(word)):
        return True
    return len(word) <= _LONGEST_ACRONYM and not is_word(word)
