"""`earmark convert`: write a saved transcript again, with no model."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from earmark.cli import console, exporting, options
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
    text: Annotated[
        Path | None,
        typer.Option(
            metavar="EDITED",
            help="Your corrected copy: txt, docx, srt, vtt, tsv or JSON. Its words, speakers and "
            "paragraphs are written, with the transcript's times.",
        ),
    ] = None,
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
    line_width: exporting.LineWidthOption = formats.LINE_WIDTH,
    timestamps: exporting.TimestampsOption = False,
    title: exporting.TitleOption = None,
    date: exporting.DateOption = None,
    name: exporting.NameOption = None,
    vocab: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="A list or document, as for `transcribe`, from which `--name auto` takes the "
            "spelling of names. It changes no words. May be repeated.",
        ),
    ] = None,
) -> None:
    """Write a saved transcript in another format or style, with your fixes or speakers' names."""
    from earmark.batch.outputs import OutputFolder
    from earmark.correcting.carrying import carried

    layout = formats.Layout(line_width, timestamps, title, date)
    wanted = exporting.chosen_output(format, layout, out).formats
    naming = exporting.chosen_naming(name, options.read_vocabulary(vocab))
    if vocab and not naming.is_automatic:
        raise UsageError("--vocab is for --name auto; `earmark correct` writes terms into a text")
    style = None if style is None else styles.checked(style)
    targets = [out / f"{file.stem}.{each}" for each in wanted] if out else []
    for target in targets:
        with suppress(OSError):
            if target.samefile(file):
                raise UsageError(f"{target}: is the transcript being read; give another --out")

    transcript = Transcript.read(file)
    _check_style(transcript, style, file)
    if text:
        transcript, notes = carried(transcript, str(file), text)
        _check_style(transcript, style, text)
        console.note_lines("\n".join(notes))
    if style and style != transcript.style:
        earlier, transcript = transcript.warnings, styles.restyled(transcript, style)
        exporting.note_each(
            file, [f"warning: {w}" for w in transcript.warnings if w not in earlier]
        )
    if naming.is_automatic and transcript.text.strip() and not transcript.speakers:
        raise UsageError(f"{file}: has no speakers to name; transcribe it with --speakers auto")
    names, notes = naming.names(transcript)
    transcript = transcript.renamed({**names, **naming.given})  # This refuses an unknown label.
    exporting.note_each(file, notes)
    contents = [formats.encoded(transcript, each, layout, file.stem) for each in wanted]
    if not out:
        exporting.print_file(contents[0], wanted[0])
        return
    written = [
        OutputFolder(out, each).save_converted(file, transcript, content, text)
        for each, content in zip(wanted, contents, strict=True)
    ]
    exporting.note_files(file, "wrote", written)


def _check_style(transcript: Transcript, style: str | None, file: Path) -> None:
    if style == "verbatim" != transcript.style:
        raise UsageError(f"{file}: was saved as {transcript.style}, so the verbatim words are gone")
