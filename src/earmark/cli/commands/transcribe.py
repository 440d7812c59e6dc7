import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from earmark.cli import console, exporting, options
from earmark.errors import EarmarkError, UsageError
from earmark.transcript import SkippedTerm, Transcript, formats


def transcribe(
    audio: Annotated[
        list[str],  # As paths, ./- and - would be the same.
        typer.Argument(
            metavar="AUDIO...",
            help="Audio or video files, folders of them, or - for standard input.",
        ),
    ],
    vocab: options.VocabOption = None,
    term: options.TermOption = None,
    strength: options.StrengthOption = 1.0,
    language: options.LanguageOption = None,
    speakers: Annotated[
        str | None,
        typer.Option(
            metavar="auto|N",
            help="Label who spoke. Give the number of speakers, up to 32, if you know it. "
            "`--name` implies auto.",
        ),
    ] = None,
    voice: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=FILE",
            help="A few seconds of a known speaker, who is then labelled by name. May be repeated, "
            "and implies `--speakers auto`.",
        ),
    ] = None,
    name: exporting.NameOption = None,
    channels: options.ChannelsOption = "auto",
    style: options.StyleOption = "verbatim",
    format: exporting.FormatOption = None,
    line_width: exporting.LineWidthOption = formats.LINE_WIDTH,
    timestamps: exporting.TimestampsOption = False,
    title: exporting.TitleOption = None,
    date: exporting.DateOption = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Write a file for each recording and format here, and skip recordings that are "
            "already done.",
        ),
    ] = None,
    system: options.SystemOption = "parakeet",
    model: options.ModelOption = None,
    device: options.DeviceOption = "cpu",
    threads: options.ThreadsOption = None,
    ray: options.RayOption = None,
    assignments: options.SetOption = None,
    settings: options.SettingsOption = None,
) -> None:
    """Transcribe recordings, with your names and terms spelled as you list them."""
    from earmark.batch.exports import Exports
    from earmark.batch.mapping import loader
    from earmark.batch.sources import find_sources
    from earmark.batch.transcribing import transcribe_all
    from earmark.recognition.options import Options

    output = exporting.chosen_output(
        format, formats.Layout(line_width, timestamps, title, date), out
    )
    (arguments,) = options.load_arguments([system], model, device, threads, assignments, settings)
    samples = options.assignments_of("--voice", "NAME=FILE", voice)
    vocabulary = options.read_vocabulary(vocab, term)
    naming = exporting.chosen_naming(name, vocabulary)
    call_options = Options.of(
        vocabulary,
        strength,
        language,
        speakers="auto" if naming and speakers is None else speakers,
        # Not every shell expands the ~ in Ana=~/ana.wav.
        voices={who: os.path.expanduser(file) for who, file in samples.items()},  # noqa: PTH111
        channels=channels,
        style=style,
    )
    sources, problems = find_sources(audio)
    for problem in problems:
        console.error(problem)
    if not sources:
        raise typer.Exit(1)
    failed, several = bool(problems), len(sources) + len(problems) > 1
    if several and not out and output.formats[0] not in formats.TEXT_FORMATS:
        raise UsageError(f"{output.formats[0]} takes a file for each recording; give --out DIR")
    exports = Exports(out, output.formats, output.layout) if out else None

    noted: set[SkippedTerm] = set()
    with ExitStack() as stack:
        recognizer = stack.enter_context(loader(ray))(**arguments)
        advance = stack.enter_context(console.progress("Transcribing"))
        for done in transcribe_all(recognizer, sources, call_options, exports, advance, naming):
            if isinstance(done, EarmarkError):
                console.error(done)
                failed = True
                continue
            if done.transcript:
                console.note_warnings(done.source, done.transcript)
            exporting.note_each(done.source, done.notes)
            exporting.note_files(done.source, "already done, in", done.kept)
            exporting.note_files(done.source, "wrote", done.written)
            if done.transcript is None:
                continue
            if not out:
                _print(done.transcript, output, done.source if several else None)
            console.note_skipped(
                each for each in done.transcript.skipped_terms if each not in noted
            )
            noted.update(done.transcript.skipped_terms)
            if not done.transcript.text.strip():
                console.note(f"{done.source}: no speech heard")
            elif call_options.terms:
                console.note_corrections(done.source, done.transcript)
    raise typer.Exit(int(failed))


def _print(transcript: Transcript, output: exporting.Output, label: Path | None) -> None:
    """With several recordings on one stream, each is labelled. RTTM's lines already are."""
    (format,), layout = output
    if label is None or format == "rttm":
        exporting.print_file(formats.encoded(transcript, format, layout), format)
    elif format == "json":
        labelled = {"file": str(label)} | formats.to_dict(transcript)
        console.output(json.dumps(labelled, ensure_ascii=False, default=float))
    else:
        text = formats.render(transcript, format, layout)
        console.output(f"==> {console.one_line(str(label))} <==\n{text}\n")
