"""What one request or realtime session has used, for the log and the metrics."""

import threading
import time
from collections import defaultdict
from contextvars import ContextVar
from typing import Literal

State = Literal["waiting", "working"] | None
"""Waiting for a thread, running in one, or neither, as during an upload."""


class Usage:
    def __init__(self, request_id: str | None = None) -> None:
        self.request_id, self.audio_seconds = request_id, 0.0
        self.failure: int | None = None
        """The status of its error, which a stream that has already sent 200 cannot show."""
        self.state: State = None
        self.seconds: dict[State, float] = defaultdict(float)
        """The time spent in each state, up to the last call of `enter`."""
        self._since, self._lock = time.monotonic(), threading.Lock()

    def enter(self, state: State) -> None:
        with self._lock:
            now = time.monotonic()
            self.seconds[self.state] += now - self._since
            self.state, self._since = state, now


USAGE: ContextVar[Usage] = ContextVar("usage")


def current_usage() -> Usage:
    """That of the request being served. Outside a request it is a new one, which nothing reads."""
    return USAGE.get(None) or Usage()
