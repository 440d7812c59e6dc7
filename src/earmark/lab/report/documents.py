"""The report as text: for a terminal, Markdown, CSV and JSON. Each escapes users' names."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from earmark.files import spreadsheet_text
from earmark.lab.report.baseline import differences
from earmark.lab.report.damage import Damage
from earmark.lab.report.intervals import RATES
from earmark.lab.report.published import CREDIT, PUBLISHED
from earmark.lab.report.runs import Report, Run
from earmark.lab.report.tables import ReportTable, further_tables, remarks, results
from earmark.scoring import describe_scoring

TITLE = "Earmark report"

# Markdown's own syntax, and what GitHub turns into a link, an emoji or mathematics.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$#!@]|:(?=//|\w+:)|(?<=www)\.")
_MARKDOWN_LIST_MARK = re.compile(r"^(\d*)([-+.)])(?=\s|$)")

CSV_START = '"system","context","data"'


def printable(text: str) -> str:
    """Escape control codes, since names come from other people's files."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def terminal(report: Report, baseline: str | None = None) -> str:
    first = results(report, with_intervals=("wer", "f"))
    lines = [printable(first.title), "", *_aligned(first)]
    compared = None if baseline is None else differences(report, baseline)
    for table in filter(None, (compared, *further_tables(report, baseline))):
        lines += ["", *_aligned(table), *filter(None, [printable(table.note)])]
    for heading, sentences in remarks(report).items():
        lines += ["", f"{heading}:", *(f"  {printable(each)}" for each in sentences)]
    return "\n".join(lines)


def markdown(report: Report, baseline: str | None = None) -> str:
    lines = [f"# {TITLE}"]
    tables = results(report), differences(report, baseline), *further_tables(report, baseline)
    for table in filter(None, tables):
        header = [_markdown(label) for label in table.labels]
        rows = [
            [_markdown(value) + (ends and f" ({ends.replace('-', '–')})") for value, ends in row]
            for row in table.with_intervals()
        ]
        rule = ["---" if n < table.names else "--:" for n in range(len(header))]
        lines += ["", f"## {_markdown(table.title)}", ""]
        lines += (f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        lines += ["", _markdown(table.note)] if table.note else []
    for heading, sentences in remarks(report).items():
        lines += ["", f"## {heading}", "", *(f"- {_markdown(each)}" for each in sentences)]
    return "\n".join(lines) + "\n"


def _aligned(table: ReportTable) -> list[str]:
    rows: Sequence[Sequence[str]] = [[*map(printable, row)] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            f"{cell:{'<' if n < table.names else '>'}{widths[n]}}" for n, cell in enumerate(row)
        )
        for row in rows
    ]


def _markdown(text: str) -> str:
    escaped = _MARKDOWN_SPECIAL.sub(r"\\\g<0>", printable(text).strip())
    return _MARKDOWN_LIST_MARK.sub(r"\1\\\2", escaped)


def summary(report: Report) -> str:
    """`summary.json`, for a report on a single bench folder."""
    [statistics] = report.statistics.values()
    content = {
        "format": 1,
        **describe_scoring(report.rules),
        "data": report.runs[0].source.about.data.model_dump(),
        "statistics": asdict(statistics),
        "runs": [_run(report, run) for run in report.runs],
        "differences": report.differences,
        "cautions": list(report.cautions()),
    }
    return json.dumps(content, indent=2) + "\n"


def spreadsheet(report: Report) -> str:
    """A row for each run. Text is quoted and numbers are not."""
    rows, file = list(_rows(report)), io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]), quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    for row in rows:
        writer.writerow(
            {k: spreadsheet_text(v) if isinstance(v, str) else v for k, v in row.items()}
        )
    return file.getvalue()


def _run(report: Report, run: Run) -> dict[str, object]:
    harm = report.harm(run)
    return {
        "system": run.system,
        "context": run.context,
        "clips": len(run.results),
        "failed": run.failed,
        **run.score.to_dict(),
        "harm": harm.value,
        "intervals": {rate: each.interval for rate, each in {**run.rates, "harm": harm}.items()},
        "damage": report.damage(run)._asdict() if run in report.changes else None,
    }


def _rows(report: Report) -> Iterator[dict[str, object]]:
    cautions = " ".join(report.cautions())
    for run in report.runs:
        row: dict[str, object] = {"system": run.system, "context": run.context, "data": run.data}
        row |= {"rules": report.rules, "clips": len(run.results), "failed": run.failed}
        row["list"] = "not used" if run.ignores_list else ""
        for rate, each in {**run.rates, "harm": report.harm(run)}.items():
            low, high = each.interval or (None, None)
            row |= {rate: each.value, f"{rate}_low": low, f"{rate}_high": high}
        row |= run.score.to_dict()
        damage = report.damage(run) if run in report.changes else None
        row |= {name: damage and getattr(damage, name) for name in Damage._fields[1:]}
        row |= {f"data_{k}": v for k, v in asdict(report.statistics[run.data]).items()}
        yield row | {"differences": " ".join(report.differences[run.system]), "cautions": cautions}
    for theirs in PUBLISHED if report.comparable_with_published else ():
        names = {"system": f"{theirs.system} (published)", "context": theirs.context}
        rates = {rate: getattr(theirs, rate) for rate in RATES}
        yield {**names, "rules": report.rules, **rates, "cautions": CREDIT}
