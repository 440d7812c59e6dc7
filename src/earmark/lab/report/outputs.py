"""Which files a report writes, and where."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

from earmark.errors import UsageError
from earmark.files import write_atomically
from earmark.lab.report.page import render_page
from earmark.lab.report.runs import Report, build_report
from earmark.lab.report.table import render_table
from earmark.scoring import RuleName, describe_scoring

log = logging.getLogger(__name__)

_PAGE = "report.html"


def report_folder(folder: Path, rules: RuleName) -> str:
    """Write a bench folder's summary and page, and return the table."""
    report = build_report([folder], rules)
    write_atomically(folder / "summary.json", json.dumps(_summary(report), indent=2) + "\n")
    return _publish(report, folder / _PAGE)


def write_report(results: Sequence[Path], rules: RuleName, out: Path | None) -> str:
    """Write the page to `out`, or else to the one bench folder, or else here. Return the table."""
    if out is None and len(results) == 1 and results[0].is_dir():
        return report_folder(results[0], rules)
    page = out or Path()
    if page.is_dir():
        page /= _PAGE
    elif page.exists() and page.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{page}: the page would overwrite this file; name one that ends in .html")
    return _publish(build_report(results, rules), page)


def _publish(report: Report, page: Path) -> str:
    # A file's name may hold bytes that are not text.
    write_atomically(page, render_page(report).encode(errors="replace"))
    log.info("wrote %s", page)
    return render_table(report)


def _summary(report: Report) -> dict[str, object]:
    runs = [
        {"system": run.system, "context": run.context}
        | {"clips": len(run.results), "failed": run.failed}
        | run.score.to_dict()
        for run in report.runs
    ]
    data = report.runs[0].source.about.data.model_dump()
    return {"format": 1, **describe_scoring(report.rules), "data": data, "runs": runs}
