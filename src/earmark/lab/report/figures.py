"""Geometry of the report's figures, in SVG pixels.

There are the paper's two scatter plots, and sweeps over the number of distractors in the list and
over the share of spoken terms left out of it.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from earmark.lab.bench.contexts import amount_of, kind_of
from earmark.lab.report.intervals import RATES, Estimate
from earmark.lab.report.placing import MARK, Spot, ems, spread
from earmark.lab.report.published import LETTERS, PUBLISHED
from earmark.lab.report.runs import Report, has_list

LEFT, RIGHT, TOP, BOTTOM = 64, 530, 26, 346
# In pixels: between an arrow and its points, and the em of a point's label.
_MARK_CLEARANCE, _EM = 9, 11
_MOST_TICKS = 7
_CURVE_POINTS = 32
_PAPERS_CONTEXTS = "none", "local", "global"

Segment = tuple[float, float, float, float]

_PANEL_LEFT, _PANEL_RIGHT, _PANEL_TOP, _PANEL_BOTTOM = 64, 346, 16, 246
_PANEL_RATES = {
    "precision": "Keyword precision",
    "recall": "Keyword recall",
    "harm": "Harm: words broken per 1,000",
}
# For each kind of context: the label of the x axis, and the paper's context that serves as x = 0.
SWEPT_CONTEXTS = {
    "distractors": ("Distractors in the list", "local"),
    "missing": ("Spoken terms left out, %", "global"),
}
# Pixels: from the frame to the outer ticks, and between their labels.
_MARGIN, _LABEL_WIDTH = 28, 38


@dataclass(frozen=True)
class Point:
    system: str
    context: str
    rates: Mapping[str, Estimate]
    published: bool = False

    @property
    def letter(self) -> str:
        return LETTERS[self.system] if self.published else ""


@dataclass(frozen=True)
class Axis:
    rate: str
    low: float
    high: float
    step: float
    pixels: tuple[int, int]

    @classmethod
    def around(cls, points: Sequence[Point], rate: str, pixels: tuple[int, int]) -> "Axis":
        estimates = [point.rates[rate] for point in points]
        values = [v for e in estimates for v in (e.value, *(e.interval or ())) if v is not None]
        low, high = max(min(values) - 0.004, 0), max(values) + 0.004
        if rate == "harm":
            low, high = 0, max(high, 1)
        elif rate != "wer":
            high = min(high, 1)
        rough = max((high - low) / (_MOST_TICKS - 1), 0.002)
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        return cls(rate, first * step, last * step, step, pixels)

    def at(self, value: float) -> float:
        start, end = self.pixels
        return round(start + (end - start) * (value - self.low) / (self.high - self.low), 1)

    def ticks(self) -> Iterator[tuple[float, str]]:
        for number in range(round((self.high - self.low) / self.step) + 1):
            value = self.low + number * self.step
            digits = int(self.step < 0.01)
            form = {"wer": f".{digits}%", "harm": "g"}.get(self.rate, f".{2 + digits}f")
            yield self.at(value), format(value, form)


@dataclass(frozen=True)
class Scatter:
    x: Axis
    y: Axis
    points: Sequence[Point]

    @classmethod
    def of(cls, points: Sequence[Point], across: str, up: str) -> "Scatter":
        x, y = Axis.around(points, across, (LEFT, RIGHT)), Axis.around(points, up, (BOTTOM, TOP))
        return cls(x, y, points)

    @cached_property
    def marks(self) -> list[tuple[Point, Spot]]:
        """Each point, and where its mark is drawn."""
        places = [self.place(point) for point in self.points]
        labels = [_EM * ems(self.label(point)) for point in self.points]
        spots = spread(places, labels, self.x.pixels, self.y.pixels)
        return list(zip(self.points, spots, strict=True))

    def label(self, point: Point) -> str:
        """The context, if the mark cannot show it: all but the paper's three look alike."""
        others = {each.context for each in self.points}.difference(_PAPERS_CONTEXTS)
        if point.context not in others or len(others) == 1:
            return ""
        share = "%" if kind_of(point.context) == "missing" else ""
        return point.context.rpartition(":")[2] + share

    def enlarged(self) -> "Scatter | None":
        """The runs with a list on axes of their own, if they are crowded here and that helps."""
        listed = [(point, spot) for point, spot in self.marks if point.context != "none"]
        if not any(spot.is_moved for _, spot in listed):
            return None
        # Intervals would keep the axes wide.
        bare = [
            replace(p, rates={name: replace(each, interval=None) for name, each in p.rates.items()})
            for p, _ in listed
        ]
        near = Scatter.of(bare, self.x.rate, self.y.rate)
        shares = (
            (a.high - a.low) / (b.high - b.low) for a, b in ((near.x, self.x), (near.y, self.y))
        )
        return near if math.prod(shares) < 1 / 3 else None

    def place(self, point: Point) -> tuple[float, float]:
        x, y = (axis.at(point.rates[axis.rate].value or 0) for axis in (self.x, self.y))
        return x, y

    def whiskers(self, point: Point) -> Iterator[Segment]:
        x, y = self.place(point)
        if across := point.rates[self.x.rate].interval:
            yield self.x.at(across[0]), y, self.x.at(across[1]), y
        if up := point.rates[self.y.rate].interval:
            yield x, self.y.at(up[0]), x, self.y.at(up[1])

    def arrows(self, point: Point) -> Iterator[tuple[float, ...]]:
        """The arrow to `point` from the same system's point with no list, if there is room.

        It is (x, y, angle in degrees, length), and stops short of both marks.
        """
        if not has_list(point.context):
            return
        for other in self.points:
            if (other.system, other.published) != (point.system, point.published):
                continue
            (x1, y1), (x2, y2) = self.place(other), self.place(point)
            length = math.hypot(x2 - x1, y2 - y1)
            if other.context == "none" and length > 3 * _MARK_CLEARANCE:
                dx, dy = (d * _MARK_CLEARANCE / length for d in (x2 - x1, y2 - y1))
                arrow = (
                    x1 + dx,
                    y1 + dy,
                    math.degrees(math.atan2(dy, dx)),
                    length - 2 * _MARK_CLEARANCE,
                )
                yield tuple(round(value, 2) for value in arrow)

    def iso_f_curves(self) -> Iterator[tuple[float, list[tuple[float, float]]]]:
        """Each F and its curve, for recall on x and precision on y. Curves run left to right."""
        lowest, highest = _f(self.x.low, self.y.low), _f(self.x.high, self.y.high)
        step = next(s for s in (1, 2, 5, 10, 20) if (highest - lowest) * 100 / s <= 9)
        for f in (hundredths / 100 for hundredths in range(step, 100, step)):
            if lowest < f < highest:
                first = max(self.x.low, _other_rate(f, self.y.high))
                last = min(self.x.high, _other_rate(f, self.y.low))
                shares = ((n / _CURVE_POINTS) ** 2 for n in range(_CURVE_POINTS + 1))
                recalls = (first + (last - first) * share for share in shares)
                yield f, [(self.x.at(r), self.y.at(_other_rate(f, r))) for r in recalls]


def figure(report: Report, across: str, up: str) -> Scatter | None:
    """The scatter plot of two rates, or `None` if no run has both, as when no term is listed."""
    points = [Point(run.system, run.context, run.rates) for run in report.runs]
    if any(point.context in ("local", "global") for point in points):
        # The others would crowd the paper's contexts, and have figures of their own.
        points = [point for point in points if kind_of(point.context) not in SWEPT_CONTEXTS]
    if report.comparable_with_published:
        points[:0] = (
            Point(p.system, p.context, {r: Estimate(getattr(p, r), None) for r in RATES}, True)
            for p in PUBLISHED
        )
    points = [p for p in points if None not in (p.rates[across].value, p.rates[up].value)]
    return Scatter.of(points, across, up) if points else None


def _f(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall or 1)


def _other_rate(f: float, rate: float) -> float:
    """The precision that gives `f` with this recall, or the reverse."""
    return f * rate / (2 * rate - f) if 2 * rate > f else math.inf


@dataclass(frozen=True)
class AmountAxis:
    """The x axis of a sweep: the number of distractors, or the percentage of terms left out."""

    amounts: Sequence[float]
    is_logarithmic: bool
    pixels: tuple[int, int] = _PANEL_LEFT, _PANEL_RIGHT

    def at(self, amount: float) -> float:
        scale = math.log1p if self.is_logarithmic else float
        low, high = scale(self.amounts[0]), scale(self.amounts[-1])
        share = (scale(amount) - low) / (high - low) if high > low else 0.5
        return round(_PANEL_LEFT + _MARGIN + (_PANEL_RIGHT - _PANEL_LEFT - 2 * _MARGIN) * share, 1)

    def ticks(self) -> Iterator[tuple[float, str]]:
        """One at each amount. A label that would touch the next is left out."""
        labelled = math.inf
        for amount in reversed(self.amounts):
            if has_room := labelled - self.at(amount) >= _LABEL_WIDTH:
                labelled = self.at(amount)
            yield self.at(amount), f"{amount:,.10g}" if has_room else ""


@dataclass(frozen=True)
class Panel:
    x: AmountAxis
    y: Axis
    lines: dict[str, list[Point]]
    """Each system's points, from left to right."""

    @cached_property
    def marks(self) -> list[tuple[Point, Spot]]:
        """Each point, and where its mark is drawn."""
        points = [point for line in self.lines.values() for point in line]
        spots = spread([*map(self.place, points)], [0] * len(points), self.x.pixels, self.y.pixels)
        return list(zip(points, spots, strict=True))

    def place(self, point: Point) -> tuple[float, float]:
        """A point's pixel position. Systems are offset a little, to keep error bars apart."""
        offset = list(self.lines).index(point.system) - (len(self.lines) - 1) / 2
        x = self.x.at(amount_of(point.context)) + offset * min(MARK, 2 * _MARGIN / len(self.lines))
        return round(x, 1), self.y.at(point.rates[self.y.rate].value or 0)

    def whiskers(self, point: Point) -> Iterator[Segment]:
        if interval := point.rates[self.y.rate].interval:
            x, _ = self.place(point)
            yield x, self.y.at(interval[0]), x, self.y.at(interval[1])


@dataclass(frozen=True)
class Sweep:
    kind: str
    label: str
    panels: dict[str, Panel | None]
    """By the label of the rate. `None` if no run has that rate."""


def sweeps(report: Report) -> Iterator[Sweep]:
    for kind, (label, origin) in SWEPT_CONTEXTS.items():
        runs = [run for run in report.runs if kind_of(run.context) == kind]
        if not runs:
            continue
        lacking = {r.system for r in runs} - {r.system for r in runs if not amount_of(r.context)}
        runs[:0] = (run for run in report.runs if run.context == origin and run.system in lacking)
        points = [Point(r.system, r.context, {**r.rates, "harm": report.harm(r)}) for r in runs]
        x = AmountAxis(sorted({amount_of(run.context) for run in runs}), kind == "distractors")
        panels = {name: _panel(x, points, rate) for rate, name in _PANEL_RATES.items()}
        yield Sweep(kind, f"{label}, log scale" if x.is_logarithmic else label, panels)


def _panel(x: AmountAxis, points: Sequence[Point], rate: str) -> Panel | None:
    if not (points := [point for point in points if point.rates[rate].value is not None]):
        return None
    lines: dict[str, list[Point]] = {}
    for point in points:
        lines.setdefault(point.system, []).append(point)
    return Panel(x, Axis.around(points, rate, (_PANEL_BOTTOM, _PANEL_TOP)), lines)
