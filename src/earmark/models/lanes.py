"""One window to a core when there are windows enough, and every core to a window that is alone."""

import os
from collections.abc import Mapping
from concurrent.futures import Future
from threading import Lock, Semaphore
from typing import Any

from onnxruntime import InferenceSession

from earmark.decoding.pieces import Floats
from earmark.errors import ModelError

# Each window at work holds about 0.15 GB. With more threads than this, two windows share them all.
_MOST_LANES = 4


class Lanes:
    """A session on the CPU, called from several threads.

    A run is spread over its caller and the session's pool, so two callers make more threads than
    cores, and each waits on helpers that have been put to sleep. Here a second run goes to one of
    the pool's own threads, which then has no time to help the first.
    """

    def __init__(self, session: InferenceSession, threads: int) -> None:
        self._session, self._process = session, os.getpid()
        self._takes_turns = 1 < threads <= _MOST_LANES
        self.count = threads if threads <= _MOST_LANES else 2
        """How many runs at once keep the threads busy."""
        self._room, self._callers_lane = Semaphore(self.count), Lock()

    def run(self, feed: Mapping[str, Floats]) -> Floats:
        """The graph's first output."""
        # A forked child has none of the pool's threads.
        if not self._takes_turns or os.getpid() != self._process:
            return self._here(feed)
        with self._room:
            if not self._callers_lane.acquire(blocking=False):
                return self._in_pool(feed)
            try:
                return self._here(feed)
            finally:
                self._callers_lane.release()

    def _here(self, feed: Mapping[str, Floats]) -> Floats:
        output: Floats = self._session.run(None, feed)[0]
        return output

    def _in_pool(self, feed: Mapping[str, Floats]) -> Floats:
        result: Future[Floats] = Future()
        self._session.run_async(None, feed, _settle, result)
        return result.result()


def _settle(outputs: list[Any], result: Future[Floats], error: str) -> None:
    if error:
        result.set_exception(ModelError(f"the encoder failed: {error}"))
    else:
        result.set_result(outputs[0])
