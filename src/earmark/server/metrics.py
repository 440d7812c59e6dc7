"""The server's Prometheus metrics. They count the same values that the log shows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.exposition import generate_latest
from starlette.responses import Response

from earmark.server.usage import State, Usage
from earmark.server.work import WorkQueue

# From a short clip on a GPU to a long call on a small CPU.
_BUCKET_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800)


class Outcome(NamedTuple):
    """A finished request or realtime session."""

    method: str
    route: str
    status: int
    audio_seconds: float
    wait_seconds: float
    work_seconds: float
    total_seconds: float


class Metrics:
    def __init__(self, queue: WorkQueue) -> None:
        self._registry = registry = CollectorRegistry()
        self._requests: set[Usage] = set()
        self._sessions: set[Usage] = set()

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(name, meaning, labels, "earmark", registry=registry)

        def histogram(name: str, meaning: str) -> Histogram:
            return Histogram(
                name, meaning, ["route"], "earmark", registry=registry, buckets=_BUCKET_SECONDS
            )

        def gauge(name: str, meaning: str, read: Callable[[], float]) -> None:
            Gauge(name, meaning, (), "earmark", registry=registry).set_function(read)

        self._ended = counter(
            "requests_total", "Finished requests and sessions.", "method", "route", "status"
        )
        self._audio = counter("audio_seconds_total", "Audio transcribed.", "route")
        self._wait = histogram("wait_seconds", "Time spent waiting for a thread.")
        self._work = histogram("work_seconds", "Time spent running in a thread.")
        self._total = histogram("request_seconds", "Time from arrival to the end of the answer.")
        gauge("queue_limit", "Places in the queue.", lambda: queue.size)
        gauge("queue_taken", "Requests uploading, waiting or running.", lambda: queue.taken)
        gauge("queue_waiting", "Requests waiting for a thread.", lambda: self._count_in("waiting"))
        gauge("queue_working", "Requests running in a thread.", lambda: self._count_in("working"))
        gauge("sessions_open", "Open realtime sessions.", lambda: len(self._sessions))
        ProcessCollector("earmark", registry=registry)

    @contextmanager
    def tracking(self, usage: Usage, *, is_session: bool) -> Iterator[None]:
        """The gauges include `usage` until this block ends."""
        group = self._sessions if is_session else self._requests
        group.add(usage)
        try:
            yield
        finally:
            group.remove(usage)

    def count(self, outcome: Outcome) -> None:
        route = outcome.route
        self._ended.labels(outcome.method, route, outcome.status).inc()
        self._total.labels(route).observe(outcome.total_seconds)
        self._wait.labels(route).observe(outcome.wait_seconds)
        self._work.labels(route).observe(outcome.work_seconds)
        self._audio.labels(route).inc(outcome.audio_seconds)

    def response(self) -> Response:
        """Call this on the event loop, as `count` is, so that no request is half counted."""
        return Response(generate_latest(self._registry), media_type="text/plain; version=0.0.4")

    def _count_in(self, state: State) -> int:
        return sum(usage.state == state for usage in self._requests)
