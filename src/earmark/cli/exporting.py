"""What `transcribe` and `convert` share: choosing formats, and showing the result."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from earmark.cli import console
from earmark.errors import UsageError
from earmark.transcript import formats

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
    int | None,
    typer.Option(
        "--line-width",
        metavar="N",
        help="The most characters on a line of subtitles.",
        show_default=str(formats.LINE_WIDTH),
    ),
]


class Output(NamedTuple):
    formats: list[str]
    line_width: int


def chosen_output(given: Sequence[str] | None, line_width: int | None, out: Path | None) -> Output:
    """Standard output takes one format: the last that was given."""
    named = [formats.checked(each) for each in given or ["txt"]]
    width = formats.LINE_WIDTH if line_width is None else formats.checked_width(line_width)
    wanted = list(dict.fromkeys(named)) if out else named[-1:]
    if not out and wanted[0] not in formats.TEXT_FORMATS and sys.stdout.isatty():
        raise UsageError(f"{wanted[0]} is not text; give --out DIR, or redirect it to a file")
    if set(wanted) != set(named):
        console.note(f"only the last --format, {wanted[0]}, is printed; --out DIR writes them all")
    if line_width is not None and set(wanted).isdisjoint(formats.SUBTITLE_FORMATS):
        console.note("warning: --line-width changes only srt and vtt, and neither is written")
    return Output(wanted, width)


def print_file(content: bytes, format: str) -> None:
    """Text goes through the text stream, above which a progress bar can stay in place."""
    if format in formats.TEXT_FORMATS:
        console.output(content.decode())
    else:
        console.output_bytes(content)


def note_files(source: Path, what: str, paths: Sequence[Path]) -> None:
    if paths:
        console.note(f"{source}: {what} {', '.join(map(str, paths))}")
