"""`earmark tune`: choose a system's settings on development data."""

from pathlib import Path
from typing import Annotated

import typer

from earmark.cli import console, options
from earmark.cli.commands.bench import (
    DatasetArgument,
    DistractorsOption,
    LimitOption,
    SeedOption,
    SplitOption,
    further_terms,
)


def tune(
    dataset: DatasetArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write, for --settings.")],
    system: options.SystemOption = "parakeet",
    grid: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=A,B,C",
            help="Values to try for a setting, in place of the system's own grid. May be repeated, "
            "up to 1,000 combinations.",
        ),
    ] = None,
    context: Annotated[
        str,
        typer.Option(
            metavar="A,B,C",
            help="The lists to tune for, as in bench. The counts of several are pooled.",
        ),
    ] = "global",
    split: SplitOption = "dev",
    limit: LimitOption = None,
    rules: options.RulesOption = "paper",
    model: options.ModelOption = None,
    device: options.DeviceOption = "cpu",
    threads: options.ThreadsOption = None,
    assignments: options.SetOption = None,
    settings: options.SettingsOption = None,
    language: options.LanguageOption = None,
    seed: SeedOption = 0,
    distractors: DistractorsOption = None,
) -> None:
    """Search a system's settings for the best keyword F on a development split."""
    from earmark.lab.bench import grid as grids
    from earmark.lab.bench import tuning
    from earmark.lab.bench.contexts import parse_contexts
    from earmark.lab.bench.lists import Lists
    from earmark.lab.dataset import open_dataset
    from earmark.systems import load
    from earmark.systems.names import split_name

    contexts, given = parse_contexts(context), grids.parse_grid(grid or ())
    [arguments] = options.load_arguments([system], model, device, threads, assignments, settings)
    name, own = split_name(system)
    [fixed] = options.load_arguments([name], assignments=assignments)
    tuning.check_writable(out)
    data = open_dataset(dataset, split)
    lists = Lists(data.clips, seed, further_terms(distractors, contexts))
    loaded = load(**arguments)
    changes = grids.combinations(loaded, given, fixed["settings"] | own)
    # A long list for each clip would push the user's own out of the cache.
    result = tuning.tune(
        loaded, data, changes, contexts, rules, limit, console.progress, lists, language
    )
    result.write(out)
    console.output(result.describe())
    raise typer.Exit(1 if result.failed else 0)
