"""`earmark terms`: list the names in transcripts and documents."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from earmark.cli import console
from earmark.errors import EarmarkError, ModelError

ExtractorOption = Annotated[
    Literal["offline", "llm"],
    typer.Option(
        "--extractor", help="offline goes by capitals. llm sends the text to a language model."
    ),
]
LlmModelOption = Annotated[
    str | None,
    typer.Option("--llm-model", metavar="NAME", help="The language model.", show_default="gpt-5"),
]
LlmUrlOption = Annotated[
    str | None,
    typer.Option(
        "--llm-url",
        metavar="URL",
        help="An OpenAI-compatible endpoint. The key is read from OPENAI_API_KEY.",
        show_default="OPENAI_BASE_URL, or OpenAI",
    ),
]


def terms(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Transcripts (txt, nlp, srt, vtt) or documents (pdf, docx, pptx).",
        ),
    ],
    extractor: ExtractorOption = "offline",
    llm_model: LlmModelOption = None,
    llm_url: LlmUrlOption = None,
) -> None:
    """Print the people, companies and products named in files, one a line."""
    from earmark.extraction.cleanup import distinct
    from earmark.extraction.terms import load_extractor, terms_in_file

    extract = load_extractor(extractor, llm_model, llm_url)
    found: list[str] = []
    failed = False
    for file in files:
        try:
            own = terms_in_file(file, extract)
        except EarmarkError as error:
            console.error(f"{file}: {error}" if isinstance(error, ModelError) else error)
            failed = True
            continue
        if not own:
            console.note(f"{file}: no names found")
        found += own
    console.output("\n".join(distinct(found)))
    raise typer.Exit(int(failed))
