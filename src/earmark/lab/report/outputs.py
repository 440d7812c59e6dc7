"""Where a report's files go, and which format each gets."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from earmark.errors import UsageError
from earmark.files import read_bytes, write_atomically
from earmark.lab.report.documents import CSV_START, TITLE, markdown, spreadsheet, summary, terminal
from earmark.lab.report.drawing import figure_file, figure_files, page
from earmark.lab.report.latex import latex
from earmark.lab.report.runs import Report, build_report
from earmark.scoring import RuleName

log = logging.getLogger(__name__)

_PAGE = "report.html"
_PAGE_ENDINGS = ".html", ".htm"
_ENDINGS = *_PAGE_ENDINGS, ".csv", ".md", ".tex", ".svg"
_HEAD_BYTES = 320  # The title of a page or a figure comes within these.


def report_folder(
    folder: Path, rules: RuleName | None, figures: Path | None = None, baseline: str | None = None
) -> str:
    """Write a bench folder's summary and page, and return the table."""
    report = build_report([folder], rules)
    table = _publish(report, folder / _PAGE, figures, baseline)
    write_atomically(folder / "summary.json", summary(report))
    return table


def write_report(
    results: Sequence[Path],
    rules: RuleName | None,
    out: str | Path | None,
    figures: Path | None = None,
    baseline: str | None = None,
) -> str:
    """Write the report to `out`, or else to the one bench folder, or else here. Return the table.

    Pass `out` as a string to keep a final slash, which marks a folder that is yet to be made.
    """
    check_figures_folder(figures)
    if out is None and len(results) == 1 and results[0].is_dir():
        return report_folder(results[0], rules, figures, baseline)
    path = _file_at(os.fspath(out or ""))
    return _publish(build_report(results, rules), path, figures, baseline)


def check_figures_folder(folder: Path | None) -> None:
    if folder and os.path.isfile(folder):  # noqa: PTH113 (`Path` raises on a name that is too long)
        raise UsageError(f"{folder}: is a file; --figures names a folder")


def _file_at(out: str) -> Path:
    path = Path(out)
    if path.is_dir() or out.replace(os.sep, "/").endswith(("/", "/.")):
        if path.is_file():
            raise UsageError(f"{path}: is a file, not a folder")
        path /= _PAGE
    elif path.suffix.lower() not in _ENDINGS:
        raise UsageError(
            f"{path}: --out must end in .html, .csv, .md, .tex or .svg, or in / for a new folder"
        )
    elif path.suffix.lower() in _PAGE_ENDINGS:  # A page that the user names is replaced.
        return path
    if path.exists() and not _is_report(path):
        raise UsageError(f"{path}: the report would overwrite this file, which is not a report")
    return path


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    head = read_bytes(path, _HEAD_BYTES).decode(errors="replace")
    starts = CSV_START, f"# {TITLE}\n", f"% {TITLE},"
    return not head or head.startswith(starts) or f"<title>{TITLE}" in head


def _publish(report: Report, path: Path, figures: Path | None, baseline: str | None) -> str:
    table = terminal(report, baseline)  # First, so that an unknown baseline leaves no file.
    _write(path, _document(report, path, baseline))
    if figures:
        for name, svg in figure_files(report):
            if svg:
                _write(figures / f"{name}.svg", svg)
            else:
                log.warning("%s.svg is not written, since no run has its rates", name)
    return table


def _document(report: Report, path: Path, baseline: str | None) -> str:
    match path.suffix.lower():
        case ".csv":
            return spreadsheet(report)
        case ".md":
            return markdown(report, baseline)
        case ".tex":
            return latex(report, path.stem, baseline)
        case ".svg":
            return figure_file(report, path.stem)
        case _:
            return page(report)


def _write(path: Path, text: str) -> None:
    # A file's name may hold bytes that are not text.
    write_atomically(path, text.encode(errors="replace"))
    log.info("wrote %s", path)
