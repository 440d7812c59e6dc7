"""The table of commands. They import what they need when they run, so `--help` is quick."""

import importlib
import pkgutil
from typing import Annotated

import typer

import earmark
from earmark.cli import commands

# As `--help` lists them: the main job, then the benchmark, then the server.
_ORDER = (
    *("transcribe", "download", "listen", "convert", "correct", "learn", "terms"),
    *("score", "bench", "report", "tune", "build", "review"),
    "serve",
)

app = typer.Typer(
    help="Speech-to-text that gets your names right, and the benchmark that proves it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Drawing help with rich takes longer than all the rest of starting.
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"earmark {earmark.__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


for name in sorted((m.name for m in pkgutil.iter_modules(commands.__path__)), key=_ORDER.index):
    command = getattr(importlib.import_module(f"{commands.__name__}.{name}"), name)
    # Left to itself, typer cuts a summary off at the end of the line.
    app.command(short_help=command.__doc__ and command.__doc__.partition("\n")[0])(command)
