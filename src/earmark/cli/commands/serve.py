"""`earmark serve`: OpenAI's transcription endpoint and a page, over one loaded system."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from earmark.cli import console, options
from earmark.errors import needs_extra
from earmark.systems import load
from earmark.vocabulary import Vocabulary


def serve(
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="The address to listen on. Any but loopback needs a key in EARMARK_API_KEY.",
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=65535, help="The port to listen on. 0 takes any free port."
        ),
    ] = 8000,
    vocab: options.VocabOption = None,
    term: options.TermOption = None,
    lists: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            file_okay=False,
            help="Keep lists by name in this folder, which several servers may share.",
        ),
    ] = None,
    queue: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=1,
            help="How many requests may be uploading, waiting or running. Further ones get 429.",
        ),
    ] = 32,
    max_upload: Annotated[
        int, typer.Option(metavar="MB", min=1, help="The largest request that is accepted.")
    ] = 2000,
    sessions: Annotated[
        int,
        typer.Option(metavar="N", min=1, help="How many realtime sessions may be open at once."),
    ] = 8,
    idle_timeout: Annotated[
        int,
        typer.Option(
            metavar="SECONDS",
            min=1,
            help="Close a realtime session that sends nothing for this long.",
        ),
    ] = 300,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ORIGIN", help="Let this site's pages use the server. May be repeated."
        ),
    ] = None,
    drain: Annotated[
        int,
        typer.Option(
            metavar="SECONDS",
            min=0,
            help="After SIGTERM, go on serving for this long while /ready fails.",
        ),
    ] = 5,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        typer.Option(
            case_sensitive=False,
            help="info logs each request, warning only those that fail, and debug adds probes.",
        ),
    ] = "info",
    log_format: Annotated[
        Literal["text", "json"], typer.Option(help="json writes one object a line.")
    ] = "text",
    system: options.SystemOption = "parakeet",
    model: options.ModelOption = None,
    device: options.DeviceOption = "cpu",
    threads: options.ThreadsOption = None,
    assignments: options.SetOption = None,
    settings: options.SettingsOption = None,
) -> None:
    """Serve OpenAI's transcription API, and a transcript editor for the browser."""
    with needs_extra("web"):
        import websockets  # noqa: F401  Uvicorn would miss it only after the model has loaded.

        from earmark.language.identification import load_word_lists
        from earmark.recognition import lexicon_store
        from earmark.server.app import create_app
        from earmark.server.guard import KEY_VARIABLE, checked_key, checked_origins
        from earmark.server.log import announce, private_log
        from earmark.server.realtime.connection import Limits
        from earmark.server.running import run
        from earmark.server.work import WorkQueue

    key = checked_key(os.environ.get(KEY_VARIABLE), host)
    origins = checked_origins(allow_origin or (), key)
    (arguments,) = options.load_arguments([system], model, device, threads, assignments, settings)
    vocabulary = options.read_vocabulary(vocab, term)
    console.note_skipped(vocabulary.skipped)
    work = WorkQueue(load(**arguments), queue, max_upload * 10**6)
    load_word_lists()  # Or else one request would stall the others, and memory would jump.
    # What the server's own list skips is no news for its clients.
    app = create_app(
        work, Vocabulary(vocabulary.terms), key, origins, Limits(sessions, idle_timeout), lists
    )
    as_json = log_format == "json"
    say = announce if as_json else console.note
    # Clients' names reach neither the log nor the disk, but for the files in `--lists`.
    with lexicon_store.switched_off(), private_log(log_level, as_json=as_json):
        run(app, host, port, lambda url: say(f"Serving {system} at {url} (API: {url}/v1)"), drain)
