"""The report's page, and its figures as files. Both draw with the macros in `figure.html`."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import cycle
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

import earmark.lab.report.published as published
import earmark.lab.report.tables as tables
from earmark.errors import InputError
from earmark.lab.bench.contexts import kind_of
from earmark.lab.report.captions import datasets, describe
from earmark.lab.report.documents import TITLE, printable
from earmark.lab.report.evidence import findings, page_data
from earmark.lab.report.figures import SWEPT_CONTEXTS, Panel, Scatter, Sweep, figure, sweeps
from earmark.lab.report.intervals import FEW_CALLS
from earmark.lab.report.mistakes import MistakeKind
from earmark.lab.report.placing import ems
from earmark.lab.report.runs import Report, context_order
from earmark.scoring import describe_scoring
from earmark.scoring.counts import fraction, percent

_PALETTE = (
    *("#2a6fdb", "#e2711d", "#14996b", "#c2408f", "#8257d6"),
    *("#b8960c", "#17a2bd", "#d63b3b", "#6f9422", "#99684a"),
)
# In pixels. `_EM` allows for a wide font, since we do not know the viewer's.
_FIGURE_WIDTH, _FIGURE_HEIGHT, _PANEL_WIDTH, _PANEL_HEIGHT = 554, 392, 370, 292
_EM, _LINE, _INDENT, _KEY_MARK = 12.8, 18, 20, 36
_LABELLED = {"distractors": "N: distractors in the list", "missing": "P%: terms left out"}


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
        few_calls=FEW_CALLS,
        figures=figures,
        sweeps=list(sweeps(report)),
        damage=tables.damage(report),
        statistics=tables.statistics(report),
        between_systems=report.between_systems(),
        with_and_without_list=report.with_and_without_list(),
        tables=tables,
        published=published if report.comparable_with_published else None,
        kinds=list(MistakeKind),
        found=found,
        data=page_data(report, found),
    )


def figure_files(report: Report) -> Iterator[tuple[str, str | None]]:
    """Each figure's name and its SVG, or `None` if there is nothing to draw."""
    for name, drawn in _papers_figures(report).items():
        yield name, _scatter_file(report, drawn) if drawn else None
    for sweep in sweeps(report):
        panels = list(filter(None, sweep.panels.values()))
        size = _PANEL_WIDTH * len(panels), _PANEL_HEIGHT
        note = "Systems are set side by side at each tick." * (len(report.systems) > 1)
        yield sweep.kind, _svg(report, panels, [], note, size, sweep=sweep) if panels else None


def figure_file(report: Report, name: str) -> str:
    """The figure of that name, or F against WER if no figure has it."""
    files = dict(figure_files(report))
    is_named = name in files or name in SWEPT_CONTEXTS
    if not (svg := files.get(name if is_named else "f-against-wer")):
        raise InputError(f"{name}.svg: nothing to draw, since no run has this figure's rates")
    return svg


def _scatter_file(report: Report, drawn: Scatter) -> str:
    contexts = sorted(drawn.points, key=lambda point: context_order(point.context))
    names = {
        kind_of(each.context): _LABELLED.get(kind_of(each.context), each.context)
        if drawn.label(each)
        else each.context
        for each in contexts
    }
    legend = [[_Key("context", kind, name) for kind, name in names.items()]]
    note = "Dashed curves have equal F." * (drawn.x.rate == "recall")
    if drawn.x.rate == "wer" and any(any(drawn.arrows(point)) for point in drawn.points):
        note = "Arrows lead from no list to a list."
    if report.comparable_with_published:
        letters = (_Key("letter", mark, each) for each, mark in published.LETTERS.items())
        legend.append([_Key("text", "", "Published by OpenBench, not measured here:"), *letters])
        note += " The report lists how each measured system differs from the paper's."
    panels = [drawn]
    if enlarged := drawn.enlarged():
        panels.append(enlarged)
        note += " The lower plot enlarges the runs with a list."
    size = _FIGURE_WIDTH, _FIGURE_HEIGHT * len(panels)
    return _svg(report, panels, legend, note, size, sweep=None)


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


def _svg(
    report: Report,
    panels: Sequence[Scatter | Panel],
    legend: list[list[_Key]],
    note: str,
    size: tuple[int, int],
    sweep: Sweep | None,
) -> str:
    """A standalone SVG: plots of that `size`, and a legend and a caption for what they show."""
    marks = [(panel, point, spot) for panel in panels for point, spot in panel.marks]
    drawn = {(point.system, point.context) for _, point, _ in marks if not point.published}
    runs = [run for run in report.runs if (run.system, run.context) in drawn]
    data = datasets(report, runs)
    systems = {
        _Key("system", run.system, run.system + f", on {name}" * (len(data) > 1)): None
        for name, found in data.items()
        for run in found
    }
    caption = f"{describe(report, runs)} {note.strip()}".strip()
    if any(any(panel.whiskers(point)) for panel, point, _ in marks):
        caption += " Whiskers are 95% intervals."
    if any(spot.is_moved for _, _, spot in marks):
        caption += " Marks that would overlap are moved aside, each tied to a dot at its value."
    width, y = size
    placed = []
    for keys in [systems, *legend, [_Key("text", "", caption)]]:
        x, y = float(_INDENT), y + _LINE
        for key in keys:
            lines = _wrapped(key.label, width - _INDENT - _KEY_MARK)
            length = _KEY_MARK + _EM * ems(printable(key.label))
            if x > _INDENT and x + length > width:
                x, y = _INDENT, y + _LINE
            placed.append((key, lines, round(x), y))
            x, y = x + length, y + _LINE * (len(lines) - 1)
    return _render(
        "figure.svg",
        title=TITLE,
        notes=[each for sentences in tables.remarks(report).values() for each in sentences],
        panels=panels,
        sweep=sweep,
        legend=placed,
        colours=_colours(report),
        width=width,
        height=y + _LINE,
        steps={"across": _PANEL_WIDTH, "down": _FIGURE_HEIGHT, "line": _LINE},
    )


def _wrapped(text: str, width: float) -> list[str]:
    """The fewest lines that are each within `width` pixels."""
    tries = (textwrap.wrap(printable(text), n) for n in range(int(2.2 * width / _EM), 0, -1))
    return next(lines for lines in tries if all(_EM * ems(line) <= width for line in lines))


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
