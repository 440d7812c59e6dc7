"""The queue of work: bounded, first come first served, and done only for clients that wait."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import copy_context
from dataclasses import replace
from typing import Any, TypeVar

from starlette.datastructures import FormData
from starlette.requests import ClientDisconnect, Request

from earmark.audio import Recording
from earmark.errors import Cancelled, cancelled_by, check_cancelled
from earmark.recognition.options import Options
from earmark.server.forms import Upload, read_form
from earmark.server.readiness import Readiness
from earmark.server.refusals import RefusalError
from earmark.server.usage import current_usage
from earmark.systems.recognizer import Recognizer
from earmark.transcript import Transcript

_RETRY_AFTER_SECONDS = 2
# Each thread that runs Python slows the event loop. With two, a short list can pass a long one.
_PREPARING_THREADS = 2

_T = TypeVar("_T")


class WorkQueue:
    def __init__(self, system: Recognizer, size: int, max_upload_bytes: int) -> None:
        self.system, self.max_upload_bytes = system, max_upload_bytes
        self.size, self.taken = size, 0
        # A local model gets a second thread, so that a clip need not wait for an hour-long call.
        threads = max(system.concurrency, 2 if system.can_encode else 1)
        self._pool = ThreadPoolExecutor(threads, "transcribing")
        self._preparing = ThreadPoolExecutor(_PREPARING_THREADS, "preparing")
        self.readiness = Readiness(system, self._pool)

    @asynccontextmanager
    async def admitted(self, request: Request, max_bytes: int = 0) -> AsyncIterator[FormData]:
        """A request's form. It takes its place before it is read, which bounds the disk used."""
        if self.taken >= self.size:
            raise RefusalError(
                f"the queue is full, at {self.size}; try again in a moment",
                429,
                code="queue_full",
                headers={"Retry-After": str(_RETRY_AFTER_SECONDS)},
            )
        self.taken += 1
        try:
            async with read_form(request, max_bytes or self.max_upload_bytes) as form:
                yield form
        finally:
            self.taken -= 1

    async def prepare(self, request: Request, work: Callable[[], _T]) -> _T:
        """Read a request's fields in a pool of their own, so as not to wait for transcriptions."""
        return await while_wanted(request, self._preparing, work)

    async def recognize(self, request: Request, upload: Upload, options: Options) -> Transcript:
        def progress(seconds: float, total: float | None) -> None:
            check_cancelled()
            if options.progress:
                options.progress(seconds, total)

        def work() -> Transcript:
            recording = Recording(upload.as_file(), quiet=True)
            transcript = self.system.recognize(recording, replace(options, progress=progress))
            current_usage().audio_seconds = transcript.duration or 0
            named = [f"{recording.name}: {warning}" for warning in transcript.warnings]
            return replace(transcript, warnings=named)

        return await while_wanted(request, self._pool, work)


async def while_wanted(request: Request, pool: Executor, work: Callable[[], _T]) -> _T:
    """Do `work` in `pool`. If the client leaves, it is dropped, or stopped if it has begun.

    The request's body must have been read.
    """
    has_left = threading.Event()
    job = submit(pool, has_left, work)
    result, leaving = asyncio.wrap_future(job), asyncio.create_task(_leaves(request))
    try:
        either: list[asyncio.Future[Any]] = [result, leaving]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    finally:
        has_left.set()
        leaving.cancel()
        job.cancel()
    if job.cancelled():
        raise ClientDisconnect
    return await result  # Work that is stopping may still read the upload.


def submit(pool: Executor, has_left: threading.Event, work: Callable[[], _T]) -> Future[_T]:
    """Queue `work`, which stops once `has_left` is set. Its times count for the current request."""
    usage = current_usage()

    def timed() -> _T:
        usage.enter("working")
        try:
            with cancelled_by(has_left):
                return work()
        except Cancelled:
            raise ClientDisconnect from None
        finally:
            usage.enter(None)

    usage.enter("waiting")
    return pool.submit(copy_context().run, timed)


async def _leaves(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
