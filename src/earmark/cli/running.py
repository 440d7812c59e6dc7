"""Running a command, and ending each failure that is no bug with one line and a status."""

import atexit
import errno
import gc
import io
import sys
import traceback
from typing import Any

import typer

from earmark.cli import console, streams
from earmark.cli.application import app
from earmark.errors import EarmarkError, UsageError, is_memory_short

# The state of the disk or the system, which any line that touches a file may meet.
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EMFILE, errno.ENFILE}
# Typer has no public name for the base of its errors about arguments.
_BAD_ARGUMENTS: Any = typer.BadParameter.__base__


def run() -> None:
    if sys.stderr is sys.__stderr__:  # A program that calls this one keeps its own hooks.
        console.show_other_messages()
    streams.replace_standard_streams()
    console.show_log()
    atexit.register(gc.freeze)  # Collecting the word tables on the way out takes 0.3 s.
    try:
        sys.exit(app(standalone_mode=False) or 0)
    except _BAD_ARGUMENTS as error:
        error.show(usage := io.StringIO())
        console.note_lines(usage.getvalue())
        sys.exit(error.exit_code)
    except Exception as error:  # noqa: BLE001  A bug keeps its traceback.
        if (cause := _cause(error)) is None:
            console.note_lines(traceback.format_exc())
        else:
            console.error(cause)
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _cause(error: Exception) -> str | None:
    if isinstance(error, EarmarkError):
        return str(error)
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return f"{error.filename or 'cannot write'}: {error.strerror}"
    if isinstance(error, MemoryError):
        return "out of memory"
    if is_memory_short():  # Such as a library that cannot be loaded, or a thread not started.
        return f"out of memory ({type(error).__name__}: {error!s:.200})"
    return None
