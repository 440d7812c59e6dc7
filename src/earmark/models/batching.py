"""Calls from many threads, run together."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Lock
from typing import Generic, TypeVar

_T = TypeVar("_T")
_R = TypeVar("_R")


class Batcher(Generic[_T, _R]):
    """A caller that finds the device free runs all waiting items, so a lone call has no delay."""

    def __init__(self, run_batch: Callable[[Sequence[_T]], Sequence[_R]], size: int) -> None:
        self._run_batch, self._size = run_batch, size
        self._waiting: deque[tuple[_T, Future[_R]]] = deque()
        self._device = Lock()

    def run(self, item: _T) -> _R:
        result: Future[_R] = Future()
        self._waiting.append((item, result))
        while not result.done():
            with self._device:
                if not result.done():
                    self._run_waiting()
        return result.result()

    def _run_waiting(self) -> None:
        batch = [self._waiting.popleft() for _ in range(min(self._size, len(self._waiting)))]
        try:
            outputs = list(zip(batch, self._run_batch([item for item, _ in batch]), strict=True))
        except BaseException as error:
            # Errors go to the items' callers. Only an interrupt is raised here, since this caller's
            # own item may be in a later batch.
            for _, result in batch:
                result.set_exception(error)
            if not isinstance(error, Exception):
                raise
        else:
            for (_, result), output in outputs:
                result.set_result(output)
