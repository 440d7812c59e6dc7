"""Encoders' outputs on disk. Any file here may be missing or damaged, and is then made anew.

A file is a SHA-256 checksum of its name and content, and then arrays in the safetensors format.
"""

import hashlib
import logging
import math
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TypeAlias

import numpy as np
import onnxruntime
import safetensors.numpy

from earmark.audio import Samples
from earmark.decoding.pieces import Floats
from earmark.errors import EarmarkError, UsageError
from earmark.files import home, write_atomically, writing

log = logging.getLogger(__name__)

SIZE_VARIABLE = "EARMARK_ENCODINGS_GB"
_DEFAULT_GB = 4
# Pruning looks at every file, so it frees this share of the room and then waits until that is used.
_SHARE_FREED = 0.05
_CHECKSUM_BYTES = 32

_Arrays: TypeAlias = Mapping[str, Floats]


def most_bytes() -> float:
    given = os.environ.get(SIZE_VARIABLE) or _DEFAULT_GB
    with suppress(ValueError):
        if 0 <= float(given) < math.inf:
            return float(given) * 10**9
    raise UsageError(f"{SIZE_VARIABLE} must be a number of gigabytes, 0 or more, not {given!r}")


class EncodingStore:
    """One caller's use of the folder, which any number of threads and processes may share."""

    def __init__(self) -> None:
        self.was_read = False
        """Whether some output came from the disk, and not from an encoder."""
        self._folder, self._most = home() / "encodings", most_bytes()

    def get(self, key: str, make: Callable[[], _Arrays]) -> _Arrays:
        if not self._most:
            return make()
        path = self._folder / key
        with suppress(OSError):
            stored = path.read_bytes()
            if stored[:_CHECKSUM_BYTES] == _checksum(key, content := stored[_CHECKSUM_BYTES:]):
                self.was_read = True
                with suppress(OSError):
                    os.utime(path)
                return safetensors.numpy.load(content)
        content = safetensors.numpy.save(dict(arrays := make()))
        try:
            with writing(self._folder):
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._folder.chmod(0o700)  # Copying a folder may widen its mode.
                if _room_in(self._folder, self._most).take(_CHECKSUM_BYTES + len(content)):
                    write_atomically(path, _checksum(key, content) + content)
        except EarmarkError as error:
            # The cause alone, since each file's name would make the warning a new one.
            _warn_once(f"encodings are not kept in {self._folder}: {str(error).split(': ')[-1]}")
        return arrays


class _Room:
    """What this process may write to the folder before it has to look at the files again."""

    def __init__(self, folder: Path, most: float) -> None:
        self._folder, self._most, self._left, self._lock = folder, most, 0.0, Lock()

    def take(self, size: int) -> bool:
        if size > self._most:
            return False
        with self._lock:
            if size > self._left:
                self._left = max(size, _SHARE_FREED * self._most)
                self._prune(self._most - self._left)
            self._left -= size
        return True

    def _prune(self, total: float) -> None:
        """Keep the files that were used last."""
        files = []
        for path in self._folder.glob("[!.]*"):
            with suppress(FileNotFoundError):  # Another process has just removed it.
                files.append((path.stat(), path))
        for state, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
            if (total := total - state.st_size) < 0:
                path.unlink(missing_ok=True)


_room_in, _warn_once = cache(_Room), cache(log.warning)


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def key_of(recipe: str, samples: Samples) -> str:
    """`recipe` stands for the converted model, the runtime and how they are run."""
    return hashlib.sha256(recipe.encode() + samples.tobytes()).hexdigest()


@cache
def runtime_digest() -> str:
    """Stands for the code, libraries and kind of processor that compute an encoding."""
    processor = np.show_config("dicts").get("SIMD Extensions")
    digest = hashlib.sha256(f"{onnxruntime.__version__} {np.__version__} {processor}".encode())
    for path in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
