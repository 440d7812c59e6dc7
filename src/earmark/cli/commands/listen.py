from __future__ import annotations

from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earmark.cli import console, options
from earmark.cli.listening.layouts import LAYOUTS
from earmark.errors import UsageError

if TYPE_CHECKING:
    from earmark.recognition.live.backlog import LiveSource


def listen(
    audio: Annotated[
        str | None,
        typer.Argument(metavar="[-]", help="Read standard input instead of the microphone."),
    ] = None,
    input: Annotated[
        str | None,
        typer.Option(
            metavar="DEVICE",
            help="The microphone to use, by its number or a part of its name. A name that matches "
            "none, such as '?', lists them all.",
        ),
    ] = None,
    rate: Annotated[
        int | None,
        typer.Option(
            metavar="HZ",
            help="The microphone's sample rate. With -, it means that the input is raw 16-bit "
            "little-endian mono at this rate.",
        ),
    ] = None,
    vocab: options.VocabOption = None,
    term: options.TermOption = None,
    strength: options.StrengthOption = 1.0,
    language: options.LanguageOption = None,
    style: options.StyleOption = "verbatim",
    format: Annotated[
        str,
        typer.Option(
            metavar="|".join(LAYOUTS),
            help="What to print: the text, or a JSON object for each update.",
        ),
    ] = "txt",
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Also write a new file as words come: txt, jsonl, json, srt, vtt, tsv or docx.",
        ),
    ] = None,
    system: options.SystemOption = "parakeet",
    model: options.ModelOption = None,
    device: options.DeviceOption = "cpu",
    threads: options.ThreadsOption = None,
    assignments: options.SetOption = None,
    settings: options.SettingsOption = None,
) -> None:
    """Transcribe a microphone or a pipe live, until Ctrl+C."""
    from earmark.cli.listening.loop import Listening, StopSignals
    from earmark.cli.listening.outputs import StandardOutput, file_output, out_format
    from earmark.recognition.live.backlog import Backlog
    from earmark.recognition.options import Options
    from earmark.systems import load

    if (format := format.lower()) not in LAYOUTS:
        raise UsageError(
            f"--format is {' or '.join(LAYOUTS)}; for others, give --out FILE.{format}"
        )
    file_format = out_format(out, format) if out else format
    (arguments,) = options.load_arguments([system], model, device, threads, assignments, settings)
    call = Options.of(options.read_vocabulary(vocab, term), strength, language, style=style)
    source = _source(audio, input, rate)

    with ExitStack() as stack:
        signals = StopSignals(source)

        def start() -> Backlog:
            stack.enter_context(signals.caught())
            return stack.enter_context(closing(Backlog(source)))

        # A pipe is read while the model loads, since its sender may not be able to wait. A
        # microphone starts afterwards, since loading would stall its callback.
        backlog = start() if audio else None
        stream = load(**arguments).stream(
            call.vocabulary, strength=strength, language=language, style=style
        )
        stack.enter_context(stream)
        console.note_skipped(stream.skipped_terms)
        outputs = [file_output(out, file_format, stream, stack)] if out else []
        outputs.append(StandardOutput(format, stream, stack))
        failures = Listening(stream, backlog or start(), signals, outputs).run()
    for failure in failures:
        console.error(failure)
    if failures:
        raise typer.Exit(1)
    transcript = stream.transcript()
    for warning in transcript.warnings:
        console.note(f"warning: {warning}")
    if not transcript.text:
        console.note(f"{source.name}: no speech heard")


def _source(audio: str | None, device: str | None, rate: int | None) -> LiveSource:
    from earmark.audio.samples import HIGHEST_RATE, LOWEST_RATE
    from earmark.batch.sources import STANDARD_INPUT, standard_input
    from earmark.recognition.live.microphone import Microphone
    from earmark.recognition.live.pipe import Pipe

    if rate is not None and not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise UsageError(f"--rate is in hertz, such as 16000, not {rate}")
    if audio is None:
        return Microphone(device, rate)
    if audio != "-":
        raise UsageError(f"listen takes - or nothing; for a file, run: earmark transcribe {audio}")
    if device is not None:
        raise UsageError("--input chooses a microphone, and - reads standard input; give one")
    return Pipe(standard_input().fileno(), STANDARD_INPUT, rate)
