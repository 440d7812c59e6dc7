"""Write the command and Python references from the code: `python -m docs.tools.reference`."""

import ast
import inspect
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import typer

import earmark
from earmark.audio import recording
from earmark.cli.application import app
from earmark.recognition import options
from earmark.recognition.live.stream import Stream, Update
from earmark.scoring import rules
from earmark.transcript import Correction, Mention, Segment, SkippedTerm, Word

FOLDER = Path(__file__).parents[1] / "reference"
NOTICE = "<!-- Written from the code by `python -m docs.tools.reference`. Do not edit. -->"

_COMMAND: Any = typer.main.get_command(app)
# An option that so many commands have is described once.
_FEWEST_TO_SHARE = 4

# Each public name, with the members that users may rely on. Its other members are internal.
PUBLIC: dict[Any, str] = {
    earmark.load: "",
    earmark.Recognizer: "transcribe stream correct encode decode with_settings note",
    earmark.Transcript: "text words segments mentions corrections suggestions skipped_terms"
    " warnings speakers system recording duration transcribed language style read save edited"
    " named renamed",
    Word: "text start end confidence speaker",
    Segment: "text start end speaker",
    Mention: "term id start end confidence",
    Correction: "term replaced start end confidence",
    SkippedTerm: "term reason",
    Stream: "seconds skipped_terms feed flush set_vocabulary transcript finish close",
    Update: "text words spaces pending pending_start speaking corrections suggestions",
    earmark.Vocabulary: "terms skipped description notes warnings read",
    earmark.Term: "text sounds_like weight id",
    earmark.learn: "",
    earmark.score: "",
    earmark.Score: "wer precision recall f b_wer u_wer errors words tp fp fn to_dict",
    earmark.Method: "skipped decode",
    earmark.Options: "terms strength language",
    earmark.CtcModel: "",
    earmark.TdtModel: "",
    earmark.DualModel: "",
    earmark.TdtEncoding: "path log_probs",
    earmark.EarmarkError: "",
}
_ALIASES = {
    "Audio": recording,
    "Terms": options,
    "Speakers": options,
    "Progress": options,
    "RuleName": rules,
    "Normalizer": rules,
}


def pages() -> dict[Path, str]:
    written = {"commands.md": _commands_page(), "python.md": _python_page()}
    return {FOLDER / name: "\n\n".join([NOTICE, *parts]) + "\n" for name, parts in written.items()}


def _table(heading: str, rows: Iterable[Iterable[str]]) -> str:
    lines = [" | ".join(" ".join(c.split()).replace("|", r"\|") for c in row) for row in rows]
    rule = "|---" * (heading.count("|") + 1) + "|"
    return "\n".join([f"| {heading} |", rule, *(f"| {line} |" for line in lines)])


def _commands_page() -> Iterator[str]:
    commands = _COMMAND.commands
    rows = {name: [_option_row(each) for each in c.params] for name, c in commands.items()}
    counts = Counter(row for own in rows.values() for row in own)
    shared = [row for row, count in counts.items() if count >= _FEWEST_TO_SHARE]
    yield "# Commands"
    yield (
        "`earmark COMMAND --help` prints the same descriptions, and `earmark --version` prints "
        "the version. [Transcribing](../guides/transcribing.md) explains the exit statuses."
    )
    for name, command in commands.items():
        required = [_form(each) for each in command.params if _is_in_usage(each)]
        yield f"## earmark {name}"
        yield command.help
        yield f"```text\n{' '.join(['earmark', name, *required])} [OPTIONS]\n```"
        yield _table("Argument | Default | Meaning", (r for r in rows[name] if r not in shared))
        if also := [row[0].split()[0] + "`" for row in rows[name] if row in shared]:
            yield f"It also takes these [shared options](#shared-options): {', '.join(also)}."
    yield "## Shared options"
    yield _table("Option | Default | Meaning", shared)


def _is_in_usage(parameter: Any) -> bool:
    return parameter.required or parameter.param_type_name == "argument"


def _form(parameter: Any) -> str:
    """A parameter as it is typed, such as `--out DIR`."""
    if parameter.param_type_name == "argument":
        return parameter.metavar
    form = parameter.get_help_record(typer.Context(_COMMAND))[0]
    return re.sub(r"[][<>]", "", form)  # Versions of typer put different brackets round choices.


def _option_row(parameter: Any) -> tuple[str, str, str]:
    if parameter.required:
        default = "required"
    elif isinstance(parameter.show_default, str):
        default = parameter.show_default
    else:
        default = (
            "" if parameter.default is None or parameter.default is False else parameter.default
        )
    meaning = re.sub("`[^`]*`|--[a-z-]+", lambda code: f"`{code[0].strip('`')}`", parameter.help)
    return f"`{_form(parameter)}`", str(default), meaning


def _python_page() -> Iterator[str]:
    yield "# Python"
    yield (
        "`import earmark` gives the names that are headed `earmark.`, and `earmark.__version__`. "
        "The other classes are what those return. Anything that is not on this page, or in "
        "[Your own biasing method](../guides/methods.md), is internal. "
        "The [guide](../guides/transcribing.md#in-python) has examples, and [Scoring](scoring.md) "
        "defines the scores. Times are in seconds from the start of the recording."
    )
    for item, members in PUBLIC.items():
        node = _definitions(inspect.getmodule(item))[item.__name__][0]
        name = "earmark." * (item.__name__ in earmark.__all__) + item.__name__
        yield f"## {name}"
        if isinstance(node, ast.FunctionDef):
            yield from _function(name, node, item)
        else:
            yield from _class(item, members.split())
    yield "## Types of arguments"
    found = {name: _definitions(module)[name] for name, module in _ALIASES.items()}
    rows = [(f"`{n}`", f"`{ast.unparse(node.value)}`", text) for n, (node, text) in found.items()]
    yield _table("Name | Type | Meaning", rows)


def _definitions(owner: Any) -> dict[str, tuple[Any, str]]:
    """The syntax tree and docstring of each name in a module or class.

    The source is read because a field's docstring does not exist at run time.
    """
    body: Any = ast.parse(inspect.getsource(owner)).body
    found = {}
    for node, after in pairwise([*(body[0].body if inspect.isclass(owner) else body), None]):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.AnnAssign | ast.Assign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            text = ast.literal_eval(after.value) if isinstance(after, ast.Expr) else ""
            found[ast.unparse(target)] = node, text
    return found


def _class(kind: type, members: list[str]) -> Iterator[str]:
    found: dict[str, tuple[Any, str]] = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("earmark."):
            found |= _definitions(base)
    # A class's later paragraphs are about its implementation.
    if summary := _definitions(inspect.getmodule(kind))[kind.__name__][1].partition("\n\n")[0]:
        yield summary
    attributes, methods = [], []
    for name in members:
        node, text = found[name]
        if isinstance(node, ast.AnnAssign):
            attributes.append((f"`{name}`", f"`{ast.unparse(node.annotation)}`", text))
        elif isinstance(getattr(kind, name), property):
            attributes.append((f"`{name}`", f"`{ast.unparse(node.returns)}`", text))
        else:
            methods += [f"### {kind.__name__}.{name}", *_function(name, node, getattr(kind, name))]
    if attributes:
        yield _table("Attribute | Type | Meaning", attributes)
    yield from methods


def _function(name: str, node: Any, function: Any) -> Iterator[str]:
    """The signature, with types as the source names them and defaults as values."""

    def parameter(argument: Any) -> str:
        default = inspect.signature(function).parameters[argument.arg].default
        value = "" if default is inspect.Parameter.empty else f" = {default!r}"
        return f"{argument.arg}: {ast.unparse(argument.annotation)}{value}"

    parts = [parameter(each) for each in node.args.args if each.arg not in ("self", "cls")]
    if node.args.kwonlyargs:
        parts += ["*", *map(parameter, node.args.kwonlyargs)]
    inside = ", ".join(parts) if len(parts) < 4 else "".join(f"\n    {p}," for p in parts) + "\n"
    decorators = "".join(f"@{ast.unparse(each)}\n" for each in node.decorator_list)
    returned = ast.unparse(node.returns).strip("'")
    yield f"```text\n{decorators}{name}({inside}) -> {returned}\n```"
    yield ast.get_docstring(node) or ""


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
