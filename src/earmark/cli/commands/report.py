"""`earmark report`: rescore and redraw saved results."""

from pathlib import Path
from typing import Annotated

import typer

from earmark.cli import console, options
from earmark.scoring import RuleName

FiguresOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Also write each plot to this folder, as SVG.")
]


def report(
    command: typer.Context,
    results: Annotated[
        list[Path],
        typer.Argument(
            metavar="RESULTS...",
            help="Results folders of `earmark bench`, or files that `earmark score` reads.",
        ),
    ],
    rules: options.RulesOption = "paper",
    out: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="The file to write, ending in .html, .csv, .md, .tex or .svg, or DIR/ for a "
            "report.html there. By default it is report.html, inside the results folder if only "
            "one is given.",
        ),
    ] = None,
    figures: FiguresOption = None,
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="SYSTEM",
            help="Print each system's paired differences from this one. LaTeX and Markdown "
            "always have them, by default from the first system.",
        ),
    ] = None,
) -> None:
    """Draw the tables, figures and errors of saved results. Needs no model."""
    from earmark.lab.report import write_report

    console.output(write_report(results, rules_if_given(command, rules), out, figures, baseline))


def rules_if_given(command: typer.Context, rules: RuleName) -> RuleName | None:
    """Otherwise the results decide: those of `bench --paper` have OpenBench's."""
    source = command.get_parameter_source("rules")
    return None if source and source.name == "DEFAULT" else rules
