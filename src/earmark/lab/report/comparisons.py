"""Paired differences: two runs on the clips that both have."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from earmark.lab.report.intervals import Estimate, difference
from earmark.lab.report.runs import CONTEXTS, Report, Run


@dataclass(frozen=True)
class Comparison:
    first: Run
    second: Run
    clips: int
    rates: Mapping[str, Estimate]
    """The first run's less the second's."""


def between_systems(report: Report) -> list[Comparison]:
    """Every two systems under one context, the one with the higher F first."""
    ranked = sorted(
        report.runs, key=lambda run: (-CONTEXTS.index(run.context), -(run.score.f or 0))
    )
    return list(_compared((a, b) for a, b in combinations(ranked, 2) if a.context == b.context))


def with_and_without_list(report: Report) -> list[Comparison]:
    return list(_compared((r, plain) for r in report.runs if (plain := report.without_list(r))))


def _compared(pairs: Iterable[tuple[Run, Run]]) -> Iterator[Comparison]:
    for first, second in pairs:
        if shared := {key: row for key, row in first.clips.items() if key in second.clips}:
            ours, theirs = (list(run.by_call(shared).values()) for run in (first, second))
            yield Comparison(first, second, len(shared), difference(ours, theirs))
