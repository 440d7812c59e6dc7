"""`earmark bench`: run systems over a dataset and report how they did."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from earmark.cli import console, options
from earmark.cli.commands.report import FiguresOption, rules_if_given
from earmark.errors import UsageError

DatasetArgument = Annotated[
    str,
    typer.Argument(
        metavar="DATASET",
        help="A Parquet file, a JSONL manifest, a folder or a Hugging Face dataset id.",
    ),
]
SplitOption = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="The split of a folder or Hugging Face dataset. A single file is used whole.",
    ),
]
LimitOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Use only the first N clips.")
]
SeedOption = Annotated[
    int,
    typer.Option(metavar="N", help="The random seed for the lists of distractors:N and missing:P."),
]
DistractorsOption = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE",
        help="A list that distractors:N draws from when the other calls' terms run out.",
    ),
]


def bench(
    command: typer.Context,
    dataset: DatasetArgument,
    out: Annotated[
        Path,
        typer.Option(metavar="DIR", help="The results folder. An unfinished run there is resumed."),
    ],
    system: options.SystemsOption = None,
    redo: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SYSTEM",
            help="Run this system again, and keep the others' results. Its old results stay "
            "until the new ones are complete. May be repeated.",
        ),
    ] = None,
    context: Annotated[
        str,
        typer.Option(
            metavar="A,B,C",
            help="Which lists to run each clip with: none; local, the terms said in the clip; "
            "global, those of its whole call; lookalike, with near misses in place of the terms "
            "said; distractors:N, local and N terms of other calls; missing:P, global less P% of "
            "the terms said.",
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
    language: options.LanguageOption = None,
    seed: SeedOption = 0,
    distractors: DistractorsOption = None,
    paper: Annotated[
        bool,
        typer.Option(
            "--paper",
            help="Run the published methods on the paper's checkpoints, and count as OpenBench "
            "does. With no --system, it runs whisper, ctc-ws and tdt-ctc-ws.",
        ),
    ] = False,
    figures: FiguresOption = None,
) -> None:
    """Run systems over a dataset, with and without its lists, and report how they did."""
    from earmark.batch.mapping import loader
    from earmark.lab.bench import reproduction
    from earmark.lab.bench.contexts import parse_contexts
    from earmark.lab.bench.folder import Folder
    from earmark.lab.bench.harness import Bench
    from earmark.lab.bench.lists import Lists
    from earmark.lab.dataset import open_dataset
    from earmark.lab.report import check_figures_folder, report_folder

    contexts = parse_contexts(context)
    check_figures_folder(figures)
    names = [*(system or ()), *(redo or ())] or (reproduction.LOCAL_SYSTEMS if paper else ())
    systems: Sequence[Mapping[str, Any]]
    systems = options.load_arguments(names, model, device, threads, assignments, settings)
    further = further_terms(distractors, contexts)
    data = open_dataset(dataset, split)
    lists = Lists(data.clips, seed, further)
    lists.check(data.clips[:limit], contexts)
    if paper:
        # A cluster's workers fetch for themselves.
        systems = reproduction.published_systems(systems, fetch=ray is None)
    # A long list for each clip would push the user's own out of the cache.
    with Folder.open(out) as folder, loader(ray) as load:
        stored = dict.fromkeys(str(row.system) for row in folder.rows + folder.redo.rows)
        if unknown := [name for name in redo or () if name not in {*stored, *(system or ())}]:
            held = "; ".join(stored) or "no system"
            raise UsageError(f"--redo {unknown[0]}: {out} has results of {held}")
        harness = Bench(data, folder, contexts, limit, lists, language, paper, redo or ())
        complete = harness.run(systems, console.progress, load)
        if folder.rows:
            console.output(report_folder(out, rules_if_given(command, rules), figures))
    raise typer.Exit(0 if complete else 1)


def further_terms(files: Sequence[Path] | None, contexts: Sequence[str]) -> list[str]:
    if files and not any(context.startswith("distractors:") for context in contexts):
        raise UsageError("--distractors needs --context distractors:N")
    return [term.text for term in options.read_vocabulary(files)]
