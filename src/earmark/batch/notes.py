"""Catching what one piece of work logs, for someone who does not see this process's log."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_keep: ContextVar[Callable[[logging.LogRecord], None] | None] = ContextVar("keep", default=None)


class _Catcher(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if keep := _keep.get():
            keep(record)


_CATCHER = _Catcher(logging.INFO)


@contextmanager
def caught_warnings() -> Iterator[list[str]]:
    """What Earmark warns of in this thread, such as a damaged stretch of a recording."""
    caught: list[str] = []

    def keep(record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            caught.append(record.getMessage())

    with _catching(keep):
        yield caught


@contextmanager
def caught_log() -> Iterator[list[tuple[int, str]]]:
    """The level and text of the notes and warnings that Earmark logs in this thread."""
    caught: list[tuple[int, str]] = []
    with _catching(lambda record: caught.append((record.levelno, record.getMessage()))):
        yield caught


@contextmanager
def _catching(keep: Callable[[logging.LogRecord], None]) -> Iterator[None]:
    logging.getLogger("earmark").addHandler(_CATCHER)
    token = _keep.set(keep)
    try:
        yield
    finally:
        _keep.reset(token)
