"""Numbers as English words."""

import re
from functools import cache

UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ODD_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_SCALES = ("hundred", "thousand", "million", "billion", "trillion")
_CARDINALS = frozenset([*UNITS, *TENS, *_SCALES])
# Before a number and after it, these make it another figure.
_SIGNS = ("minus", "negative", "point")
_UNITS_OF_MEASURE = ("percent", "dollars", "cents", "euros", "pounds", "basis", "%")


def is_number(word: str) -> bool:
    return word.lower() in _CARDINALS or word.lower() in _ordinals()


def is_numeric(word: str) -> bool:
    """Whether it is a number, in words or in digits, or holds one: `twenty-five`, `$5`."""
    return any(is_number(part) or part[:1].isdigit() for part in word.lstrip("$€£").split("-"))


def continues_number(word: str, following: str) -> bool:
    """True of `twenty one`, `two million` and `ten percent`, but not of `three twenty`."""
    word, following = word.lower(), following.lower()
    first, second = (each in _CARDINALS or each[:1].isdigit() for each in (word, following))
    if first and following in (*_SCALES, *_UNITS_OF_MEASURE, "point"):
        return True
    if word in TENS:
        return following in UNITS[1:10]
    return second and (word in _SIGNS or (word in _SCALES and following in _CARDINALS))


def number_readings(digits: str) -> list[str]:
    """`365` is `three hundred sixty five`, `three sixty five` or `three six five`."""
    one_by_one = " ".join(UNITS[int(digit)] for digit in digits)
    if len(digits) > 6 or (len(digits) > 1 and int(digits[0]) == 0):
        return [one_by_one]
    readings = [_cardinal(int(digits))]
    if len(digits) in (3, 4) and int(digits) % 1000:
        first, last = divmod(int(digits), 100)
        rest = f"{'oh ' * (last < 10)}{_cardinal(last)}" if last else "hundred"
        readings.append(f"{_cardinal(first)} {rest}")
    return list(dict.fromkeys([*readings, one_by_one]))


def ordinal(cardinal: str) -> str:
    """`twenty one` gives `twenty first`."""
    *words, last = cardinal.split()
    return " ".join([*words, _ODD_ORDINALS.get(last) or re.sub("y$", "ie", last) + "th"])


def plural(cardinal: str) -> str:
    """`nineteen ninety` gives `nineteen nineties`."""
    return re.sub("y$", "ie", cardinal) + "s"


@cache
def _ordinals() -> frozenset[str]:
    return frozenset(map(ordinal, _CARDINALS))


def _cardinal(number: int) -> str:
    if number < 20:
        return UNITS[number]
    if number < 100:
        head, rest = TENS[number // 10 - 2], number % 10
    else:
        size, name = (100, "hundred") if number < 1000 else (1000, "thousand")
        head, rest = f"{_cardinal(number // size)} {name}", number % size
    return f"{head} {_cardinal(rest)}" if rest else head
