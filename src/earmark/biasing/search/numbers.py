"""A term may respell the number that was said, and may never make it another.

A code such as `H100` or `GPT-4o` counts as a number, with the single letters beside its digits.
"""

import re
from collections.abc import Collection, Sequence
from itertools import compress, groupby, pairwise
from typing import NamedTuple

from earmark.language.phones import blurred
from earmark.language.protocol import Language

_TOKEN = re.compile(r"\d+|[^\W\d_]+|(?<=\d)[.,](?=\d)")
_THOUSANDS_MARK = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_ROMAN = re.compile("I{2,3}|IV|VI{1,3}|IX|XI{1,3}")
_SIGNED = re.compile(r"([$€£¥+−]|(?<!\w)[-.])\s?$")


class Numbers(NamedTuple):
    value: tuple[str, ...] = ()
    """The digits, number words and decimal points, in order."""
    sounds: tuple[str, ...] = ()
    """The blurred phones of each number or code."""

    def agree(self, phones: str, other: "Numbers", other_phones: str) -> bool:
        """Whether a replacement keeps the numbers.

        Each side's numbers must equal the other's, or be heard in it, as `ten` is in `Tencent`.
        """
        if self.value and other.value and self.value != other.value:
            return False
        sides = (self, other, blurred(other_phones)), (other, self, blurred(phones))
        return all(
            sound in heard or sound in theirs.sounds
            for ours, theirs, heard in sides
            for sound in ours.sounds
        )


NO_NUMBERS = Numbers()


def numbers_in(words: Sequence[str], language: Language, puns: Collection[str] = ()) -> Numbers:
    """`puns` are words that stand for digits, as `to` does in `B2B`."""
    tokens = _TOKEN.findall(_THOUSANDS_MARK.sub("", " ".join(words)))
    numeric = [token in puns or _is_numeric(token, language) for token in tokens]
    if not any(numeric):
        return NO_NUMBERS
    for at in range(1, len(tokens) - 1):
        if tokens[at] in (".", ",", "point", "oh") and numeric[at - 1] and numeric[at + 1]:
            numeric[at], tokens[at] = True, "oh" if tokens[at] == "oh" else "point"
    # A code's letters, a sign and a unit are no part of the value, and must be heard all the same.
    joined = [language.continues_number(*pair) for pair in pairwise(tokens)]
    belongs = [
        is_number or _is_code_letter(token, words) or any(joined[max(at - 1, 0) : at + 1])
        for at, (token, is_number) in enumerate(zip(tokens, numeric, strict=True))
    ]
    sounds = []
    for _, group in groupby(range(len(tokens)), belongs.__getitem__):
        run = list(group)
        if any(numeric[at] for at in run):
            said = (_phones(tokens[at], numeric[at], language) for at in run)
            sounds.append(blurred("".join(said)))
    return Numbers(tuple(token.lower() for token in compress(tokens, numeric)), tuple(sounds))


def cuts_a_number(before: str, words: Sequence[str], after: str, language: Language) -> bool:
    """Whether `words` hold only a part of a figure, or hold it without its sign or unit."""
    first, last = _TOKEN.findall(words[0])[:1], _TOKEN.findall(words[-1])[-1:]
    if first and _is_numeric(first[0], language):
        previous = re.search(r"(\w+)[ -]$", before)
        if _SIGNED.search(before) or (previous and language.continues_number(previous[1], *first)):
            return True
    following = re.match(r"[ -]?(%|\w+)", after)
    return bool(
        last
        and following
        and _is_numeric(last[0], language)
        and (following[1] == "%" or language.continues_number(last[0], following[1]))
    )


def _is_numeric(token: str, language: Language) -> bool:
    return token.isdigit() or language.is_number(token) or bool(_ROMAN.fullmatch(token))


def _is_code_letter(token: str, words: Sequence[str]) -> bool:
    is_article = token == "a" and token in words
    return len(token) == 1 and not is_article


def _phones(token: str, is_number: bool, language: Language) -> str:
    return language.phones(token) if is_number or len(token) > 1 else language.spelled(token)
