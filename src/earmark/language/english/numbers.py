"""Numbers as English words."""

import re

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ODD_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}


def number_readings(digits: str) -> list[str]:
    """`365` is `three hundred sixty five`, `three sixty five` or `three six five`."""
    one_by_one = " ".join(_UNITS[int(digit)] for digit in digits)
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


def _cardinal(number: int) -> str:
    if number < 20:
        return _UNITS[number]
    if number < 100:
        head, rest = _TENS[number // 10 - 2], number % 10
    else:
        size, name = (100, "hundred") if number < 1000 else (1000, "thousand")
        head, rest = f"{_cardinal(number // size)} {name}", number % size
    return f"{head} {_cardinal(rest)}" if rest else head
