"""`earmark score`: count the errors in saved hypotheses."""

import json
from pathlib import Path
from typing import Annotated

import typer

from earmark.cli import console, options
from earmark.scoring.rows import TermList, score_file
from earmark.scoring.rules import Normalizer


def score(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE.jsonl",
            help="One JSON object for each clip, with the fields text, hypothesis and dictionary.",
        ),
    ],
    rules: options.RulesOption = "paper",
    terms: Annotated[
        TermList,
        typer.Option("--list", help="Score each clip's own terms, or those of its whole call."),
    ] = "local",
    normalizer: Annotated[
        Normalizer, typer.Option(help="With none, words are compared exactly as written.")
    ] = "whisper",
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the scores as one JSON object.")
    ] = False,
) -> None:
    """Score saved hypotheses: WER, and keyword precision, recall and F."""
    total = score_file(file, terms, rules=rules, normalizer=normalizer)
    console.output(json.dumps(total.to_dict()) if as_json else total.describe())
