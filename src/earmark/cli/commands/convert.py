"""`earmark convert`: write a saved transcript again, with no model."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from earmark.cli import exporting, options
from earmark.errors import UsageError
from earmark.transcript import Transcript, formats
from earmark.transcript import style as styles


def convert(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="TRANSCRIPT.json", help="A transcript that `transcribe --format json` wrote."
        ),
    ],
    format: exporting.FormatOption = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write a file for each format here. Hand edits are kept."),
    ] = None,
    style: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(styles.STYLES),
            help=options.STYLE_HELP,
            show_default="as saved",
        ),
    ] = None,
    line_width: exporting.LineWidthOption = None,
    name: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LABEL=NAME",
            help='Rename a speaker, as in "Speaker 1=Ana". May be repeated. Two labels that get '
            "one name become one speaker.",
        ),
    ] = None,
) -> None:
    """Write a saved transcript in another format or style, or with its speakers' names."""
    from earmark.batch.outputs import OutputFolder

    wanted, width = exporting.chosen_output(format, line_width, out)
    names = options.assignments_of("--name", "LABEL=NAME", name)
    style = None if style is None else styles.checked(style)
    targets = [out / f"{file.stem}.{each}" for each in wanted] if out else []
    for target in targets:
        with suppress(OSError):
            if target.samefile(file):
                raise UsageError(f"{target}: is the transcript being read; give another --out")

    transcript = _in_style(Transcript.read(file), style, file).renamed(names)
    contents = [formats.encoded(transcript, each, width, file.stem) for each in wanted]
    if not out:
        exporting.print_file(contents[0], wanted[0])
        return
    written = [
        OutputFolder(out, each).save_converted(file, transcript, content)
        for each, content in zip(wanted, contents, strict=True)
    ]
    exporting.note_files(file, "wrote", written)


def _in_style(transcript: Transcript, style: str | None, file: Path) -> Transcript:
    if style is None or style == transcript.style:
        return transcript
    if style == "verbatim":
        raise UsageError(f"{file}: was saved as {transcript.style}, so the verbatim words are gone")
    return styles.restyled(transcript, style)
