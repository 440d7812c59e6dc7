"""The options that several commands share: the list of terms, the rules and the system."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, TypedDict

import typer

from earmark.cli import console
from earmark.errors import UsageError
from earmark.scoring import RuleName
from earmark.systems import SYSTEMS
from earmark.systems.names import split_name
from earmark.systems.settings_file import SettingsFile, parse_value
from earmark.transcript.style import STYLES
from earmark.vocabulary import Vocabulary
from earmark.vocabulary.notes import counted

_CHOICES = (
    f"The speech recogniser: {', '.join(SYSTEMS)}, or your own system or method as module:name or "
    "file.py:name. Settings may follow, as in parakeet,strength=2."
)

VocabOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--vocab",
        metavar="FILE",
        help="A list of terms (txt, md, csv, tsv, xlsx, ods, json, yaml, dic, vcf), or a document "
        "to take names from (pdf, docx, pptx, html). May be repeated.",
    ),
]
TermOption = Annotated[
    list[str] | None,
    typer.Option(
        "--term",
        metavar="TERM",
        help='One term, with any aliases after a bar: "Nguyen | win". May be repeated.',
    ),
]
StrengthOption = Annotated[
    float,
    typer.Option(
        "--strength",
        metavar="X",
        help="How strongly the listed terms are favoured. Raise it if they are missed, and lower "
        "it if they appear where they were not said. 0 turns the list off.",
    ),
]
LanguageOption = Annotated[
    str | None,
    typer.Option(
        "--language",
        metavar="CODE",
        help="The language spoken, such as en. Without it, the language is detected.",
    ),
]
ChannelsOption = Annotated[
    str,
    typer.Option(
        "--channels",
        metavar="auto|mix|separate",
        help="Whether channels are mixed or transcribed one by one. auto separates them only if "
        "they carry different speech.",
    ),
]
STYLE_HELP = (
    "verbatim is the model's own text. readable drops fillers and writes numbers in digits. "
    "dictation also obeys spoken punctuation, such as comma and new line."
)
StyleOption = Annotated[str, typer.Option("--style", metavar="|".join(STYLES), help=STYLE_HELP)]
RulesOption = Annotated[
    RuleName,
    typer.Option(help="Count errors as the paper defines them, or as OpenBench's code does."),
]
SystemOption = Annotated[str, typer.Option("--system", metavar="NAME", help=_CHOICES)]
SystemsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--system",
        metavar="NAME",
        help=f"{_CHOICES} May be repeated. With several systems, --model, --set and --settings "
        "take the form SYSTEM:VALUE, as in `--set whisper:guards=false`.",
        show_default="parakeet",
    ),
]
ModelOption = Annotated[
    list[str] | None,
    typer.Option(
        "--model",
        metavar="ID|PATH",
        help="Another model of the same kind as the system's own: a Hugging Face id, a folder, a "
        ".nemo file or a vendor's model name. For a system with two models, TRANSDUCER+CTC names "
        "both, and +CTC only the second. The system transformers needs one.",
    ),
]
DeviceOption = Annotated[
    str, typer.Option("--device", metavar="cpu|cuda", help="Where a local model runs.")
]
ThreadsOption = Annotated[
    int | None,
    typer.Option(
        "--threads",
        metavar="N",
        help="CPU threads for a local model. By default there is one for each core, within a "
        "container's CPU quota.",
    ),
]
RayOption = Annotated[
    str | None,
    typer.Option(
        "--ray",
        metavar="ADDRESS",
        help="Spread the work over a Ray cluster: HOST:PORT, auto, or local to start one here.",
    ),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="One of the system's own settings. May be repeated, and overrides --settings.",
    ),
]
SettingsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--settings", metavar="FILE", help="A file of settings, as `earmark tune` writes."
    ),
]


def read_vocabulary(files: Sequence[Path] | None, terms: Sequence[str] | None = None) -> Vocabulary:
    """`--term` comes first, so that its spelling wins over a file's."""
    vocabulary = Vocabulary(terms or ())
    for path in files or ():
        vocabulary += terms_of(path)
    return vocabulary


def terms_of(path: Path) -> Vocabulary:
    """Read the terms, and say in one line what was read."""
    from earmark.vocabulary.reader import is_document

    found = Vocabulary.read(path)
    if found and is_document(path.name):
        console.note(f"{path}: took {counted(len(found), 'term')}: {'; '.join(map(str, found))}")
    elif found:
        console.note(found.description)
    if not found:
        console.note(f"warning: {path}: holds no terms")
    return found


def assignments_of(option: str, form: str, given: Sequence[str] | None) -> dict[str, str]:
    """The values of a repeated option such as `--voice NAME=FILE`, by what precedes the `=`."""
    found: dict[str, str] = {}
    for each in given or ():
        key, _, value = (part.strip() for part in each.partition("="))
        if not (key and value):
            raise UsageError(f"{option} takes {form}, not {each!r}")
        if found.setdefault(key, value) != value:
            raise UsageError(f"{option} is given twice for {key}")
    return found


class LoadArguments(TypedDict):
    """For `earmark.load(**arguments)`."""

    system: str
    model: str | None
    device: str
    threads: int | None
    settings: dict[str, object]


def load_arguments(
    systems: Sequence[str] | None,
    model: Sequence[str] | None = None,
    device: str = "cpu",
    threads: int | None = None,
    assignments: Sequence[str] | None = None,
    settings: Sequence[str] | None = None,
) -> list[LoadArguments]:
    """What the options say about each system, in the order in which the systems were named.

    What is said of a system holds for all its variants, such as `ctc-ws,beam=9`.
    """
    variants = {variant: split_name(variant)[0] for variant in systems or ["parakeet"]}
    chosen = {
        name: LoadArguments(system=name, model=None, device=device, threads=threads, settings={})
        for name in variants.values()
    }
    names = list(chosen)
    for given in model or ():
        name, location = _for_one_system("--model", given, names)
        if chosen[name]["model"] not in (None, location):
            raise UsageError(f"--model is given twice for {name}")
        chosen[name]["model"] = location
    for given in settings or ():
        file = _settings_file(given, names)
        chosen[file.system]["settings"].update(file.settings)
    for given in assignments or ():
        name, assignment = _for_one_system("--set", given, names)
        key, equals, value = assignment.partition("=")
        if not (key.strip() and equals):
            raise UsageError(f"--set takes KEY=VALUE, not {assignment!r}")
        chosen[name]["settings"][key.strip()] = parse_value(value.strip())
    return [{**chosen[name], "system": variant} for variant, name in variants.items()]


def _split(option: str, given: str, systems: Sequence[str]) -> tuple[str | None, str]:
    """Names and values may both hold colons, so only a system's whole name counts as a prefix."""
    for name in sorted({*systems, *SYSTEMS}, key=len, reverse=True):
        if given.startswith(f"{name}:"):
            if name not in systems:
                raise UsageError(f"{option} {given} needs --system {name}")
            return name, given.removeprefix(f"{name}:")
    return None, given


def _for_one_system(option: str, given: str, systems: Sequence[str]) -> tuple[str, str]:
    name, value = _split(option, given, systems)
    if name is None and len(systems) > 1:
        raise UsageError(f"with several systems, say which is meant: {option} {systems[0]}:{given}")
    return name or systems[0], value


def _settings_file(given: str, systems: Sequence[str]) -> SettingsFile:
    name, path = _split("--settings", given, systems)
    file = SettingsFile.read(Path(path))
    meant = [name] if name else systems
    if file.system not in meant:
        raise UsageError(f"{path}: holds settings for {file.system}, not {' or '.join(meant)}")
    return file
