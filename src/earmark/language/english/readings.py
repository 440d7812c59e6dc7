"""How the words of a transcript may have been said, for models that write only letters."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise, product

from earmark.language.english.numbers import number_readings, ordinal, plural
from earmark.language.english.spoken import spoken_forms
from earmark.language.text import fold

_MOST_READINGS = 12
_LONGEST_WORD = 60
_NUMBER = re.compile(
    r"(?P<currency>[$€£¥₹])?(?P<whole>\d{1,3}(?:,\d{3})+|\d+|(?<![\w.])(?=\.\d))"
    r"(?:\.(?P<fraction>\d+))?(?P<ending>(?:st|nd|rd|th|'?s)\b)?"
)
_CURRENCIES = {"$": "dollars", "€": "euros", "£": "pounds", "¥": "yen", "₹": "rupees"}
_SCALES = ("thousand", "million", "billion", "trillion")


def readings(words: Sequence[str]) -> list[list[str]]:
    """For each word, lower-case phrases. `$4 billion` has its `dollars` after the second."""
    found = []
    for before, word in pairwise(["", *words]):
        own = _readings(word[:_LONGEST_WORD].replace("’", "'"))
        if own and own[0] in _SCALES and (currency := _CURRENCIES.get(before.lstrip("(US")[:1])):
            own.append(f"{own[0]} {currency}")
        found.append(own)
    return found


def _readings(word: str) -> list[str]:
    parts, position = [], 0
    for number in _NUMBER.finditer(word):
        parts += [_word_readings(word[position : number.start()]), _number(number)]
        position = number.end()
    parts.append(_word_readings(word[position:]))
    choices = islice(product(*filter(None, parts)), _MOST_READINGS)
    return list(dict.fromkeys(" ".join(choice) for choice in choices))


def _word_readings(text: str) -> list[str]:
    forms = [form for form in spoken_forms(text) if not re.search(r"[\d&%]", form)]
    spelled = [re.sub(r"\b[A-Z]{2,5}\b", lambda found: " ".join(found[0]), form) for form in forms]
    joined = [form.replace(" ", "") for form in forms[:1]]
    return list(dict.fromkeys(map(fold, [*forms, *spelled, *joined])))


def _number(number: re.Match[str]) -> list[str]:
    whole, fraction = number["whole"].replace(",", ""), number["fraction"]
    wholes = _whole(whole) if whole else []
    said = wholes
    if fraction:
        point = f"point {number_readings(fraction)[-1]}"
        said = [f"{each} {point}" for each in wholes[:1]] + [point] * (not whole.strip("0"))
    if ending := number["ending"]:
        return [ordinal(each) if ending[-1] != "s" else plural(each) for each in said]
    if currency := _CURRENCIES.get(number["currency"]):
        said = [*said[:3], *(f"{each} {currency}" for each in said[:3])]
        if fraction and len(fraction) == 2:
            cents = number_readings(str(int(fraction)))[0]
            said.append(f"{cents} cents")
            for each in wholes[:1]:
                said += [f"{each} {cents}", f"{each} {currency} and {cents} cents"]
    return said


def _whole(digits: str) -> list[str]:
    if 6 < len(digits) <= 9 and digits.endswith("000000"):
        return [f"{each} million" for each in _whole(digits[:-6])]
    cardinal, *others = number_readings(digits)
    british = re.sub(r"(hundred|thousand) (?!.*(hundred|thousand))", r"\1 and ", cardinal)
    return list(dict.fromkeys([cardinal, british, *others]))
