"""A user's own code: finding it by name, knowing when it has changed, and reporting its faults."""

import hashlib
import inspect
import os
import pkgutil
import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any, NamedTuple

from earmark.errors import EarmarkError, ModelError, UsageError

_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
# How the file names of other code begin: frozen modules', Earmark's, Python's and packages'.
_LIBRARIES = (
    "<",
    f"{Path(__file__).parents[1]}{os.sep}",
    *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")),
)


class OwnCode(NamedTuple):
    factory: Any
    """The function or class that was named."""
    source: str
    """A digest of its source, as that was when it was imported."""


def find(name: str) -> OwnCode:
    """Import `module:factory` or `file.py:factory`."""
    place, _, attribute = name.rpartition(":")
    file = Path(place).resolve() if place.endswith(".py") else None
    module_name = file.stem if file else place
    if not all(part.isidentifier() for part in f"{module_name}.{attribute}".split(".")):
        raise UsageError(
            f"{name}: give your system as module:factory or file.py:factory, such as mine:load; "
            "each name must be one that Python can import"
        )
    if file and not file.is_file():
        raise UsageError(f"{name}: there is no file {place}")
    # `python -m` looks in the current folder; an installed command does not. It goes last, so
    # that a stray file there cannot stand in for a library.
    if (folder := str(file.parent if file else Path.cwd())) not in sys.path:
        sys.path.append(folder)
    # What a module prints as it loads would otherwise land in the transcript.
    with redirect_stdout(sys.stderr), users_code(name):
        try:
            module = found = pkgutil.resolve_name(f"{module_name}:")
        except ModuleNotFoundError as error:
            if not f"{module_name}.".startswith(f"{error.name}."):
                raise
            raise UsageError(
                f"{name}: no module {module_name} is installed or in the current folder"
            ) from None
    if file and file != Path(getattr(module, "__file__", None) or "").resolve():
        raise UsageError(f"{name}: another module is named {module_name}; rename your file")
    for part in attribute.split("."):
        found = getattr(found, part, None)
    if not callable(found):
        raise UsageError(f"{name}: {place} has no function or class {attribute}")
    # Any object may stand in `sys.modules`, and then it has no source.
    return OwnCode(found, _source_digest(module) if isinstance(module, ModuleType) else "")


@cache
def _source_digest(module: ModuleType) -> str:
    """Covers the module, or its whole package, and whatever that imports from beside it."""
    digest, names = hashlib.sha256(), [module.__name__.partition(".")[0]]
    if file := getattr(module, "__file__", None):
        root = Path(file).parents[module.__name__.count(".") + hasattr(module, "__path__")]
        for name in names:  # It grows as imports are found.
            for path in filter(
                Path.is_file, [root / f"{name}.py", *sorted(root.glob(f"{name}/**/*.py"))]
            ):
                digest.update(source := path.read_bytes())
                # What lies beside an installed package is every other library.
                if not root.name.endswith("-packages"):
                    lines = map(" ".join, _IMPORT.findall(source.decode(errors="replace")))
                    names += sorted(set(re.findall(r"(?<![.\w])\w+", " ".join(lines))) - {*names})
    return digest.hexdigest()[:16]


def check_call(name: str, role: str, function: Any, /, *values: object, **keywords: object) -> None:
    try:
        inspect.signature(function).bind(*values, **keywords)
    except TypeError as error:
        raise UsageError(f"{name}: cannot call {role}: {error}") from None
    except ValueError:  # Compiled functions may have no signature to check.
        return


@contextmanager
def users_code(name: str) -> Iterator[None]:
    """Whatever it raises fails one input, with the line to look at."""
    try:
        yield
    except EarmarkError:
        raise
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        if not isinstance(error, SyntaxError):  # That names its own line.
            # The user's last line, and not one in a library that it called.
            frames = extract_tb(error.__traceback__)
            frame = ([f for f in frames if not f.filename.startswith(_LIBRARIES)] or frames)[-1]
            cause += f" ({Path(frame.filename).name}, line {frame.lineno})"
        raise ModelError(f"{name}: {cause}") from error
