"""Sharing one ONNX session's threads: a core for each window, or all cores for a lone window."""

import os
from collections.abc import Mapping
from concurrent.futures import Future
from threading import Lock, Semaphore
from typing import Any

from onnxruntime import InferenceSession

from earmark.decoding.pieces import Floats
from earmark.errors import ModelError

# Each window at work holds about 0.15 GB. With more threads than this, two windows share them all.
_MOST_RUNS = 4


class SessionPool:
    """A session on the CPU, called from several threads.

    onnxruntime spreads a run over the calling thread and the session's thread pool. Two callers
    would make more threads than cores, and slow each other down. So only one run uses its caller's
    thread. Each further run takes one of the pool's threads, which then works on that run alone.
    """

    def __init__(self, session: InferenceSession, threads: int) -> None:
        self._session, self._process = session, os.getpid()
        self._uses_pool = 1 < threads <= _MOST_RUNS
        self.count = threads if threads <= _MOST_RUNS else 2
        """How many runs at once keep the threads busy."""
        self._slots, self._caller_running = Semaphore(self.count), Lock()

    def run(self, feed: Mapping[str, Floats]) -> list[Floats]:
        """The graph's outputs."""
        # A forked child has none of the pool's threads.
        if not self._uses_pool or os.getpid() != self._process:
            return self._in_caller(feed)
        with self._slots:
            if not self._caller_running.acquire(blocking=False):
                return self._in_pool(feed)
            try:
                return self._in_caller(feed)
            finally:
                self._caller_running.release()

    def _in_caller(self, feed: Mapping[str, Floats]) -> list[Floats]:
        outputs: list[Floats] = self._session.run(None, feed)
        return outputs

    def _in_pool(self, feed: Mapping[str, Floats]) -> list[Floats]:
        result: Future[list[Floats]] = Future()
        self._session.run_async(None, feed, _complete, result)
        return result.result()


def _complete(outputs: list[Any], result: Future[list[Floats]], error: str) -> None:
    if error:
        result.set_exception(ModelError(f"the encoder failed: {error}"))
    else:
        result.set_result(outputs)
