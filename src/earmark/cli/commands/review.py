"""`earmark review`: check and correct a built set's clips in a browser."""

from pathlib import Path
from typing import Annotated

import typer

from earmark.cli import console
from earmark.errors import needs_extra


def review(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A folder that `earmark build` wrote.")
    ],
    port: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=65535, help="The port on 127.0.0.1. 0 takes any free port."
        ),
    ] = 8001,
) -> None:
    """Serve a local page for checking and correcting the clips of a built set."""
    from earmark.lab.dataset.workspace import Workspace
    from earmark.lab.dataset.workspace.review import Review

    with needs_extra("web"):
        from earmark.server.review import create_app
        from earmark.server.running import run

    def ready(url: str) -> None:
        console.note(f"Review {folder} at {url} (Ctrl+C ends it)")

    with Workspace.open(folder) as workspace:
        with Review(workspace).exporting() as running:
            run(create_app(running), "127.0.0.1", port, ready)
        console.output(workspace.summary())
