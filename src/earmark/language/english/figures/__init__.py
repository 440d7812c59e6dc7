"""Writing spoken numbers as figures.

A phrase is a whole run of number words. It is written only if all of it has one reading, so
`twenty four seven` and `five five five twelve twelve` stay as they are.
"""

from collections.abc import Sequence
from dataclasses import replace

from earmark.language.english.figures.calendar import calendar_figure
from earmark.language.english.figures.phrases import Figure, phrases_in
from earmark.language.english.figures.quantities import quantity_figures
from earmark.language.english.figures.values import NAMED_SCALES
from earmark.language.tokens import Token


def with_figures(tokens: Sequence[Token]) -> list[Token]:
    """`tokens` are one speaker's."""
    phrases = list(phrases_in(tokens))
    dated = {phrase.first: found for phrase in phrases if (found := calendar_figure(phrase))}
    figures = [*dated.values(), *quantity_figures([p for p in phrases if p.first not in dated])]
    result: list[Token] = []
    done = 0
    for figure in sorted(figures):
        if figure.first >= done and not any(t.is_fixed for t in tokens[figure.first : figure.stop]):
            result += *tokens[done : figure.first], *_tokens(figure, tokens)
            done = figure.stop
    return [*result, *tokens[done:]]


def _tokens(figure: Figure, tokens: Sequence[Token]) -> list[Token]:
    """In `$43.7 billion`, the second word keeps its own time and that of `dollars`."""
    old = tokens[figure.first : figure.stop]
    texts = figure.text.split()
    cuts = [0]
    if len(texts) > 1:
        is_scale = [token.word.startswith(tuple(NAMED_SCALES)) for token in old]
        cuts.append(is_scale.index(True) if any(is_scale) else 1)
    if cuts[-1] not in range(len(texts) - 1, len(old)):  # Said as one word: `two-million`.
        return list(old)
    return [
        replace(old[cut], core=text, trail=old[stop - 1].trail, stop=old[stop - 1].stop)
        for text, cut, stop in zip(texts, cuts, [*cuts[1:], len(old)], strict=True)
    ]
