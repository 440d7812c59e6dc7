"""`earmark terms`: list the names in transcripts and documents, or show how a list is read."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from earmark.cli import console, options
from earmark.errors import EarmarkError, ModelError, UsageError
from earmark.vocabulary import Term, Vocabulary

ExtractorOption = Annotated[
    Literal["offline", "llm"],
    typer.Option(
        "--extractor",
        help="How names are found. offline looks for capitals and rare words. llm sends the text "
        "to a language model.",
    ),
]
LlmModelOption = Annotated[
    str | None,
    typer.Option(
        "--llm-model",
        metavar="NAME",
        help="The language model of `--extractor llm`.",
        show_default="gpt-5",
    ),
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
            help="Transcripts (txt, nlp, srt, vtt) or documents (pdf, docx, pptx, md, html).",
        ),
    ],
    extractor: ExtractorOption = "offline",
    llm_model: LlmModelOption = None,
    llm_url: LlmUrlOption = None,
    as_list: Annotated[
        bool, typer.Option("--list", help="Read each FILE as --vocab does, and print that list.")
    ] = False,
) -> None:
    """Print the people, companies, products and jargon in files, one a line."""
    if as_list and (extractor != "offline" or llm_model or llm_url):
        raise UsageError("--list reads a list as it is, so it takes no extractor")
    succeeded = _show_lists(files) if as_list else _extract(files, extractor, llm_model, llm_url)
    raise typer.Exit(int(not succeeded))


def _show_lists(files: list[Path]) -> bool:
    vocabulary = Vocabulary()
    failed = False
    for file in files:
        try:
            vocabulary += options.terms_of(file)
        except EarmarkError as error:
            console.error(error)
            failed = True
    console.output("\n".join(map(_line, vocabulary)))
    if weights := [f"{term.text} {term.weight:g}" for term in vocabulary if term.weight != 1]:
        console.note(f"weights other than 1: {'; '.join(weights)}")
    console.note_skipped(vocabulary.skipped)
    return not failed


def _line(term: Term) -> str:
    """A term that is off is a comment, so that it stays off if the output is used as a list."""
    return str(term) if term.weight else f"# off: {term}"


def _extract(
    files: list[Path],
    extractor: Literal["offline", "llm"],
    llm_model: str | None,
    llm_url: str | None,
) -> bool:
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
    return not failed
