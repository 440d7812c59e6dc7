"""A system loaded on Ray's workers. Inputs and results travel through Ray, not through a disk."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from operator import length_hint
from typing import Any, Generic, TypeAlias, TypeVar

import ray
from ray.exceptions import RayError, RayTaskError

from earmark.batch.notes import caught_warnings
from earmark.errors import EarmarkError, InputError, ModelError, UsageError
from earmark.systems import SYSTEMS, load
from earmark.systems.loaded import LoadedSystem

log = logging.getLogger(__name__)

InputT = TypeVar("InputT")
ResultT = TypeVar("ResultT")
_Handle: TypeAlias = Any
"""Ray's stand-in for a worker, or for a value that may not be there yet."""

# What outlasts this many workers is taken to be what kills them.
_ATTEMPTS = 3
# More CPUs a worker would mean fewer copies of the model, but more waiting on its serial steps.
_MOST_THREADS = 4


@dataclass(frozen=True)
class _About:
    kind: type[LoadedSystem]
    note: str | None
    identity: dict[str, object]
    earmark: str


class _Worker:
    def load(self, arguments: Mapping[str, Any]) -> _About | EarmarkError:
        try:
            system = self._system = load(**arguments)
        except EarmarkError as error:
            return error
        return _About(type(system), system.note, system.identity(), version("earmark"))

    def run(
        self, work: Callable[[LoadedSystem, Any], object], payload: object
    ) -> tuple[object, list[str]]:
        with caught_warnings() as warnings:
            try:
                return work(self._system, payload), warnings
            except EarmarkError as error:
                return error, warnings


@dataclass
class _Parcel(Generic[InputT]):
    item: InputT
    payload: _Handle
    attempts: int = 0


class Workers:
    """Takes the arguments of `load`. Ray ends the workers once this object is gone."""

    def __init__(self, **arguments: Any) -> None:
        self.is_remote = True
        self.name: str = arguments["system"]
        on_gpu = arguments.get("device", "cpu") != "cpu"
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        threads, self._size = plan(nodes, arguments.get("threads"), on_gpu)
        # A user's own factory is given `threads` only if the user set it.
        self._arguments = arguments | {"threads": threads} if self.name in SYSTEMS else arguments
        self._actor = ray.remote(num_cpus=threads, num_gpus=int(on_gpu))(_Worker)
        self._idle: list[_Handle] = []
        self._loading: dict[_Handle, tuple[_Handle, int]] = {}
        self._first: _About | None = None
        log.info("%s: Ray has room for %d workers, at --threads %d", self.name, self._size, threads)
        # One goes ahead, so that a wrong setting or a first download happens once.
        self._start()
        while not self._first:
            self._admit(next(iter(self._loading)))
        self.kind: type[LoadedSystem] = self._first.kind
        self.note: str | None = self._first.note

    def identity(self) -> dict[str, object]:
        assert self._first
        return self._first.identity

    def map(
        self,
        work: Callable[[LoadedSystem, Any], ResultT],
        inputs: Iterable[InputT],
        pack: Callable[[InputT], object] = lambda item: item,
    ) -> Iterator[tuple[InputT, ResultT | EarmarkError]]:
        """As `map_system`, but `work` runs elsewhere, on what `pack` makes of each input here.

        One input is packed ahead, so that a worker that comes free need not wait for it.
        """
        wanted = min(self._size, length_hint(inputs, self._size))
        for _ in range(wanted - len(self._idle) - len(self._loading)):
            self._start()
        shared, waiting = ray.put(work), iter(inputs)
        ready: deque[_Parcel[InputT]] = deque()
        running: dict[_Handle, tuple[_Handle, _Parcel[InputT]]] = {}
        ended: deque[tuple[InputT, ResultT | EarmarkError]] = deque()
        while True:
            while self._idle and ready:
                worker, parcel = self._idle.pop(), ready.popleft()
                running[worker.run.remote(shared, parcel.payload)] = worker, parcel
            while ended:
                yield ended.popleft()
            if not ready and (item := next(waiting, None)) is not None:
                try:
                    ready.append(_Parcel(item, ray.put(pack(item))))
                except InputError as error:
                    ended.append((item, error))
                continue
            if not (ready or running):
                return
            (done,), _ = ray.wait([*running, *self._loading])
            if done in self._loading:
                self._admit(done, others_work=bool(running))
                continue
            worker, parcel = running.pop(done)
            if (result := self._result(done, worker, parcel)) is None:
                ready.appendleft(parcel)
            else:
                ended.append((parcel.item, result))

    def _start(self, attempt: int = 1) -> None:
        worker: _Handle = self._actor.remote()
        self._loading[worker.load.remote(self._arguments)] = worker, attempt

    def _admit(self, loaded: _Handle, others_work: bool = False) -> None:
        """A worker that cannot load, or would answer differently, is left out."""
        worker, attempt = self._loading.pop(loaded)
        try:
            about: Any = ray.get(loaded)
        except RayError as error:
            ray.kill(worker)
            if attempt < _ATTEMPTS:
                self._start(attempt + 1)
                return
            about = ModelError(f"a Ray worker cannot start {self.name}: {_cause(error)}")
        if isinstance(about, _About):
            if about.earmark != (ours := version("earmark")):
                about = ModelError(f"a Ray worker has Earmark {about.earmark}, not {ours}")
            elif self._first not in (None, about):
                about = ModelError(f"a Ray worker has another {self.name}: {about.identity}")
            else:
                self._first = about
                self._idle.append(worker)
                return
        ray.kill(worker)
        if not (others_work or self._idle or self._loading):
            raise about
        log.warning("going on with one worker fewer: %s", about)

    def _result(self, done: _Handle, worker: _Handle, parcel: _Parcel[Any]) -> Any:
        """`None` if the input is to be tried again."""
        try:
            result, warnings = ray.get(done)
        except RayTaskError:  # A bug, which another worker would meet too.
            raise
        except RayError as error:
            log.warning("a Ray worker was lost, and another takes its place: %s", _cause(error))
            ray.kill(worker)
            self._start()
            parcel.attempts += 1
            if parcel.attempts < _ATTEMPTS:
                return None
            return ModelError(f"{_ATTEMPTS} Ray workers in turn died while working on it")
        self._idle.append(worker)
        for warning in warnings:
            log.warning("%s", warning)
        if isinstance(result, UsageError):
            raise result
        return result


def plan(nodes: list[Mapping[str, float]], threads: int | None, on_gpu: bool) -> tuple[int, int]:
    """The CPUs of each worker, and how many workers the nodes' resources hold."""
    sizes = [(int(node.get("CPU", 0)), int(node.get("GPU", 0))) for node in nodes]
    if threads is None:
        # Two workers a node at least, or one a GPU.
        shares = [cpus // (gpus or 1) if on_gpu else cpus // 2 for cpus, gpus in sizes if cpus]
        threads = max(min([*shares, _MOST_THREADS]), 1)
    if threads < 1:
        raise UsageError(f"threads must be 1 or more, not {threads}")
    count = sum(min(cpus // threads, gpus if on_gpu else cpus) for cpus, gpus in sizes)
    if not count:
        needs = f"{threads} CPU{'s' * (threads > 1)}{' and a GPU' * on_gpu}"
        raise UsageError(f"no node of the Ray cluster has {needs} for a worker")
    return threads, count


def _cause(error: RayError) -> str:
    """Of a traceback, the last line. Of Ray's own accounts, the first."""
    lines = str(error).strip().splitlines() or [type(error).__name__]
    return lines[-1] if "Traceback" in str(error) or isinstance(error, RayTaskError) else lines[0]
