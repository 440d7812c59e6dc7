"""From the files and folders that a user names to the recordings in them."""

import hashlib
import os
import sys
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from earmark.audio import SUFFIXES
from earmark.audio.opening import copied, opened
from earmark.errors import EarmarkError, InputError, UsageError
from earmark.files import read_bytes

STANDARD_INPUT = "stdin"


@dataclass(frozen=True)
class PipedCopy:
    """What a pipe was sent."""

    file: BinaryIO
    sha256: str


@dataclass(frozen=True)
class Source:
    path: Path
    subfolder: Path = Path()
    """Where it lies below the folder that was named."""
    copy: PipedCopy | None = None
    """If it came through a pipe. `path` is then only a name."""

    @property
    def audio(self) -> Path | BinaryIO:
        return self.copy.file if self.copy else self.path

    def size(self) -> int:
        return self.copy.file.seek(0, os.SEEK_END) if self.copy else self.path.stat().st_size

    def state(self) -> list[object]:
        """What changes when the recording does."""
        if self.copy:
            return [self.copy.sha256]
        found = self.path.stat()
        return [found.st_size, found.st_mtime_ns]

    def read_bytes(self) -> bytes:
        if not self.copy:
            return read_bytes(self.path)
        self.copy.file.seek(0)
        return self.copy.file.read()


def find_sources(paths: Iterable[Path | str]) -> tuple[list[Source], list[EarmarkError]]:
    """Each recording once, in the order given, and what is wrong with the other paths.

    The string `-` is standard input. That, and any pipe that is named, is read to its end.
    """
    sources: dict[str, Source] = {}
    problems: list[EarmarkError] = []
    for given in dict.fromkeys(paths):
        path = Path(STANDARD_INPUT if given == "-" else given)
        try:
            if given == "-":
                sources["-"] = _piped(path, copied(standard_input(), STANDARD_INPUT))
            elif path.is_dir() or path.is_file():
                found = list(_in_folder(path, problems)) if path.is_dir() else [Source(path)]
                if not found:
                    raise InputError(f"{path}: no recordings in this folder")
                for source in found:
                    sources.setdefault(os.path.realpath(source.path), source)
            else:
                sources[str(path)] = _piped(path, opened(path))
        except UsageError:
            raise
        except EarmarkError as error:
            problems.append(error)
        except OSError as error:
            is_url = path.parts[0] in ("http:", "https:")
            cause = "not a file; Earmark does not fetch URLs" if is_url else error.strerror
            problems.append(InputError(f"{path}: {cause}"))
    return list(sources.values()), problems


def standard_input() -> BinaryIO:
    """Refuses a terminal, where a read would wait for typing."""
    if sys.stdin is None or sys.stdin.isatty():
        state = "a terminal" if sys.stdin else "closed"
        raise UsageError(f"- reads audio from standard input, which is {state}; pipe the audio in")
    return sys.stdin.buffer


def _piped(path: Path, file: BinaryIO) -> Source:
    digest = hashlib.sha256()
    while block := file.read(2**20):
        digest.update(block)
    copy = PipedCopy(file, digest.hexdigest())
    weakref.finalize(copy, file.close)
    if not file.tell():
        raise InputError(f"{path}: is empty")
    return Source(path, copy=copy)


def _in_folder(top: Path, problems: list[EarmarkError]) -> Iterator[Source]:
    """Hidden files are passed over: macOS leaves a `._call.mp3` beside each file it copies."""

    def unreadable(error: OSError) -> None:
        problems.append(InputError(f"{error.filename}: {error.strerror}"))

    visited = set()
    for folder, subfolders, names in os.walk(top, onerror=unreadable, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            if not name.startswith(".") and Path(name).suffix.lower() in SUFFIXES:
                path = Path(folder, name)
                if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
                    problems.append(InputError(f"{path}: a pipe, device or socket, not a file"))
                else:
                    yield Source(path, Path(folder).relative_to(top))
