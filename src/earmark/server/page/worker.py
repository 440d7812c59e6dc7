"""A process that reads the page's documents and transcripts.

Parsing and aligning them has steps in compiled code, which in a thread would hold Python's lock
and so stop the whole server. A process can also be ended at any moment, and held to limits.
"""

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, TypeVar, cast

from earmark.errors import EarmarkError, check_cancelled
from earmark.server.log import log, without_messages
from earmark.server.refusals import RefusalError

MAX_SECONDS = 300
MAX_MEMORY_BYTES = 2_000_000_000
_POLL_SECONDS = 0.05

_T = TypeVar("_T")


class Worker:
    """The process starts when it is first needed, and again after a call that had to end it."""

    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1, "page")
        """The one thread that may use `call`."""
        self._running: tuple[BaseProcess, Connection] | None = None

    def start(self) -> None:
        """Begin the second of imports now, in the background."""
        if not self._running:
            self.thread.submit(self._started)

    def call(self, function: Callable[..., _T], *arguments: object) -> _T:
        process, pipe = self._started()
        try:
            pipe.send((function, arguments))
            _wait(pipe)
            result, error, crash = pipe.recv()
        except BaseException:
            _end(process)
            raise
        if crash:
            log.error("a request failed\n%s", crash)
            raise RefusalError("the server failed; its log says where", 500)
        if error:
            raise error
        return cast(_T, result)

    def _started(self) -> tuple[BaseProcess, Connection]:
        if not (self._running and self._running[0].is_alive()):
            self._running = _start()
        return self._running


# Two, so that a long document holds up neither typing nor a download.
DOCUMENTS, EDITS = Worker(), Worker()


def _start() -> tuple[BaseProcess, Connection]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(
        target=_serve, args=[theirs, MAX_MEMORY_BYTES], daemon=True
    )
    with theirs:
        process.start()
    return process, ours


def _wait(pipe: Connection) -> None:
    deadline = time.monotonic() + MAX_SECONDS
    while not pipe.poll(_POLL_SECONDS):
        check_cancelled()
        if time.monotonic() > deadline:
            raise _too_large(f"{MAX_SECONDS} s")


def _end(process: BaseProcess) -> None:
    """End the worker and any process that it started, such as the one that reads a PDF."""
    if sys.platform != "win32" and process.pid:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.join()


def _too_large(limit: str) -> RefusalError:
    return RefusalError(f"reading this takes over {limit}, the limit", 413, code="too_large")


def _serve(pipe: Connection, memory_bytes: int) -> None:
    """The process's own loop. It ends when the server does."""
    _confine(memory_bytes)
    while True:
        function, arguments = pipe.recv()
        answer: tuple[Any, EarmarkError | None, str | None]
        try:
            answer = function(*arguments), None, None
        except MemoryError:
            answer = None, _too_large(f"{memory_bytes // 10**6:,} MB of memory"), None
        except EarmarkError as error:
            answer = None, error.with_traceback(None), None
        except Exception as error:  # noqa: BLE001  The server logs it.
            answer = None, None, without_messages(error)
        pipe.send(answer)
        del function, arguments, answer


def _confine(memory_bytes: int) -> None:
    """Keep off the server's console, out of reach of its Ctrl+C, and within the memory limit."""
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setsid()
    if sys.platform == "linux":
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        with suppress(ValueError):  # The hard limit is lower already.
            resource.setrlimit(resource.RLIMIT_AS, (in_use + memory_bytes, hard))
