"""The report as one HTML file that loads nothing from anywhere."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from earmark.lab.report import comparisons, evidence, figures, published
from earmark.lab.report.intervals import RESAMPLES
from earmark.lab.report.mistakes import Kind
from earmark.lab.report.runs import CONTEXTS, Report
from earmark.lab.report.table import interval
from earmark.scoring import describe_scoring
from earmark.scoring.counts import fraction, percent

_COLOURS = 10  # In report.css.


def render_page(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(fraction=fraction, percent=percent, interval=interval)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    found = evidence.findings(report)
    return templates.get_template("report.html").render(
        report=report,
        colours={name: f"c{number % _COLOURS}" for number, name in enumerate(report.systems)},
        contexts=[name for name in CONTEXTS if any(run.context == name for run in report.runs)],
        scoring=describe_scoring(report.rules),
        resamples=RESAMPLES,
        f_against_wer=figures.figure(report, "wer", "f"),
        precision_against_recall=figures.figure(report, "recall", "precision"),
        between_systems=comparisons.between_systems(report),
        with_and_without_list=comparisons.with_and_without_list(report),
        published=published if report.comparable_with_published else None,
        kinds=list(Kind),
        found=found,
        data=evidence.page_data(report, found),
    )
