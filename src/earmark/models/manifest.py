"""Detecting damage to a converted model's folder, without reading all of it at each start.

The manifest records each file's size, modification time, hash, and a hash of sampled blocks. The
whole file is hashed again only when its time has changed, as after a write or a copy.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from earmark.errors import EarmarkError, ModelError
from earmark.files import write_atomically

NAME = "manifest.json"
_BLOCKS, _BLOCK_BYTES = 256, 4096


@dataclass(frozen=True)
class _FileRecord:
    size: int
    modified_ns: int
    sample: str
    sha256: str

    @classmethod
    def of(cls, path: Path) -> "_FileRecord":
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, _sample(path), file_digest(path))

    def checked(self, path: Path) -> "_FileRecord":
        """Raise if the file's content has changed. Otherwise return an entry with its new time."""
        status = path.stat()
        # Archives and container images keep only whole seconds.
        untouched = status.st_mtime_ns in (self.modified_ns, self.modified_ns // 10**9 * 10**9)
        if status.st_size == self.size and _sample(path) == self.sample:
            if untouched:
                return self
            if file_digest(path) == self.sha256:
                return replace(self, modified_ns=status.st_mtime_ns)
        raise damaged(path, "has changed")


def damaged(path: Path, problem: str) -> ModelError:
    return ModelError(
        f"{path.parent}: damaged; delete this folder to have it made again ({path.name} {problem})"
    )


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write(folder: Path) -> None:
    files = sorted(filter(Path.is_file, folder.glob("[!.]*")))  # Hidden ones are a file manager's.
    _save(folder, {path.name: _FileRecord.of(path) for path in files})


def check(folder: Path) -> None:
    """Raise a `ModelError` if the folder is not as it was written."""
    try:
        recorded = _read(folder)
        found = {name: entry.checked(folder / name) for name, entry in recorded.items()}
    except FileNotFoundError as error:
        raise damaged(Path(error.filename), "is missing") from error
    except OSError as error:
        raise ModelError(f"{error.filename or folder}: cannot read: {error.strerror}") from error
    if found != recorded:
        with suppress(EarmarkError):  # If the cache is read-only, the next start hashes it again.
            _save(folder, found)


def _read(folder: Path) -> dict[str, _FileRecord]:
    try:
        files = json.loads((folder / NAME).read_bytes())["files"]
        return {name: _FileRecord(**entry) for name, entry in files.items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(folder / NAME, "cannot be read") from error


def _save(folder: Path, entries: dict[str, _FileRecord]) -> None:
    files = {name: asdict(entry) for name, entry in entries.items()}
    write_atomically(folder / NAME, json.dumps({"format": 1, "files": files}, indent=2) + "\n")


def _sample(path: Path) -> str:
    """A digest of evenly spaced blocks, which cover the whole of a file of up to 1 MB."""
    size, digest = path.stat().st_size, hashlib.sha256()
    with path.open("rb", buffering=0) as file:
        for offset in range(0, size, max(size // _BLOCKS, _BLOCK_BYTES)):
            file.seek(offset)
            digest.update(file.read(_BLOCK_BYTES))
    return digest.hexdigest()
