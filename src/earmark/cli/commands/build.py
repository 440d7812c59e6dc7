"""`earmark build`: make a benchmark from recordings and their transcripts."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from earmark.cli import console
from earmark.cli.commands.terms import ExtractorOption, LlmModelOption, LlmUrlOption


def build(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER",
            help="A folder of recordings, each beside its transcript: NAME.nlp, .txt, .srt or "
            ".vtt. If NAME.terms.txt is there too, its terms are used and none are extracted.",
        ),
    ],
    out: Annotated[
        Path,
        typer.Option(
            metavar="DIR", help="The dataset's folder. An unfinished build there is resumed."
        ),
    ],
    aligner: Annotated[
        Literal["parakeet", "wav2vec2"],
        typer.Option(
            help="The model that times the words: Parakeet CTC 0.6B, or "
            "facebook/wav2vec2-base-960h, which is of the paper's kind and needs the torch extra."
        ),
    ] = "parakeet",
    model: Annotated[
        str | None,
        typer.Option(
            metavar="ID|FOLDER", help="Another model of the same kind as the aligner's own."
        ),
    ] = None,
    threads: Annotated[int | None, typer.Option(metavar="N", min=1, help="CPU threads.")] = None,
    extractor: ExtractorOption = "offline",
    llm_model: LlmModelOption = None,
    llm_url: LlmUrlOption = None,
    clip_seconds: Annotated[
        float,
        typer.Option(
            metavar="S",
            help="The clips' length, from 3 to 600 seconds. A clip that has been reviewed keeps "
            "its length.",
        ),
    ] = 15,
) -> None:
    """Make a benchmark of short clips around the names in your own recordings."""
    from earmark.extraction.terms import load_extractor
    from earmark.lab.building import Builder
    from earmark.lab.building.emissions import load_aligner

    builder = Builder(
        load_extractor(extractor, llm_model, llm_url),
        lambda: load_aligner(aligner, model, threads),
        console.progress,
        console.error,
        clip_seconds,
    )
    summary, complete = builder.build(folder, out)
    console.output(summary)
    raise typer.Exit(0 if complete else 1)
