"""Mapping a system over inputs, where the failure of one does not stop the rest."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, Protocol, TypeVar

from earmark.errors import EarmarkError, UsageError
from earmark.systems import load
from earmark.systems.recognizer import Recognizer

InputT = TypeVar("InputT")
ResultT = TypeVar("ResultT")

# About one window. A longer recording fills the cores by itself, and two would take more memory.
SHORT_SECONDS = 30.0


class Runner(Protocol):
    """A system, loaded in this process or on a cluster."""

    name: str
    note: str | None
    can_encode: bool
    is_remote: bool

    def identity(self) -> dict[str, object]: ...

    def map(
        self,
        work: Callable[[Recognizer, Any], ResultT],
        inputs: Iterable[InputT],
        pack: Callable[[InputT], object] = ...,
        seconds: Callable[[InputT], float | None] = ...,
    ) -> Iterator[tuple[InputT, ResultT | EarmarkError]]:
        """Each input with `work(system, pack(input))` or its expected failure, once it is done.

        Inputs are drawn only as there is room to work on them. Wrong usage would fail them all
        alike, so it is raised. `seconds` gives an input's length if that is known, so that a local
        model can take several short ones at once.
        """


class InProcess:
    is_remote = False

    def __init__(self, system: Recognizer) -> None:
        self._system, self.identity = system, system.identity
        self.name, self.note, self.can_encode = system.name, system.note, system.can_encode

    def map(
        self,
        work: Callable[[Recognizer, Any], ResultT],
        inputs: Iterable[InputT],
        pack: Callable[[InputT], object] = lambda item: item,
        seconds: Callable[[InputT], float | None] = lambda item: None,
    ) -> Iterator[tuple[InputT, ResultT | EarmarkError]]:
        def attempt(item: InputT) -> tuple[InputT, ResultT | EarmarkError]:
            try:
                return item, work(self._system, pack(item))
            except UsageError:
                raise
            except EarmarkError as error:
                return item, error

        def is_short(item: InputT) -> bool:
            length = seconds(item)
            return length is not None and length <= SHORT_SECONDS

        concurrency = self._system.concurrency
        if concurrency == 1:
            yield from in_order(attempt, inputs, self._system.clips_at_once, is_short)
            return
        waiting = iter(inputs)
        running: set[Future[tuple[InputT, ResultT | EarmarkError]]] = set()
        with ThreadPoolExecutor(concurrency) as pool:
            while True:
                room = concurrency - len(running)
                running.update(pool.submit(attempt, item) for item in islice(waiting, room))
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                for future in done:
                    yield future.result()


def in_order(
    work: Callable[[InputT], ResultT],
    inputs: Iterable[InputT],
    at_once: int,
    is_short: Callable[[InputT], bool],
) -> Iterator[ResultT]:
    """`map(work, inputs)`, with several short inputs under way at once.

    A long input is worked on alone, in the caller's thread. So is the first: it may take long to
    compile a list, and only the caller's thread hears Ctrl+C.
    """
    started: deque[Future[ResultT]] = deque()

    def finished(leave: int) -> Iterator[ResultT]:
        while len(started) > leave or (started and started[0].done()):
            yield started.popleft().result()

    pool = ThreadPoolExecutor(at_once)
    try:
        for count, item in enumerate(inputs):
            if count and at_once > 1 and is_short(item):
                started.append(pool.submit(work, item))
                # Some wait their turn, so that no thread is idle behind a slow one.
                yield from finished(leave=2 * at_once - 1)
            else:
                yield from finished(leave=0)
                yield work(item)
        yield from finished(leave=0)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def load_in_process(**arguments: Any) -> Runner:
    return InProcess(load(**arguments))


@contextmanager
def loader(ray_address: str | None) -> Iterator[Callable[..., Runner]]:
    """A function that takes the arguments of `load`, and loads here or on that Ray cluster."""
    if ray_address is None:
        yield load_in_process
        return
    from earmark.batch.cluster import connected

    with connected(ray_address):
        from earmark.batch.workers import Workers

        yield Workers
