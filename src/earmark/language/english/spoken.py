"""The ways in which a written term is said."""

import re
import unicodedata
from itertools import islice, product

from earmark.language.english.names import COMPANY_ENDING
from earmark.language.english.numbers import number_readings, ordinal, plural
from earmark.language.text import TRADE_MARKS, letters

_MOST_FORMS = 12
_SYMBOLS = {
    "&": ["&", "and"],
    "+": ["plus"],
    "@": ["at"],
    "#": ["sharp", "number"],
    "%": ["%", "percent"],
}
_COMPANY_ENDING = re.compile(rf"(,?\s+(&\s+)?({COMPANY_ENDING})\.?)+$", re.IGNORECASE)
_PART = re.compile(
    r"[^\W\d_]+(?:'[^\W\d_]+)*"
    r"|(?:\d+(?i:st|nd|rd|th)|\d+0s)(?![^\W\d_])"  # 21st, 1990s
    r"|\d+|[&+@#%]|\.(?=\w)"
)
_SAID_IN_FULL = {
    "mr": ["mister"],
    "dr": ["doctor"],
    "st": ["saint", "street"],
    "jr": ["junior"],
    "mt": ["mount"],
}
_ONE_AFTER_ARTICLE = re.compile(r"(?<=\ba )one (?=hundred|thousand)")  # a 100-day plan
_PUNS = {"2": "to", "4": "for"}  # B2B, Ready4Work.
# `I` and `X` are far more often a word and a letter.
_ROMAN = dict(
    pair.split("=") for pair in "II=2 III=3 IV=4 V=5 VI=6 VII=7 VIII=8 IX=9 XI=11 XII=12".split()
)


def spoken_forms(text: str) -> list[str]:
    """Readings of `text` as words between spaces, the written one first. Case is kept.

    `R&D` gives `R & D` and `R and D`; `Phi-4` gives `Phi 4` and `Phi four`.
    """
    parts = _parts(text)
    choices = list(map(_readings, ["", *parts], parts, [*parts[1:], ""]))
    forms = [*islice(product(*choices), _MOST_FORMS - 1), [each[-1] for each in choices]]
    said = [" ".join(filter(None, form)) for form in forms]
    said += [_ONE_AFTER_ARTICLE.sub("", form) for form in said]
    return list(dict.fromkeys(filter(letters, said)))


def written_parts(text: str) -> list[str]:
    """The words, numbers and symbols of `text`, which need no language to be told apart."""
    return [part for part in _parts(text) if letters(part)]


def short_forms(text: str) -> list[str]:
    """Written names inside a formal one: `Acme, Inc.` has `Acme`; `Acme Labs (AL)` has two."""
    if bracketed := re.fullmatch(r"(.+?)\s*\((.+)\)", text):
        return [*bracketed.groups(), *short_forms(bracketed[1])]
    short = _COMPANY_ENDING.sub("", text)
    return [short] if short != text else []


def _parts(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text.translate(TRADE_MARKS)).replace("’", "'")
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text)  # PlayStation, but not McRae or eBay.
    return _PART.findall(text)


def _readings(previous: str, part: str, following: str) -> list[str]:
    if part == ".":
        if following.isdecimal():
            return ["", "point"]
        return ["", "dot"] if len(following) > 1 else [""]
    if part.isdecimal():
        pun = [_PUNS[part]] if part in _PUNS and following.isalpha() else []
        return [part, *pun, *number_readings(part)]
    if ending := re.fullmatch(r"(\d+)(\D+)", part):
        return [part, _inflected(*ending.groups())]
    if part in _ROMAN and previous.isalpha():  # Alone, `IV` is no number.
        return [part, _ROMAN[part], *number_readings(_ROMAN[part])]
    if part.casefold() in _SAID_IN_FULL and not part.isupper():
        return [part, *_SAID_IN_FULL[part.casefold()]]
    return _SYMBOLS.get(part, [part])


def _inflected(digits: str, ending: str) -> str:
    """`21st` is `twenty first`, and `1990s` is `nineteen nineties`."""
    readings = number_readings(digits)
    return plural((readings[:-1] or readings)[-1]) if ending == "s" else ordinal(readings[0])
