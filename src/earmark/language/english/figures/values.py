"""The value of a run of number words. Each function gives None unless it can read them all."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from earmark.language.english.numbers import TENS, UNITS, ordinal, plural

SMALL = {word: n for n, word in enumerate(UNITS)} | {w: 10 * n for n, w in enumerate(TENS, 2)}
NAMED_SCALES = {"million": 10**6, "billion": 10**9, "trillion": 10**12}
SCALES = {"hundred": 100, "thousand": 1000} | NAMED_SCALES
ORDINALS = {ordinal(word): word for word in [*SMALL, *SCALES]}
DECADES = {plural(word): word for word in TENS}
NOUGHTS = ("oh", "o", "zero", "nought", "naught")
_REPEATS = {"double": 2, "triple": 3}
DIGITS = re.compile(r"[0-9]+(,[0-9]{3})*(\.[0-9]+)?")
_LONGEST_NUMBER = 40  # In words. The longest below a thousand trillion has 29.


class Amount(NamedTuple):
    """`43.7 billion`, with the digits that were said."""

    digits: str
    scale: str = ""

    @property
    def value(self) -> float:
        return float(self.digits.replace(",", "")) * NAMED_SCALES.get(self.scale, 1)


def amount(words: Sequence[str]) -> Amount | None:
    if not words or len(words) > _LONGEST_NUMBER:
        return None
    *number, last = words
    if last in NAMED_SCALES and not NAMED_SCALES.keys() & set(number):
        digits = _digits(["one"] if number == ["a"] else number)
        return Amount(digits, last) if digits else None
    if last == "thousand" and ("point" in number or "half" in number):
        digits = _digits(number)
        return (
            Amount(f"{float(digits.replace(',', '')) * 1000:,.0f}") if _is_short(digits) else None
        )
    digits = _digits(words)
    return Amount(digits) if digits else None


def cardinal(words: Sequence[str]) -> int | None:
    if not words or len(words) > _LONGEST_NUMBER:
        return None
    size, cut = max((SCALES.get(word, 0), index) for index, word in enumerate(words))
    if not size:
        return _under_hundred(words)
    head, tail = list(words[:cut]), list(words[cut + 1 :])
    times = 1 if head == ["a"] else cardinal(head)
    rest = cardinal(tail[tail[0] == "and" :]) if tail else 0
    if not times or times >= size or rest is None or rest >= size or (tail and not rest):
        return None
    return times * size + rest


def ordinal_value(words: Sequence[str]) -> int | None:
    return cardinal([*words[:-1], ORDINALS[words[-1]]]) if words and words[-1] in ORDINALS else None


def pair(words: Sequence[str]) -> tuple[int, int] | None:
    """The halves of `nineteen oh five` or `ten thirty`, as years and times are said."""
    first, rest = SMALL.get(words[0]) if words else None, words[1:]
    if len(rest) == 2 and rest[0] in NOUGHTS:
        second = SMALL.get(rest[1], 0)
        return (first, second) if first and 0 < second < 10 else None
    last = _under_hundred(rest)
    return (first, last) if first and last and last >= 10 else None


def digit_string(words: Sequence[str]) -> str:
    """The digits of a number that is read out in pieces: `double oh seven`, `twelve thirty one`."""
    digits = ""
    for before, word in pairwise(["", *words]):
        value = 0 if word in NOUGHTS else SMALL.get(word)
        if word.isdecimal():
            digits += word
        elif word in ("hundred", "thousand") and SMALL.get(before):
            digits += str(SCALES[word])[1:]
        elif value is None:
            if word not in _REPEATS:
                return ""
        elif before in TENS and 0 < value < 10:
            digits = digits[:-1] + str(value)
        else:
            digits += str(value) * _REPEATS.get(before, 1)
    return "" if words and words[-1] in _REPEATS else digits


def _is_short(digits: str) -> bool:
    """Whether it is a decimal with at most three digits on each side of the point."""
    return bool(re.fullmatch(r"\d{1,3}\.\d{1,3}", digits))


def _under_hundred(words: Sequence[str]) -> int | None:
    match [SMALL.get(word) for word in words]:
        case [value]:
            return value
        case [int(tens), int(units)] if tens >= 20 and 0 < units < 10:
            return tens + units
    return None


def _digits(words: Sequence[str]) -> str:
    """The number in digits, or an empty string if the words are not a number."""
    words = list(words)
    if len(words) == 1 and DIGITS.fullmatch(words[0]):
        return words[0]
    if words[-3:] == ["and", "a", "half"]:
        # The half of `a million and a half` is not 0.5.
        if len(words) == 3 or words[-4] in SCALES:
            return ""
        words[-3:] = "point", "five"
    if "point" not in words:
        return "" if (value := cardinal(words)) is None else f"{value:,}"
    head, tail = words[: words.index("point")], words[words.index("point") + 1 :]
    whole = 0 if not head or (len(head) == 1 and head[0] in NOUGHTS) else cardinal(head)
    places = [0 if word in NOUGHTS else SMALL.get(word, 10) for word in tail]
    decimals = "".join(map(str, places)) if max(places, default=10) < 10 else _under_hundred(tail)
    return f"{whole:,}.{decimals}" if whole is not None and decimals else ""
