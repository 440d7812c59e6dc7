"""The report's page, and its figures as files. Both draw with the macros in `figure.html`."""

import textwrap
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import cycle
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

import earmark.lab.report.published as published
import earmark.lab.report.tables as tables
from earmark.lab.bench.contexts import kind_of
from earmark.lab.report.documents import printable
from earmark.lab.report.evidence import findings, page_data
from earmark.lab.report.figures import Scatter, figure, sweeps
from earmark.lab.report.intervals import FEW_CALLS, RESAMPLES
from earmark.lab.report.mistakes import MistakeKind
from earmark.lab.report.runs import Report
from earmark.scoring import describe_scoring
from earmark.scoring.counts import fraction, percent

_PALETTE = (
    *("#2a6fdb", "#e2711d", "#14996b", "#c2408f", "#8257d6"),
    *("#b8960c", "#17a2bd", "#d63b3b", "#6f9422", "#99684a"),
)
# In pixels. `_LETTER` is a generous mean character width, since we do not know the viewer's font.
_FIGURE_WIDTH, _FIGURE_HEIGHT, _PANEL_WIDTH, _PANEL_HEIGHT = 554, 392, 370, 292
_LETTER, _LINE, _INDENT, _KEY_MARK = 6.8, 18, 20, 36


class _Key(NamedTuple):
    """An entry of a legend."""

    kind: str
    value: str
    label: str


def page(report: Report) -> str:
    """One HTML file that needs no network and no other file."""
    found, figures = findings(report), _papers_figures(report)
    return _render(
        "report.html",
        report=report,
        colours=_colours(report),
        marks=_marks(figures.values()),
        scoring=describe_scoring(report.rules),
        resamples=RESAMPLES,
        few_calls=FEW_CALLS,
        figures=figures,
        sweeps=list(sweeps(report)),
        damage=tables.damage(report),
        statistics=tables.statistics(report),
        between_systems=report.between_systems(),
        with_and_without_list=report.with_and_without_list(),
        published=published if report.comparable_with_published else None,
        kinds=list(MistakeKind),
        found=found,
        data=page_data(report, found),
    )


def figure_files(report: Report) -> Iterator[tuple[str, str | None]]:
    """Each figure's name and its SVG, or `None` if there is nothing to draw."""
    for name, drawn in _papers_figures(report).items():
        if not drawn:
            yield name, None
            continue
        systems = dict.fromkeys(point.system for point in drawn.points if not point.published)
        legend = [[_Key("system", each, each) for each in systems]]
        legend.append([_Key("context", each, each) for each in _marks([drawn])])
        if report.comparable_with_published:
            letters = (_Key("letter", mark, each) for each, mark in published.LETTERS.items())
            legend.append(
                [_Key("text", "", "Published by OpenBench, not measured here:"), *letters]
            )
        yield name, _svg(report, legend, _FIGURE_WIDTH, _FIGURE_HEIGHT, figure=drawn, sweep=None)
    for sweep in sweeps(report):
        panels = list(filter(None, sweep.panels.values()))
        systems = dict.fromkeys(system for panel in panels for system in panel.lines)
        legend, width = [[_Key("system", s, s) for s in systems]], _PANEL_WIDTH * len(panels)
        svg = _svg(report, legend, width, _PANEL_HEIGHT, sweep=sweep) if panels else None
        yield sweep.kind, svg


def _papers_figures(report: Report) -> dict[str, Scatter | None]:
    return {
        "f-against-wer": figure(report, "wer", "f"),
        "precision-against-recall": figure(report, "recall", "precision"),
    }


def _colours(report: Report) -> dict[str, str]:
    return dict(zip(report.systems, cycle(_PALETTE)))


def _marks(figures: Iterable[Scatter | None]) -> list[str]:
    points = (point for each in figures if each for point in each.points)
    return list(dict.fromkeys(kind_of(point.context) for point in points))


def _svg(report: Report, legend: list[list[_Key]], width: int, top: int, **drawn: object) -> str:
    """A figure as a standalone SVG, with its legend under it and then a caption."""
    clips = max(len(run.results) for run in report.runs)
    caption = f"{report.data}, {clips:,} clips, {report.rules} rules."
    caption += " Whiskers are 95% intervals." * report.has_intervals
    if report.comparable_with_published:
        caption += " The report lists how each measured system differs from the paper's."
    lines = textwrap.wrap(printable(caption), int((width - 2 * _INDENT) / _LETTER))
    placed, y = [], top
    for keys in [*legend, *([_Key("text", "", line)] for line in lines)]:
        x, y = float(_INDENT), y + _LINE
        for key in keys:
            length = _KEY_MARK + _LETTER * len(printable(key.label))
            if x > _INDENT and x + length > width:
                x, y = _INDENT, y + _LINE
            placed.append((key, round(x), y))
            x += length
    notes = [each for sentences in tables.remarks(report).values() for each in sentences]
    size = {"width": width, "height": y + _LINE, "panel_width": _PANEL_WIDTH}
    return _render(
        "figure.svg", legend=placed, notes=notes, colours=_colours(report), **size, **drawn
    )


def _render(name: str, **values: Any) -> str:
    return _templates().get_template(name).render(**values)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        fraction=fraction,
        percent=percent,
        interval=tables.interval,
        printable=printable,
        kind=kind_of,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates
