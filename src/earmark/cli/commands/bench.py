"""`earmark bench`: run systems over a dataset and report how they did."""

from pathlib import Path
from typing import Annotated

import typer

from earmark.cli import console, options

DatasetArgument = Annotated[
    str,
    typer.Argument(
        metavar="DATASET", help="A Parquet file, a JSONL manifest, a folder or a hub id."
    ),
]
SplitOption = Annotated[str, typer.Option(help="Which part of a folder or hub dataset.")]
LimitOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Only the first N clips.")
]


def bench(
    dataset: DatasetArgument,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where results go. A run there is resumed.")
    ],
    system: options.SystemsOption = None,
    context: Annotated[
        str,
        typer.Option(
            help="Give no list, the clip's own terms, or its whole call's; "
            "lookalike gives near misses of the terms that are said."
        ),
    ] = "none,local,global",
    split: SplitOption = "test",
    limit: LimitOption = None,
    rules: options.RulesOption = "paper",
    model: options.ModelOption = None,
    device: options.DeviceOption = "cpu",
    threads: options.ThreadsOption = None,
    ray: options.RayOption = None,
    assignments: options.SetOption = None,
    settings: options.SettingsOption = None,
) -> None:
    """Run systems over a dataset, with and without its lists, and report how they did."""
    from earmark.batch.mapping import loader
    from earmark.lab.bench.contexts import parse_contexts
    from earmark.lab.bench.folder import Folder
    from earmark.lab.bench.harness import Bench
    from earmark.lab.dataset import open_dataset
    from earmark.lab.report import report_folder

    contexts = parse_contexts(context)
    systems = options.load_arguments(system, model, device, threads, assignments, settings)
    data = open_dataset(dataset, split)
    with Folder.open(out) as folder, loader(ray) as load:
        complete = Bench(data, folder, contexts, limit).run(systems, console.progress, load)
        if folder.rows:
            console.output(report_folder(out, rules))
    raise typer.Exit(0 if complete else 1)
