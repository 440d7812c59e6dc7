"""The report's tables and remarks as plain cells, for the terminal, Markdown and LaTeX."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from earmark.lab.report.distances import DISTANCES, recall_by_distance
from earmark.lab.report.intervals import RATES, Estimate
from earmark.lab.report.published import CREDIT, PUBLISHED
from earmark.lab.report.runs import Report, Run
from earmark.scoring.counts import Score, fraction, percent

_INTERVAL = "95%"
_DISTANCES_TITLE = "Recall by distance from the term"
_LABELS = dict(zip(RATES, ("WER", "Precision", "Recall", "F"), strict=True))


@dataclass(frozen=True)
class ReportTable:
    title: str
    header: Sequence[str]
    """A column headed `95%` holds the confidence interval of the column before it."""
    rows: Sequence[Sequence[str]]
    note: str = ""
    names: int = 2
    """How many columns hold names. Numbers follow them."""

    @property
    def labels(self) -> list[str]:
        return [label for label in self.header if label != _INTERVAL]

    def with_intervals(self) -> Iterator[list[tuple[str, str]]]:
        """Each row as a (value, interval) pair for each of `labels`. An interval may be empty."""
        for row in self.rows:
            cells: list[tuple[str, str]] = []
            for label, cell in zip(self.header, row, strict=True):
                cells.append((cells.pop()[0], cell) if label == _INTERVAL else (cell, ""))
            yield cells


def results(report: Report, with_intervals: Sequence[str] = RATES) -> ReportTable:
    def cells(run: Run) -> Iterator[tuple[str, str]]:
        yield from (("System", run.system), ("Context", run.context))
        yield "Clips", str(len(run.results))
        for rate, label in _LABELS.items():
            yield label, (percent if rate == "wer" else fraction)(run.rates[rate].value)
            if rate in with_intervals:
                yield _INTERVAL, interval(run.rates[rate], rate)
        yield "FP", str(run.score.fp)

    header = [label for label, _ in cells(report.runs[0])]
    rows = [[cell for _, cell in cells(run)] for run in report.runs]
    return ReportTable(f"{report.data}, {report.rules} rules", header, rows, intervals_note(report))


def intervals_note(report: Report) -> str:
    """How the intervals were made, for a caption. Empty if there are none."""
    note = "Intervals are 95%, by the jackknife over whole calls."
    if report.assumes_calls:
        note += " A clip with no file_id counts as a call, so if clips share calls"
        note += " the intervals are too narrow."
    return note if report.has_intervals else ""


def further_tables(report: Report, baseline: str | None = None) -> Iterator[ReportTable]:
    if report.comparable_with_published:
        rows = [
            (p.system, p.context, percent(p.wer), *(f"{getattr(p, r):.2f}" for r in RATES[1:]))
            for p in PUBLISHED
        ]
        header = ("System (published)", "Context", *_LABELS.values())
        yield ReportTable("Published figures", header, rows, CREDIT)
    yield from filter(None, (distances(report, baseline), damage(report)))
    yield statistics(report)


def distances(report: Report, system: str | None = None) -> ReportTable | None:
    """Recall by distance, sorted by `system`'s text if it was run with no list."""
    if not (found := recall_by_distance(report, system)):
        return None

    def cell(score: Score) -> str:
        said = score.tp + score.fn
        return f"{score.tp / said:.0%} ({score.tp}/{said})" if said else "n/a"

    header = ("System", "Context", *map(str.capitalize, DISTANCES))
    rows = [(r.system, r.context, *map(cell, s.values())) for r, s in found.scores.items()]
    note = (
        f"Terms found, of those said. Every row groups them by what {found.unaided.system} wrote "
        "with no list: the term itself (right), a spelling with up to a quarter of the letters "
        "different (near), up to half (middling) or more (far), or a gap (skipped)."
    )
    return ReportTable(_DISTANCES_TITLE, header, rows, note)


def damage(report: Report) -> ReportTable | None:
    rows = []
    for run in report.changes:
        found, harm = report.damage(run), report.harm(run)
        counts = found.broken, found.broken_outside, found.fixed, found.fixed_outside, found.added
        rate = "n/a" if harm.value is None else f"{harm.value:.1f}"
        rows.append((run.system, run.context, rate, interval(harm, "harm"), *map(str, counts)))
    header = (
        *("System", "Context", "Harm", _INTERVAL),
        *("Broken", "Broken outside", "Fixed", "Fixed outside", "Added"),
    )
    note = (
        "A broken word was right with no list and is wrong with one; a fixed word is the reverse. "
        "Harm is broken words per 1,000. Outside words are in no scored term, and added words "
        "are further insertions."
    )
    return ReportTable("Words that a list changed", header, rows, note) if rows else None


def statistics(report: Report) -> ReportTable:
    columns = {name: found.cells() for name, found in report.statistics.items()}
    header = ("Data", *next(iter(columns.values())))
    rows = [(name, *cells.values()) for name, cells in columns.items()]
    built = (f"{name} was built with: {how.describe()}." for name, how in report.built.items())
    return ReportTable("The clips that were run", header, rows, " ".join(built), names=1)


def remarks(report: Report) -> dict[str, list[str]]:
    """Lists of sentences, by heading."""
    differences = [
        f"{name}: {sentence}" for name, found in report.differences.items() for sentence in found
    ]
    unaided = "It needs a run under the context none, whose text shows how far off each term was."
    found = {
        _DISTANCES_TITLE: [] if "none" in report.contexts else [unaided],
        "Look-alikes": list(report.lookalikes_written()),
        "Cautions": list(report.cautions()),
        "Differences from the paper's systems": differences,
    }
    return {heading: sentences for heading, sentences in found.items() if sentences}


def interval(estimate: Estimate, rate: str) -> str:
    if estimate.interval is None:
        return ""
    scale, digits = (100, 1) if rate.endswith("wer") else (1, 1 if rate == "harm" else 3)
    return "-".join(f"{end * scale:.{digits}f}" for end in estimate.interval)
