"""`earmark correct`: repair the terms in another tool's transcript."""

from pathlib import Path
from typing import Annotated

import typer

from earmark.cli import console, options
from earmark.errors import UsageError
from earmark.systems import load


def correct(
    audio: Annotated[Path, typer.Argument(metavar="AUDIO", help="The recording.")],
    transcript: Annotated[
        Path,
        typer.Argument(
            metavar="TRANSCRIPT",
            help="Its transcript: txt, srt, vtt, or Earmark's, Whisper's or WhisperX's JSON.",
        ),
    ],
    vocab: options.VocabOption = None,
    term: options.TermOption = None,
    strength: options.StrengthOption = 1.0,
    language: options.LanguageOption = None,
    system: Annotated[
        str, typer.Option(metavar="NAME", help="The speech recogniser. Only parakeet can correct.")
    ] = "parakeet",
    model: options.ModelOption = None,
    device: options.DeviceOption = "cpu",
    threads: options.ThreadsOption = None,
    assignments: options.SetOption = None,
    settings: options.SettingsOption = None,
    channels: options.ChannelsOption = "auto",
) -> None:
    """Repair the names in another tool's transcript by listening again, and print it."""
    from earmark.audio import Recording
    from earmark.correcting import Draft
    from earmark.recognition.options import Options

    if system != "parakeet":
        raise UsageError(f"correct works with --system parakeet, not {system}")
    if not (vocab or term):
        raise UsageError("correct needs the terms to look for: give --vocab FILE or --term TERM")
    (arguments,) = options.load_arguments([system], model, device, threads, assignments, settings)
    vocabulary = options.read_vocabulary(vocab, term)
    draft = Draft.read(transcript)
    recognizer = load(**arguments)
    with console.progress("Listening") as advance:
        call_options = Options.of(vocabulary, strength, language, advance, channels=channels)
        edits, fixed = recognizer.repairs(Recording(audio, quiet=True), draft.text, call_options)
    console.note_warnings(audio, fixed)
    console.output_bytes(draft.edited(edits, vocabulary))
    console.note_skipped(fixed.skipped_terms)
    console.note_corrections(transcript, fixed)
