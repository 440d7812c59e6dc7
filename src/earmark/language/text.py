"""Comparing spellings, whatever their case, accents and punctuation."""

import unicodedata
from functools import lru_cache

from earmark.language.marks import without_surplus_marks

# Letters that Unicode does not take apart into a base and an accent.
_PLAIN = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ħ": "h"}
)
TRADE_MARKS = str.maketrans("", "", "™℠")  # Unicode would spell these out as TM and SM.


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    text = without_surplus_marks(text).translate(TRADE_MARKS)
    parts = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return "".join(char for char in parts if not unicodedata.combining(char))


@lru_cache(100_000)
def letters(text: str) -> str:
    """The folded text without spaces or silent marks: `Phi-4` and `phi 4` are both `phi4`."""
    return "".join(char for char in fold(text) if char.isalnum() or char in "&%")
