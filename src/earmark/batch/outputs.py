"""A folder of transcripts that knows which recording, and which job, each one came from."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock

from earmark.batch.sources import Source
from earmark.errors import EarmarkError
from earmark.files import write_atomically
from earmark.transcript.formats import FORMATS

_FORMAT = 1


class OutputFolder:
    """Beside each transcript's name, `.earmark/` holds a receipt.

    A transcript is finished if it exists and its receipt is for the same recording and job. A
    name that another recording has, or that a file with no receipt has, is never written to.
    """

    def __init__(self, folder: Path, suffix: str) -> None:
        self._folder, self._suffix = folder, suffix
        self._receipts = folder / ".earmark"
        with self._writing():
            self._receipts.mkdir(parents=True, exist_ok=True)

    def finished(self, source: Source, job: str) -> Path | None:
        target = self._target(source)
        done = self._receipt(target).get("job") == job and os.path.isfile(target)  # noqa: PTH113
        return target if done else None

    def unedited(self, source: Source, job: str) -> Path | None:
        """The finished transcript, if it is still as it was written."""
        with suppress(OSError):
            target = self.finished(source, job)
            if target and self._receipt(target).get("sha256") == _sha256(target.read_bytes()):
                return target
        return None

    def reserve(self, source: Source) -> None:
        """Settle its name now, so that this does not depend on which recording ends first."""
        with self._writing(), FileLock(self._receipts / "lock"):
            target = self._target(source)
            if not self._receipt(target):
                self._write_receipt(target, source)

    def save(self, source: Source, job: str, content: bytes) -> Path:
        with self._writing(), FileLock(self._receipts / "lock"):
            target = self._target(source)
            if target.exists():
                # Until it is replaced, an older transcript must not pass for this job's.
                self._write_receipt(target, source)
                write_atomically(target, content)
                self._write_receipt(target, source, job, _sha256(content))
            else:
                self._write_receipt(target, source, job, _sha256(content))
                write_atomically(target, content)
        return target

    def _target(self, source: Source) -> Path:
        """The name that the recording already has, or else the first that is free."""
        identity, free = self._identity(source), None
        for number, stem in enumerate(_stems(source.path, identity), 1):
            target = self._folder / source.subfolder / f"{stem}.{self._suffix}"
            if self._receipt(target).get("source") == identity:
                return target
            if free is None and self._is_free(target, identity):
                free = target
            if free and number >= 4:
                return free
        raise AssertionError("the stems never run out")

    def _is_free(self, target: Path, identity: str) -> bool:
        """A stem belongs to one recording in all formats: `call.srt` must go with `call.txt`."""
        owners = (self._receipt(target.with_suffix(f".{each}")).get("source") for each in FORMATS)
        return not os.path.lexists(target) and all(each in (None, identity) for each in owners)

    def _identity(self, source: Source) -> str:
        """Relative, so that recordings and transcripts can move together."""
        path = os.path.realpath(source.path)
        with suppress(ValueError):  # Windows has no relative path to another drive.
            path = os.path.relpath(path, self._folder.resolve())
        return Path(path).as_posix()

    def _receipt(self, target: Path) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            stored = json.loads(self._receipt_path(target).read_bytes())
            if isinstance(stored, dict) and stored.get("format") == _FORMAT:
                return stored
        return {}

    def _write_receipt(
        self, target: Path, source: Source, job: str | None = None, sha256: str | None = None
    ) -> None:
        receipt = {
            "format": _FORMAT,
            "source": self._identity(source),
            "job": job,
            "sha256": sha256,
        }
        write_atomically(self._receipt_path(target), json.dumps(receipt))

    def _receipt_path(self, target: Path) -> Path:
        # Without case, since the folder may be copied to a disk that has none. A digest, so that
        # a search for *.json or *.txt finds only transcripts.
        return self._receipts / _digest(target.relative_to(self._folder).as_posix().casefold())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise EarmarkError(f"{self._folder}: cannot write: {error.strerror}") from error


def _stems(path: Path, identity: str) -> Iterator[str]:
    yield path.stem
    yield path.name
    yield f"{path.absolute().parent.name}-{path.stem}"
    for attempt in count():
        yield f"{path.stem}-{_digest(f'{identity}{attempt}')[:8]}"


def _digest(text: str) -> str:
    return _sha256(text.encode(errors="backslashreplace"))[:32]


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
