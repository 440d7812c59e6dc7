"""Writing spoken numbers as figures.

A phrase is a whole run of number words. It is written only if all of it has one reading, so
`twenty four seven` and `five five five twelve twelve` stay as they are.
"""

from collections.abc import Sequence
from dataclasses import replace

from earmark.language.english.figures.calendar import calendar_figure
from earmark.language.english.figures.doubts import outside_codes
from earmark.language.english.figures.phrases import Figure, phrases_in
from earmark.language.english.figures.quantities import quantity_figures
from earmark.language.tokens import TextToken


def with_figures(tokens: Sequence[TextToken]) -> list[TextToken]:
    """One speaker's tokens, with their spoken numbers written as figures."""
    phrases = outside_codes(phrases_in(tokens))
    dated = {phrase.first: found for phrase in phrases if (found := calendar_figure(phrase))}
    figures = [*dated.values(), *quantity_figures([p for p in phrases if p.first not in dated])]
    result: list[TextToken] = []
    done = 0
    for figure in sorted(figures):
        if figure.first >= done and not any(t.is_fixed for t in tokens[figure.first : figure.stop]):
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
