import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from earmark.cli import console, options
from earmark.errors import EarmarkError
from earmark.transcript import SkippedTerm, Transcript, formats


def transcribe(
    audio: Annotated[
        list[Path],
        typer.Argument(metavar="AUDIO...", help="Audio or video files, or folders of them."),
    ],
    vocab: options.VocabOption = None,
    term: options.TermOption = None,
    strength: options.StrengthOption = 1.0,
    language: options.LanguageOption = None,
    format: Annotated[
        str, typer.Option(metavar="|".join(formats.FORMATS), help="The transcript's format.")
    ] = "txt",
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Write a file for each recording here, skipping those already done."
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
    from earmark.batch.mapping import loader
    from earmark.batch.outputs import OutputFolder
    from earmark.batch.sources import find_sources
    from earmark.batch.transcribing import transcribe_all
    from earmark.recognition.options import Options

    format = formats.checked(format)
    (arguments,) = options.load_arguments([system], model, device, threads, assignments, settings)
    call_options = Options.of(options.read_vocabulary(vocab, term), strength, language)
    sources, problems = find_sources(audio)
    for problem in problems:
        console.error(problem)
    if not sources:
        raise typer.Exit(1)
    folder = OutputFolder(out, format) if out else None

    failed, several = bool(problems), len(sources) + len(problems) > 1
    noted: set[SkippedTerm] = set()
    with ExitStack() as stack:
        recognizer = stack.enter_context(loader(ray))(**arguments)
        advance = stack.enter_context(console.progress("Transcribing"))
        for done in transcribe_all(recognizer, sources, call_options, format, folder, advance):
            if isinstance(done, EarmarkError):
                console.error(done)
                failed = True
                continue
            if done.transcript is None:
                console.note(f"{done.source}: already done, in {done.saved}")
                continue
            if done.saved:
                console.note(f"{done.source}: wrote {done.saved}")
            else:
                console.output(_printed(done.transcript, format, done.source if several else None))
            console.note_skipped(
                each for each in done.transcript.skipped_terms if each not in noted
            )
            noted.update(done.transcript.skipped_terms)
            if not done.transcript.text.strip():
                console.note(f"{done.source}: no speech heard")
            elif call_options.terms:
                console.note_corrections(done.source, done.transcript)
    raise typer.Exit(int(failed))


def _printed(transcript: Transcript, format: str, label: Path | None) -> str:
    """With several recordings on one stream, each is labelled."""
    if label is None:
        return formats.render(transcript, format)
    if format == "json":
        labelled = {"file": str(label)} | formats.to_dict(transcript)
        return json.dumps(labelled, ensure_ascii=False, default=float)
    return f"==> {console.one_line(str(label))} <==\n{formats.render(transcript, format)}\n"
