"""Combining marks, which Unicode normalisation sorts in time quadratic in the length of a run."""

import re
import unicodedata
from functools import cache

from earmark.errors import InputError

_MOST_ON_A_LETTER = 30  # The limit of Unicode's stream-safe text format (UAX #15).
# No mark lies outside this range. The two Japanese signs are letters that normalise to marks.
_CODES, _VOICING = range(0x300, 0x1F000), "\uff9e\uff9f"
_ANY_RUN = re.compile(rf"[^\x00-\u02ff]{{{_MOST_ON_A_LETTER + 1}}}")


def without_surplus_marks(text: str) -> str:
    """With each run of marks cut to 30, which is more than any script needs."""
    return _surplus().sub(r"\1", text) if _ANY_RUN.search(text) else text


def check_marks(text: str, name: str) -> None:
    """Refuse an over-long run of marks, in text that must be kept as it is and cannot be cut."""
    if without_surplus_marks(text) != text:
        raise InputError(f"{name}: has over {_MOST_ON_A_LETTER} combining marks on one letter")


@cache
def _surplus() -> re.Pattern[str]:
    marks = "".join(c for c in map(chr, _CODES) if unicodedata.category(c) == "Mn") + _VOICING
    marks += "".join(c for c in map(chr, _CODES) if unicodedata.combining(c))
    return re.compile(rf"([{marks}]{{{_MOST_ON_A_LETTER}}})[{marks}]+")
