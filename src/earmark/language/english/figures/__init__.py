"""Writing spoken numbers as figures, and addresses and abbreviations in their written forms.

A phrase is a whole run of number words. It is written only if all of it has one reading, so
`fifty fifty` and `two five hundred milligram tablets` stay as they are.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from earmark.language.english.figures.abbreviations import abbreviation_figures
from earmark.language.english.figures.addresses import (
    UNFINISHED_ADDRESS,
    email_figures,
    web_figures,
)
from earmark.language.english.figures.calendar import calendar_figure
from earmark.language.english.figures.doubts import outside_codes
from earmark.language.english.figures.phrases import Figure, phrases_in
from earmark.language.english.figures.quantities import price_figure, quantity_figures
from earmark.language.english.figures.shorthand import shorthand_figure
from earmark.language.english.figures.telephone import UNFINISHED_NUMBER, telephone_figures
from earmark.language.tokens import TextToken

_UNFINISHED = re.compile(rf"(?<!\S)(?:{UNFINISHED_ADDRESS}|{UNFINISHED_NUMBER})$", re.IGNORECASE)


def with_figures(tokens: Sequence[TextToken]) -> list[TextToken]:
    """One speaker's tokens, with numbers, addresses and abbreviations as they are written."""
    # Each step reads what the one before wrote: `mark 23 at example dot com`.
    steps = abbreviation_figures, telephone_figures, _number_figures, email_figures, web_figures
    for step in steps:
        tokens = _written(tokens, step(tokens))
    return list(tokens)


def unfinished_length(words: Sequence[str]) -> int:
    """How many of the last words may be an address or a telephone number that goes on."""
    found = _UNFINISHED.search(" ".join(words))
    return len(found[0].split()) if found else 0


def _number_figures(tokens: Sequence[TextToken]) -> Iterator[Figure]:
    phrases, others = list(phrases_in(tokens)), []
    yield from filter(None, map(shorthand_figure, phrases))
    for phrase in outside_codes(phrases):
        if figure := price_figure(phrase) or calendar_figure(phrase):
            yield figure
        else:
            others.append(phrase)
    yield from quantity_figures(others)


def _written(tokens: Sequence[TextToken], figures: Iterable[Figure]) -> list[TextToken]:
    """Of figures that overlap, the first and longest is written."""
    result: list[TextToken] = []
    done = 0
    for figure in sorted(figures, key=lambda figure: (figure.first, -figure.stop)):
        # A listed term stays as it is, but may be part of an address: `Amazon dot com`.
        fixed = (token.word for token in tokens[figure.first : figure.stop] if token.is_fixed)
        keeps_terms = all(word.isalpha() and f"{word}." in figure.text.lower() for word in fixed)
        if figure.first >= done and keeps_terms:
            result += *tokens[done : figure.first], *_tokens(figure, tokens)
            done = figure.stop
    return [*result, *tokens[done:]]


def _tokens(figure: Figure, tokens: Sequence[TextToken]) -> list[TextToken]:
    """A figure's tokens. In `$43.7 billion`, the second takes the time of `billion dollars`."""
    old = tokens[figure.first : figure.stop]
    first, _, second = figure.text.partition(" ")
    cuts = [i for i, token in enumerate(old) if i and second and token.word == second]
    parts = [(first, old[: cuts[0]]), (second, old[cuts[0] :])] if cuts else [(figure.text, old)]
    return [
        replace(part[0], core=text, trail=part[-1].trail, stop=part[-1].stop)
        for text, part in parts
    ]
