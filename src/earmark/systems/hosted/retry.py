"""One policy of retries and deadlines for all vendors.

The SDKs' own retries are turned off: they know of no deadline, and AssemblyAI's has none.
"""

import random
import time
from collections.abc import Callable, Mapping
from itertools import count
from typing import TypeVar

from earmark.errors import check_cancelled, needs_extra, pause

with needs_extra("hosted"):
    import httpx

_ResultT = TypeVar("_ResultT")

_LONGEST_BACKOFF_SECONDS = 30
# Where the four vendors put the sentence in an error's body.
_MESSAGE_KEYS = ("err_msg", "error", "detail", "message", "msg")


class ServiceError(Exception):
    """A failure as the vendor told it. It may quote the key, so it is not for users."""

    def __init__(
        self, body: object, status: int | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(f"HTTP {status}: {_message(body)}" if status else _message(body))
        self.status = status
        delay = (headers or {}).get("retry-after", "")
        self.retry_after = float(delay) if delay.isdecimal() else 0.0

    @property
    def may_pass(self) -> bool:
        """Whether a retry may succeed. An error without a status means that no answer came."""
        return self.status is None or self.status in (408, 409, 429) or self.status >= 500


class Attempts:
    """The requests for one upload, which share a deadline."""

    def __init__(self, retries: int, seconds: float) -> None:
        self._retries = retries
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds

    def call(self, request: Callable[[float], _ResultT]) -> _ResultT:
        """Call `request` with the seconds left, and again after a failure that may pass."""
        for retries in count():
            check_cancelled()
            try:
                return request(self._seconds_left(after=0))
            except httpx.RequestError as error:
                failure = ServiceError(f"no answer: {str(error) or type(error).__name__}")
            except ServiceError as error:
                failure = error
            if retries == self._retries or not failure.may_pass:
                break
            backoff = min(2**retries, _LONGEST_BACKOFF_SECONDS) * random.uniform(0.75, 1)
            self.wait(max(backoff, failure.retry_after), f": {failure}")
        raise failure

    def wait(self, seconds: float, cause: str) -> None:
        self._seconds_left(seconds, cause)
        pause(seconds)

    def _seconds_left(self, after: float, cause: str = "") -> float:
        left = self._deadline - time.monotonic() - after
        if left <= 0:
            raise TimeoutError(f"no transcript within the deadline of {self._seconds:g} s{cause}")
        return left


def _message(body: object) -> str:
    if isinstance(body, dict):
        return next((_message(body[key]) for key in _MESSAGE_KEYS if body.get(key)), str(body))
    return "; ".join(map(_message, body)) if isinstance(body, list) else str(body)
