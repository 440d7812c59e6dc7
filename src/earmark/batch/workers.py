"""A system loaded on Ray actors. Inputs and results are sent through Ray, not through a disk.

We schedule the inputs ourselves. With `max_task_retries`, which Ray Data uses too, a lost input
waits for its own actor to restart. Our workers fill the cluster, so once a node is gone there is
no room for that. Tried on Ray 2.61 with a replacement that never came, the command hung beside an
idle worker. `ActorPool` does not say which input a dead actor had.
"""

import logging
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.metadata import version
from logging.handlers import BufferingHandler
from operator import length_hint
from typing import Any, NamedTuple, TypeVar

import ray
from ray.exceptions import RayError, RayTaskError

from earmark.errors import EarmarkError, InputError, ModelError, UsageError
from earmark.systems import load, resolve
from earmark.systems.custom import CustomRecognizer
from earmark.systems.recognizer import Recognizer

log = logging.getLogger(__name__)

InputT = TypeVar("InputT")
ResultT = TypeVar("ResultT")

# Tries for one input, and for starting one worker.
_MAX_ATTEMPTS = 3
# Larger workers would need fewer copies of the model, but leave CPUs idle in its serial steps.
_MAX_DEFAULT_THREADS = 4


class _SystemInfo(NamedTuple):
    earmark_version: str
    identity: dict[str, object]
    note: str | None
    can_encode: bool


class _Task(NamedTuple):
    item: Any
    payload: Any
    """A reference to the packed input, in Ray's object store."""
    attempt: int = 1


class _Actor:
    """Expected errors are returned, because Ray adds a traceback to the message of a raised one."""

    def load(self, arguments: Mapping[str, Any], threads: int) -> _SystemInfo | EarmarkError:
        logging.getLogger("earmark").setLevel(logging.INFO)
        try:
            # A user's own factory is given `threads` only if the user set it.
            if resolve(arguments["system"], arguments.get("settings"))[0] is not CustomRecognizer:
                arguments = {**arguments, "threads": threads}
            system = self._system = load(**arguments)
        except EarmarkError as error:
            return error
        return _SystemInfo(version("earmark"), system.identity(), system.note, system.can_encode)

    def run(
        self, work: Callable[..., object], payload: object
    ) -> tuple[object, list[tuple[int, str]]]:
        """Also returns the notes that were logged, since nobody sees a worker's own log."""
        notes, logger = BufferingHandler(sys.maxsize), logging.getLogger("earmark")
        logger.addHandler(notes)
        try:
            result = work(self._system, payload)
        except EarmarkError as error:
            result = error
        finally:
            logger.removeHandler(notes)
        return result, [(record.levelno, record.getMessage()) for record in notes.buffer]


class Workers:
    """Takes the arguments of `load`. Ray stops the workers when this object is deleted."""

    is_remote = True

    def __init__(self, **arguments: Any) -> None:
        self.name: str = arguments["system"]
        on_gpu = arguments.get("device", "cpu") != "cpu"
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        threads, self._size = plan(nodes, arguments.get("threads"), on_gpu)
        self._arguments, self._threads = arguments, threads
        self._actor = ray.remote(num_cpus=threads, num_gpus=int(on_gpu))(_Actor)
        self._idle: list[Any] = []
        self._loading: dict[Any, tuple[Any, int]] = {}  # future -> worker, attempt
        self._info: _SystemInfo | None = None
        log.info("%s: Ray has room for %d workers, at --threads %d", self.name, self._size, threads)
        # Load one worker first, so that a wrong setting or a first download happens only once.
        self._start_worker()
        while not self._info:
            self._finish_loading(next(iter(self._loading)))
        self.note: str | None = self._info.note
        self.can_encode: bool = self._info.can_encode

    def identity(self) -> dict[str, object]:
        assert self._info
        return self._info.identity

    def map(
        self,
        work: Callable[[Recognizer, Any], ResultT],
        inputs: Iterable[InputT],
        pack: Callable[[InputT], object] = lambda item: item,
        seconds: Callable[[InputT], float | None] = lambda item: None,
    ) -> Iterator[tuple[InputT, ResultT | EarmarkError]]:
        """Like `Runner.map`, but `pack(input)` runs here and `work` gets its result on a worker."""
        wanted = min(self._size, length_hint(inputs, self._size))
        for _ in range(wanted - len(self._idle) - len(self._loading)):
            self._start_worker()
        work_ref, remaining = ray.put(work), iter(inputs)
        queue: deque[_Task] = deque()
        running: dict[Any, tuple[Any, _Task]] = {}  # future -> worker, task
        finished: list[tuple[InputT, ResultT | EarmarkError]] = []
        while True:
            # Submit before yielding, so that the workers are busy while the caller saves a result.
            while self._idle and queue:
                worker, task = self._idle.pop(), queue.popleft()
                running[worker.run.remote(work_ref, task.payload)] = worker, task
            yield from finished
            finished.clear()
            # Keep one input packed, so that the next free worker does not wait for it.
            if not queue and (upcoming := next(remaining, None)) is not None:
                try:
                    queue.append(_Task(upcoming, ray.put(pack(upcoming))))
                except InputError as error:
                    yield upcoming, error
                continue
            if not (queue or running):
                return
            (future,), _ = ray.wait([*running, *self._loading])
            if future in self._loading:
                self._finish_loading(future, others_running=bool(running))
            else:
                finished += self._finish_task(future, *running.pop(future), queue)

    def _finish_task(
        self, future: Any, worker: Any, task: _Task, queue: deque[_Task]
    ) -> list[tuple[Any, Any]]:
        """The input with its result, or nothing if the worker died and the task is queued again."""
        try:
            result, logged = ray.get(future)
        except RayTaskError:  # A bug in `work`. A retry would fail in the same way.
            raise
        except RayError as error:
            log.warning("a Ray worker was lost, and another takes its place: %s", _cause(error))
            ray.kill(worker)
            self._start_worker()
            if task.attempt < _MAX_ATTEMPTS:
                queue.appendleft(task._replace(attempt=task.attempt + 1))
                return []
            message = f"{task.attempt} Ray workers in turn died while working on it"
            return [(task.item, ModelError(message))]
        self._idle.append(worker)
        for level, message in logged:
            log.log(level, "%s", message)
        if isinstance(result, UsageError):
            raise result
        return [(task.item, result)]

    def _start_worker(self, attempt: int = 1) -> None:
        worker: Any = self._actor.remote()
        self._loading[worker.load.remote(self._arguments, self._threads)] = worker, attempt

    def _finish_loading(self, future: Any, others_running: bool = False) -> None:
        """Mark the worker idle, or drop it if it failed to load or differs from the first one."""
        worker, attempt = self._loading.pop(future)
        try:
            loaded = ray.get(future)
        except RayError as error:
            if attempt < _MAX_ATTEMPTS:
                ray.kill(worker)
                self._start_worker(attempt + 1)
                return
            loaded = ModelError(f"a Ray worker cannot start {self.name}: {_cause(error)}")
        if isinstance(loaded, EarmarkError):
            failure = loaded
        elif loaded.earmark_version != (ours := version("earmark")):
            failure = ModelError(f"a Ray worker has Earmark {loaded.earmark_version}, not {ours}")
        elif self._info not in (None, loaded):
            failure = ModelError(f"a Ray worker has another {self.name}: {loaded.identity}")
        else:
            self._info = loaded
            self._idle.append(worker)
            return
        ray.kill(worker)
        if not (others_running or self._idle or self._loading):
            raise failure
        log.warning("going on with one worker fewer: %s", failure)


def plan(nodes: list[Mapping[str, float]], threads: int | None, on_gpu: bool) -> tuple[int, int]:
    """The number of CPUs for each worker, and the number of workers that fit on the nodes."""
    sizes = [(int(node.get("CPU", 0)), int(node.get("GPU", 0))) for node in nodes]
    if threads is None:
        # Leave room for two workers on every node, or for one on every GPU.
        shares = [cpus // (gpus or 1) if on_gpu else cpus // 2 for cpus, gpus in sizes if cpus]
        threads = max(min([*shares, _MAX_DEFAULT_THREADS]), 1)
    if threads < 1:
        raise UsageError(f"threads must be 1 or more, not {threads}")
    count = sum(min(cpus // threads, gpus if on_gpu else cpus) for cpus, gpus in sizes)
    if not count:
        needs = f"{threads} CPU{'s' * (threads > 1)}{' and a GPU' * on_gpu}"
        raise UsageError(f"no node of the Ray cluster has {needs} for a worker")
    return threads, count


def _cause(error: RayError) -> str:
    """The line that names the cause: the last of a traceback, or the first of Ray's message."""
    lines = str(error).strip().splitlines() or [type(error).__name__]
    return lines[-1] if "Traceback" in str(error) or isinstance(error, RayTaskError) else lines[0]
