"""Failures that a user can cause or mend. Each message is one line that names the cause."""

import errno
import mmap
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# More than any one allocation that reading a sound file needs, and less than any model.
_SPARE_BYTES = 256 * 2**20

_cancellation: ContextVar[threading.Event | None] = ContextVar("cancellation", default=None)


class EarmarkError(Exception):
    """The base class of the errors that Earmark raises. Its message is meant for users."""


class UsageError(EarmarkError):
    """An argument, flag or setting is wrong, whatever the input."""


class InputError(EarmarkError):
    """A recording, list or other file cannot be used."""


class ModelError(EarmarkError):
    """A model or a hosted service cannot be fetched, loaded or run."""


class OutOfMemoryError(EarmarkError, MemoryError):
    """The process has too little memory. The input may be sound."""


class Cancelled(BaseException):
    """Nobody waits for this work any more. Like Ctrl+C, it passes through `except Exception`."""


@contextmanager
def cancelled_by(event: threading.Event) -> Iterator[None]:
    """Once `event` is set, the work in this block stops at its next `check_cancelled`."""
    token = _cancellation.set(event)
    try:
        yield
    finally:
        _cancellation.reset(token)


def check_cancelled() -> None:
    """Call this in any loop that a user's input can keep going for seconds."""
    if (event := _cancellation.get()) and event.is_set():
        raise Cancelled


def pause(seconds: float) -> None:
    """`time.sleep`, for work that may be cancelled meanwhile."""
    if event := _cancellation.get():
        event.wait(seconds)
        check_cancelled()
    else:
        time.sleep(seconds)


def is_memory_short() -> bool:
    """Libraries that fail to allocate often name another cause, so this asks the system."""
    try:
        mmap.mmap(-1, _SPARE_BYTES, access=mmap.ACCESS_COPY).close()
    except OSError as error:
        return error.errno == errno.ENOMEM or getattr(error, "winerror", None) is not None
    return False


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency, so that its absence says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise EarmarkError(
            f"{error.name} is not installed; in Earmark's folder, run: pip install '.[{extra}]'"
        ) from error
