"""What an output folder remembers of each file that Earmark wrote there."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from earmark.files import write_atomically, writing

_FORMAT = 1
_HOME = ".earmark"


class Receipt(NamedTuple):
    source: str | None = None
    """The recording that the name belongs to."""
    job: str | None = None
    sha256: str | None = None
    """Of what was written. Release 0.1.0 did not store it."""
    replaced: str | None = None
    """The digest of the file before, while it is being replaced."""
    converted: str | None = None
    """The digest of what `convert` wrote there since."""


class Receipts:
    """One small file in `.earmark/` for each name. Each is read once, and again under the lock."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._home = folder, folder / _HOME
        self._known: dict[Path, Receipt] = {}
        with writing(folder):
            self._home.mkdir(parents=True, exist_ok=True)

    def __getitem__(self, target: Path) -> Receipt:
        if target not in self._known:
            self._known[target] = self._read(target)
        return self._known[target]

    def __setitem__(self, target: Path, receipt: Receipt) -> None:
        write_atomically(self._path(target), json.dumps({"format": _FORMAT, **receipt._asdict()}))
        self._known.clear()  # Names that differ only in case share a receipt.

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Another run may be writing to the same folder."""
        with writing(self.folder), FileLock(self._home / "lock"):
            self._known.clear()
            yield

    def _read(self, target: Path) -> Receipt:
        with suppress(OSError, ValueError):
            stored = json.loads(self._path(target).read_bytes())
            if isinstance(stored, dict) and stored.get("format") == _FORMAT:
                values = map(stored.get, Receipt._fields)
                return Receipt(*(each if isinstance(each, str) else None for each in values))
        return Receipt()

    def _path(self, target: Path) -> Path:
        # Without case, since the folder may be copied to a disk that has none. A digest, so that
        # a search for *.json or *.txt finds only transcripts.
        return self._home / text_digest(target.relative_to(self.folder).as_posix().casefold())


def has_receipts(folder: Path) -> bool:
    return os.path.isdir(folder / _HOME)  # noqa: PTH112 (Path's raises if access is denied)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str | None:
    """None for anything but a file that can be read."""
    with suppress(OSError):
        if path.is_file():
            return digest(path.read_bytes())
    return None


def text_digest(text: str) -> str:
    return digest(text.encode(errors="backslashreplace"))[:32]
