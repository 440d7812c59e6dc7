from typing import Annotated

import typer

from earmark import systems
from earmark.cli import console, options


def download(
    system: Annotated[
        str, typer.Argument(metavar="[SYSTEM]", help="The system whose models to fetch.")
    ] = "parakeet",
    model: options.ModelOption = None,
    assignments: options.SetOption = None,
) -> None:
    """Fetch and convert a system's models ahead of time, and print the folders that hold them."""
    from earmark.files import home

    (arguments,) = options.load_arguments([system], model, assignments=assignments)
    folders = systems.download(system, model=arguments["model"], settings=arguments["settings"])
    for folder in folders:
        console.output(str(folder))
    if folders:
        console.note(f"For an offline machine, copy {home()} and set EARMARK_HOME to the copy.")
    else:
        console.note(f"{system} has nothing to download.")
