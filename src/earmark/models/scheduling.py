"""Who gets a core: how many there are, whose work goes first, and how windows share them."""

import math
import os
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from threading import Condition, Lock
from typing import Any

from onnxruntime import InferenceSession
from threadpoolctl import ThreadpoolController

from earmark.decoding.pieces import Floats
from earmark.models.failures import run_failure, running

# Each window at work holds about 0.15 GB. With more threads than this, two windows share them all.
_MOST_RUNS = 4
# A core stays free this long after a live run: longer than the time between a stream's passes.
_RESERVED_SECONDS = 3.0
_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
# The files that hold a group's CPU quota and then its period, by controller. Cgroup v2 names none.
_QUOTA_FILES = {"": ["cpu.max"], "cpu": ["cpu.cfs_quota_us", "cpu.cfs_period_us"]}


def cores() -> int:
    """The processors that this process may use, within the CPU quota of a container or service."""
    count = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    return min([count, *_quotas()])


def _quotas() -> Iterator[int]:
    """In whole cores, the quotas of this process's control group and of each group above it."""
    lines = _OWN_CGROUPS.read_text(errors="replace").splitlines() if _OWN_CGROUPS.exists() else []
    for _, controllers, path in (line.split(":", 2) for line in lines):
        own = Path(path.lstrip("/"))
        for controller in _QUOTA_FILES.keys() & controllers.split(","):
            # A container may be told its path on the host, yet find its own group at the root.
            for group in (own, *own.parents):
                files = (_CGROUPS / controller / group / name for name in _QUOTA_FILES[controller])
                # With no quota, v2 says "max" and v1 says -1.
                with suppress(OSError, ValueError):
                    quota, period = map(int, " ".join(map(Path.read_text, files)).split())
                    if quota > 0:
                        yield math.ceil(quota / period)


def _limit_blas() -> None:
    """NumPy's BLAS ignores a CPU quota, and would use it up with a thread for each host core."""
    if quota := min(_quotas(), default=None):
        for library in ThreadpoolController().lib_controllers:
            library.set_num_threads(min(library.num_threads, quota))


class Scheduler:
    """Shares `threads`, by default one for each core, among the callers of one encoder.

    onnxruntime spreads a run over the calling thread and the session's thread pool. Two callers
    would make more threads than cores, and slow each other down. So only one run uses its caller's
    thread. Each further run takes one of the pool's threads, which then works on that run alone.

    A live run never waits. While there are any, the other runs keep to the pool's threads.
    """

    def __init__(self, threads: int | None = None) -> None:
        _limit_blas()
        self.requested, self.threads = threads, threads or cores()
        self.runs_at_once = self.threads if self.threads <= _MOST_RUNS else 2
        """How many runs keep the threads busy."""
        self._process = os.getpid()
        self._slot_freed, self._caller_running = Condition(), Lock()
        self._running, self._last_live = 0, -math.inf
        self._waiting: list[object] = []

    def halves(self) -> tuple["Scheduler", "Scheduler"]:
        """Schedulers for two encoders that run side by side. The first gets any odd thread."""
        half = self.threads // 2
        return Scheduler(self.threads - half), Scheduler(max(half, 1))

    def run(
        self, session: InferenceSession, feed: Mapping[str, Floats], live: bool = False
    ) -> list[Floats]:
        """The outputs of a session on the CPU, which was opened with `self.threads`."""
        # A forked child has none of the pool's threads.
        if self.threads == 1 or os.getpid() != self._process:
            return _in_caller(session, feed)
        if self.threads > _MOST_RUNS:
            with nullcontext() if live else self._slot():
                return _in_caller(session, feed)
        if live:
            self._last_live = math.inf
            try:
                return _in_caller(session, feed)
            finally:
                self._last_live = time.monotonic()
        with self._slot():
            if self._is_reserved() or not self._caller_running.acquire(blocking=False):
                return _in_pool(session, feed)
            try:
                return _in_caller(session, feed)
            finally:
                self._caller_running.release()

    @contextmanager
    def _slot(self) -> Iterator[None]:
        """First come, first served."""
        with self._slot_freed:
            self._waiting.append(ticket := object())
            try:
                self._slot_freed.wait_for(
                    lambda: (
                        self._waiting[0] is ticket
                        and self._running < self.runs_at_once - self._is_reserved()
                    )
                )
            finally:
                self._waiting.remove(ticket)
                self._slot_freed.notify_all()
            self._running += 1
        try:
            yield
        finally:
            with self._slot_freed:
                self._running -= 1
                self._slot_freed.notify_all()

    def _is_reserved(self) -> bool:
        return time.monotonic() - self._last_live < _RESERVED_SECONDS


def _in_caller(session: InferenceSession, feed: Mapping[str, Floats]) -> list[Floats]:
    with running():
        outputs: list[Floats] = session.run(None, feed)
    return outputs


def _in_pool(session: InferenceSession, feed: Mapping[str, Floats]) -> list[Floats]:
    result: Future[list[Floats]] = Future()
    with running():
        session.run_async(None, feed, _complete, result)
    return result.result()


def _complete(outputs: list[Any], result: Future[list[Floats]], error: str) -> None:
    if error:
        result.set_exception(run_failure(error))
    else:
        result.set_result(outputs)
