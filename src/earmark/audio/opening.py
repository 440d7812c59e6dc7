"""Opening a recording's bytes, which may come through a pipe, without ever waiting for nobody."""

import errno
import os
import stat
import tempfile
import time
from pathlib import Path
from typing import BinaryIO

from earmark.errors import EarmarkError, InputError, check_cancelled

# In `recorder > fifo & earmark transcribe fifo`, either program may get there first.
_WRITER_WAIT_SECONDS = 3.0
_POLL_SECONDS, _BLOCK_BYTES = 0.02, 2**20


def opened(path: Path) -> BinaryIO:
    """A file to read, or a copy of what a pipe is sent. Anything else raises `OSError`."""
    mode = path.stat().st_mode
    if stat.S_ISREG(mode) or stat.S_ISDIR(mode):
        return path.open("rb")
    if not stat.S_ISFIFO(mode):
        raise OSError(errno.EINVAL, "a device or a socket, not a recording; pipe audio in with -")
    # A plain open would wait for a writer, for ever.
    with os.fdopen(os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0)), "rb", 0) as pipe:
        deadline = time.monotonic() + _WRITER_WAIT_SECONDS
        # With no writer a read gives b"", and with one that has sent nothing yet, None.
        while (start := pipe.read(_BLOCK_BYTES)) == b"":
            if time.monotonic() > deadline:
                raise OSError(errno.EPIPE, "a pipe that nothing is writing to")
            time.sleep(_POLL_SECONDS)
        return copied(pipe, str(path), start)


def copied(pipe: BinaryIO, name: str, start: bytes | None = None) -> BinaryIO:
    """`start` and the rest of `pipe`, in a file with no name, which no exit leaves behind.

    A recording is read more than once, and an MP4 usually keeps its index at the end.
    """
    try:
        # Unbuffered, so that closing it does not try again to write what the disk refused.
        copy = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        block = start
        while block != b"":
            check_cancelled()
            while block:
                block = block[copy.write(block) :]
            if (block := _read(pipe, name)) is None:
                time.sleep(_POLL_SECONDS)
    except OSError as error:
        raise EarmarkError(f"{name}: cannot write a temporary copy: {error.strerror}") from error
    copy.seek(0)
    return copy


def _read(pipe: BinaryIO, name: str) -> bytes | None:
    try:
        return pipe.read(_BLOCK_BYTES)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or f'cannot {error}'}") from error
