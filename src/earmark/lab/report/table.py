"""The report as a terminal shows it."""

from collections.abc import Sequence

from earmark.lab.report.intervals import Estimate
from earmark.lab.report.published import CREDIT, PUBLISHED
from earmark.lab.report.runs import Report, Run
from earmark.scoring.counts import fraction, percent

_HEADER = ("System", "Context", "Clips", "WER", "95%", "Precision", "Recall", "F", "95%", "FP")


def render_table(report: Report) -> str:
    lines = [f"{report.data}, {report.rules} rules", ""]
    lines += _aligned([_HEADER, *map(_cells, report.runs)])
    if report.comparable_with_published:
        published = [
            (
                p.system,
                p.context,
                percent(p.wer),
                *(f"{r:.2f}" for r in (p.precision, p.recall, p.f)),
            )
            for p in PUBLISHED
        ]
        header = ("System (published)", "Context", "WER", "Precision", "Recall", "F")
        lines += ["", *_aligned([header, *published]), CREDIT]
    notes = (f"{name}: {note}" for name, note in report.notes().items())
    remarks = [*report.harms(), *report.cautions(), *notes]
    return "\n".join(map(_printable, [*lines, "", *remarks])).rstrip()


def interval(estimate: Estimate, rate: str) -> str:
    if estimate.interval is None:
        return ""
    low, high = estimate.interval
    return f"{low * 100:.1f}-{high * 100:.1f}" if rate == "wer" else f"{low:.3f}-{high:.3f}"


def _cells(run: Run) -> tuple[str, ...]:
    score = run.score
    return (
        *(run.system, run.context, str(len(run.results))),
        *(percent(score.wer), interval(run.rates["wer"], "wer")),
        *(fraction(score.precision), fraction(score.recall)),
        *(fraction(score.f), interval(run.rates["f"], "f"), str(score.fp)),
    )


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Two columns of names, then numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(f"{cell:{'<' if n < 2 else '>'}{widths[n]}}" for n, cell in enumerate(row))
        for row in rows
    ]


def _printable(line: str) -> str:
    """Escape control codes, since names come from other people's files."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in line)
