"""A folder of list files, which several servers may read and write at once."""

import errno
import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from earmark.errors import EarmarkError
from earmark.files import locked, write_atomically, writing
from earmark.server.refusals import RefusalError
from earmark.vocabulary.reader import MAX_BYTES

# Of several files with one name, the first here is the list. The server writes the first kind.
_SUFFIXES = (".json", ".yaml", ".yml", ".csv", ".tsv", ".xlsx", ".ods", ".vcf", ".md", ".txt")
# No capitals, or `Acme` and `acme` would be one file on some disks. Windows reserves `con.json`.
_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[a-z0-9][a-z0-9._-]{0,99}")
_NAME_RULE = (
    "a name has up to 100 of a-z, 0-9, '.', '_' and '-', starts with a letter or digit, "
    "and is not that of a Windows device, such as con"
)


class ListFile(NamedTuple):
    name: str
    """With its suffix, which tells the reader its format."""
    content: bytes

    @classmethod
    def of_json(cls, name: str, content: bytes) -> "ListFile":
        return cls(name + _SUFFIXES[0], content)

    @property
    def etag(self) -> str:
        """A hash of the content, so that all servers agree on it, also after an edit by hand."""
        return hashlib.sha256(self.content).hexdigest()[:32]


Precondition = Callable[[ListFile | None], None]
"""Is given the present file, if any, and raises if it must not be changed."""


class ListFolder:
    def __init__(self, path: Path) -> None:
        with writing(path):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path = path

    def names(self) -> tuple[list[str], list[str]]:
        """The names of the lists, and a warning for each file that is not served."""
        with _disk("read the lists", 500):
            files = [Path(each.name) for each in os.scandir(self._path) if each.is_file()]
        found: dict[str, list[str]] = {}
        warnings = []
        for file in sorted(files):
            if file.suffix in _SUFFIXES and _NAME.fullmatch(file.stem):
                found.setdefault(file.stem, []).append(file.suffix)
            elif not file.name.startswith("."):  # Such as our locks and unfinished writes.
                rule = _NAME_RULE if file.suffix in _SUFFIXES else f"use {', '.join(_SUFFIXES)}"
                warnings.append(f"{file.name!r} is not served: {rule}")
        for name, suffixes in found.items():
            first, *others = sorted(suffixes, key=_SUFFIXES.index)
            warnings += (f"'{name}{each}' is not served, as {name}{first} is" for each in others)
        return sorted(found), warnings

    def read(self, name: str) -> ListFile:
        """The file is read each time, since its size and date can miss another server's write."""
        with _disk("read the list", 500):
            if file := self._find(name):
                return file
        raise _not_found(name)

    def write(self, file: ListFile, check: Precondition) -> None:
        path = self._path / file.name
        with self._changing(path.stem):
            check(self._find(path.stem))
            write_atomically(path, file.content)
            for other in self._files(path.stem)[:-1]:
                other.unlink()

    def delete(self, name: str, check: Precondition) -> None:
        self.read(name)  # An unknown name takes no lock.
        with self._changing(name):
            check(self.read(name))
            for path in self._files(name):
                path.unlink()

    def _find(self, name: str) -> ListFile | None:
        while paths := self._files(name):
            with suppress(FileNotFoundError), paths[-1].open("rb") as file:
                return ListFile(paths[-1].name, file.read(MAX_BYTES + 1))
        return None

    def _files(self, name: str) -> list[Path]:
        """The files of this name. The one that counts is last.

        A write adds that one before it removes the others, so a reader that looks in this order
        always finds one. Removing them in this order never brings an old one back into use.
        """
        suffixes = _SUFFIXES[::-1] if _NAME.fullmatch(name) else ()
        return [path for each in suffixes if (path := self._path / (name + each)).is_file()]

    @contextmanager
    def _changing(self, name: str) -> Iterator[None]:
        """Keep other writers of this name waiting, and have the change outlast a power cut."""
        with _disk("change the list", 507), locked(self._path / (name + _SUFFIXES[0])):
            yield
            if sys.platform != "win32":  # Windows cannot open a folder.
                _flush(self._path)


def _flush(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # The file system has no such call for a folder.
            raise
    finally:
        os.close(descriptor)


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        message = f"a list cannot be named {name!r:.110}: {_NAME_RULE}"
        raise RefusalError(message, param="name", code="invalid_name")


def _not_found(name: str) -> RefusalError:
    hint = "" if _NAME.fullmatch(name) else f"; {_NAME_RULE}"
    message = f"no list is named {name!r:.110}{hint}"
    return RefusalError(message, 404, param="vocabulary", code="vocabulary_not_found")


@contextmanager
def _disk(action: str, status: int) -> Iterator[None]:
    """Tell the client why the system refused, without the server's paths."""
    try:
        yield
    except (OSError, EarmarkError) as error:
        if not isinstance(cause := error.__cause__ or error, OSError):
            raise
        raise RefusalError(f"the server cannot {action}: {cause.strerror}", status) from None
