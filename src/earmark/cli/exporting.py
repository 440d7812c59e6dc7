"""What `transcribe` and `convert` share: choosing formats, and showing the result."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from earmark.cli import console, options
from earmark.errors import UsageError
from earmark.transcript import formats
from earmark.transcript.formats.layout import FORMATS_CHANGED
from earmark.transcript.naming import Naming, spellings_of
from earmark.vocabulary import Vocabulary

FormatOption = Annotated[
    list[str] | None,
    typer.Option(
        "--format",
        metavar="|".join(formats.FORMATS),
        help="The transcript's format. With --out it may be repeated.",
        show_default="txt",
    ),
]
LineWidthOption = Annotated[
    int,
    typer.Option("--line-width", metavar="N", help="The most characters on a line of subtitles."),
]
TimestampsOption = Annotated[
    bool, typer.Option("--timestamps", help="Open each paragraph of txt and docx with its time.")
]
TitleOption = Annotated[
    str | None,
    typer.Option(
        "--title", metavar="TEXT", help="The Word file's title. By default it names the recording."
    ),
]
DateOption = Annotated[
    str | None,
    typer.Option(
        "--date", metavar="TEXT", help="The day of the recording, as the Word file should show it."
    ),
]
NameOption = Annotated[
    list[str] | None,
    typer.Option(
        "--name",
        metavar="auto|LABEL=NAME",
        help='Name the speakers. auto takes the names from the talk, and "Speaker 1=Ana" gives '
        "one. May be repeated. Two labels that get one name become one speaker.",
    ),
]


class Output(NamedTuple):
    formats: list[str]
    layout: formats.Layout


def chosen_output(given: Sequence[str] | None, layout: formats.Layout, out: Path | None) -> Output:
    """Standard output takes one format: the last that was given."""
    named = [formats.checked(each) for each in given or ["txt"]]
    wanted = list(dict.fromkeys(named)) if out else named[-1:]
    if not out and wanted[0] not in formats.TEXT_FORMATS and sys.stdout.isatty():
        raise UsageError(f"{wanted[0]} is not text; give --out DIR, or redirect it to a file")
    if set(wanted) != set(named):
        console.note(f"only the last --format, {wanted[0]}, is printed; --out DIR writes them all")
    for choice, changed in FORMATS_CHANGED.items():
        if choice in layout.choices_for(changed[0]) and set(wanted).isdisjoint(changed):
            flag, which = choice.replace("_", "-"), " and ".join(changed)
            console.note(f"warning: --{flag} changes only {which}, and no such file is written")
    return Output(wanted, layout)


def chosen_naming(given: Sequence[str] | None, vocabulary: Vocabulary) -> Naming:
    assignments = [each for each in given or () if each.strip().lower() != "auto"]
    names = options.assignments_of("--name", "LABEL=NAME or auto", assignments)
    return Naming(names, len(assignments) < len(given or ()), spellings_of(vocabulary))


def note_each(source: Path, notes: Sequence[str]) -> None:
    for note in notes:
        console.note(f"{source}: {note}")


def print_file(content: bytes, format: str) -> None:
    """Text goes through the text stream, above which a progress bar can stay in place."""
    if format in formats.TEXT_FORMATS:
        console.output(content.decode())
    else:
        console.output_bytes(content)


def note_files(source: Path, what: str, paths: Sequence[Path]) -> None:
    if paths:
        console.note(f"{source}: {what} {', '.join(map(str, paths))}")
