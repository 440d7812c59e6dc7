"""Telephone numbers, and other numbers that are read out digit by digit."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from earmark.language.english.figures import values
from earmark.language.english.figures.patterns import Found, any_of, find, whole_words
from earmark.language.english.figures.phrases import Figure
from earmark.language.english.figures.units import is_plural
from earmark.language.english.figures.values import NOUGHTS, SMALL
from earmark.language.english.numbers import continues_number
from earmark.language.tokens import TextToken, word_after

_WORD = any_of(frozenset([*SMALL, *NOUGHTS, "double", "triple", "hundred", "thousand"]))
_GROUP = rf"(?:\d+(?:-\d+)*|{_WORD}(?:-{_WORD})*)"
_DIGITS = whole_words(rf"(?P<plus>plus |\+)?(?P<digits>{_GROUP}(?:,? {_GROUP})*)")
UNFINISHED_NUMBER = rf"(?:plus |\+)?{_GROUP}(?:,? {_GROUP}){{2,}},?"
_DIALLED = (
    any_of(r"call\w* dial\w* ring phone telephone text fax reach\w* contact cell mobile hotline")
    + r"( (me|us|him|her|them|back|number|is|now|today|toll.free))*:? □"
)
_OF_CALLS = (
    f"{_DIALLED}|"
    + any_of(r"call\w* dial\w* ring phone text fax reach\w* contact")
    + r"( \S+){0,4} (on|at) □|"
    + r"(\b(my|our|your|his|her|their|the|new|home|work|office|direct|free)|'s) (number|line)"
    r"( to call)?( is|'s|:|,) □"
)
_OF_CODES = (
    any_of("number code pin extension room flight id passcode zip suite") + r"( is|:)? □(?!,? or)"
)
# The lengths of the groups in a North American number, by its count of digits.
_GROUPS = {7: (3, 4), 10: (3, 3, 4), 11: (1, 3, 3, 4)}
_LENGTHS_ELSEWHERE = range(9, 16)  # With the leading 0 or the country's code. E.164 allows 15.


def telephone_figures(tokens: Sequence[TextToken]) -> Iterator[Figure]:
    for found in find(_DIGITS, tokens):
        if re.fullmatch(r"\+?[\d-]+", found.match[0]):
            continue
        said = re.split(r", |(?<=\d) (?=\d\d)|-(?=\d)", found.match["digits"].lower())
        groups = [values.digit_string(re.split("[ -]", group)) for group in said]
        after = word_after(tokens, found.stop - 1)
        is_amount = is_plural(after) or continues_number("one", after)
        if not all(groups) or found.prefix or found.suffix or is_amount:
            continue
        if text := _telephone(found, groups) or _code(found, groups):
            yield found.figure(text)


def _telephone(found: Found, groups: list[str]) -> str:
    digits, said = "".join(groups), found.match["digits"].lower()
    if found.match["plus"] or digits[0] == "0":  # Each country groups them in its own way.
        is_number = len(digits) in _LENGTHS_ELSEWHERE and found.has(_OF_CALLS)
        return "+" * bool(found.match["plus"]) + " ".join(groups) if is_number else ""
    sizes = _GROUPS.get(len(digits))
    if not sizes or (digits[0] == "1") != (sizes[0] == 1) or values.amount(said.split()):
        return ""
    cuts = list(accumulate(sizes, initial=0))
    # Only the last four digits are also said in twos.
    if not set(accumulate(map(len, groups))) <= {*cuts, len(digits) - 2}:
        return ""
    is_count = digits in "01234567890 9876543210"
    is_plain = len(groups) >= len(sizes) and len(said.split()) == len(digits) and not is_count
    if not (found.has(_OF_CALLS) or (is_plain and not found.has(_OF_CODES))):
        return ""
    return "-".join(digits[cut : cut + size] for cut, size in zip(cuts, sizes, strict=False))


def _code(found: Found, groups: list[str]) -> str:
    """`extension two one four`, `call nine one one`, but not `call at nine oh five`."""
    words = re.split("[ -]", found.match[0])
    is_spelt = len(groups) == 1 and len(groups[0]) == len(words) > 2 and not found.match["plus"]
    return groups[0] if is_spelt and found.has(f"{_OF_CODES}|{_DIALLED}") else ""
