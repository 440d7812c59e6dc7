"""Calls from many threads, run together."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Condition, Lock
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
                    count = min(self._size, len(self._waiting))
                    _complete(self._run_batch, [self._waiting.popleft() for _ in range(count)])
        return result.result()


class Gatherer(Generic[_T, _R]):
    """Callers make their items side by side. A made item waits for others only while some are
    being made, so a lone call has no delay.
    """

    def __init__(self, run_batch: Callable[[Sequence[_T]], Sequence[_R]], size: int) -> None:
        self._run_batch, self._size = run_batch, size
        self._waiting: list[tuple[_T, Future[_R]]] = []
        self._changed, self._making = Condition(), 0

    def run(self, make: Callable[[], _T]) -> _R:
        result: Future[_R] = Future()
        try:
            with self._changed:
                self._making += 1
            item = make()
        except BaseException:
            with self._changed:
                self._making -= 1
                self._changed.notify_all()
            raise
        with self._changed:
            self._making -= 1
            batch = self._waiting
            batch.append((item, result))
            self._changed.wait_for(
                lambda: batch is not self._waiting or len(batch) == self._size or not self._making
            )
            if is_own := batch is self._waiting:
                self._waiting = []
                self._changed.notify_all()
        if is_own:
            _complete(self._run_batch, batch)
        return result.result()


def _complete(
    run_batch: Callable[[Sequence[_T]], Sequence[_R]], batch: Sequence[tuple[_T, Future[_R]]]
) -> None:
    try:
        outputs = list(zip(batch, run_batch([item for item, _ in batch]), strict=True))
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
