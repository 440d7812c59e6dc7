"""Middleware that gives each request or realtime session an id, a log line and its metrics."""

import logging
import re
import uuid
from collections.abc import Callable
from http import HTTPMethod

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from earmark.server.log import FIELDS, log
from earmark.server.metrics import Metrics, Outcome
from earmark.server.usage import USAGE, Usage

ID_HEADER = "x-request-id"
# Fits the ids of nginx, Envoy, HAProxy and AWS, and can break neither a header nor a log line.
_HARMLESS_ID = re.compile(r"[A-Za-z0-9_.:;=+/-]{1,128}")
# Probes and the editor ask for these all the time.
_POLLED = ("/health", "/ready", "/metrics", "/", "/page/assets/{name}", "/page/jobs/{job}")
_CLIENT_LEFT = 499  # As in nginx's log.
_SESSION_ENDED_WELL = 101
# 1005 is a close frame with no code, as browsers send, and 1012 is a restart.
_CLOSE_STATUSES = dict.fromkeys((1000, 1001, 1005, 1012), _SESSION_ENDED_WELL) | {
    1009: 413,
    1011: 500,
    1013: 429,
}


class Observer:
    def __init__(self, app: ASGIApp, metrics: Metrics, on_failure: Callable[[], None]) -> None:
        """`on_failure` is called for each request or session that ends with status 500."""
        self._app, self._metrics, self._on_failure = app, metrics, on_failure

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        exchange = _Exchange(scope, receive, send, self._report)
        token = USAGE.set(exchange.usage)
        try:
            with self._metrics.tracking(exchange.usage, is_session=scope["type"] == "websocket"):
                await self._app(scope, exchange.receive, exchange.send)
        except Exception:  # noqa: BLE001  Uvicorn would log it without the id.
            log.exception("a request failed")
            exchange.end(500)
        finally:
            exchange.end(_CLIENT_LEFT)
            USAGE.reset(token)

    def _report(self, outcome: Outcome) -> None:
        self._metrics.count(outcome)
        if outcome.status == 500:
            self._on_failure()
        log.log(_level(outcome), "request", extra={FIELDS: outcome._asdict()})


def _level(outcome: Outcome) -> int:
    is_polled = outcome.route in _POLLED and outcome.method in ("GET", "HEAD")
    # Readiness logs each change itself, so a 503 from `/ready` is no news.
    if is_polled and outcome.status in (200, 503):
        return logging.DEBUG
    if outcome.status >= 500:
        return logging.ERROR
    return logging.WARNING if outcome.status >= 400 else logging.INFO


class _Exchange:
    """Follows the ASGI messages of one request or session, to learn how it ends."""

    def __init__(
        self, scope: Scope, receive: Receive, send: Send, report: Callable[[Outcome], None]
    ) -> None:
        given = Headers(scope=scope).get(ID_HEADER, "")
        self._id = given if _HARMLESS_ID.fullmatch(given) else f"req_{uuid.uuid4().hex}"
        self.usage = Usage(self._id)
        self._scope, self._receive, self._send, self._report = scope, receive, send, report
        self._status, self._has_ended = 0, False
        self._status_by_client: int | None = None

    async def receive(self) -> Message:
        message = await self._receive()
        if message["type"] == "websocket.disconnect" and "reason" in message:
            self._status_by_client = _CLOSE_STATUSES.get(message["code"], 400)
        elif message["type"].endswith(".disconnect"):  # Uvicorn gives a lost socket no reason.
            self._status_by_client = self._status_by_client or _CLIENT_LEFT
        return message

    async def send(self, message: Message) -> None:
        """Reports an answer before sending its end, so a client that has it finds it counted."""
        kind = message["type"]
        if kind.endswith((".start", ".accept")):
            self._status = message.get("status", _SESSION_ENDED_WELL)
            headers = [*message.get("headers", ()), (ID_HEADER.encode(), self._id.encode())]
            message = {**message, "headers": headers}
        elif kind.endswith(".body") and not message.get("more_body"):
            self.end(self.usage.failure or self._status)
        elif kind == "websocket.close":
            is_idle = (message.get("reason") or "").startswith("idle_timeout")
            self.end(408 if is_idle else _CLOSE_STATUSES.get(message["code"], 400))
        await self._send(message)

    def end(self, status: int) -> None:
        """Only the first call counts. If the client ended it first, that decides the status."""
        if self._has_ended:
            return
        self._has_ended = True
        self.usage.enter(None)
        # A path or an unknown method is the client's text, and would make labels without end.
        method, seconds = self._scope.get("method", "GET"), self.usage.seconds
        outcome = Outcome(
            method=method if method in HTTPMethod.__members__ else "other",
            route=getattr(self._scope.get("route"), "path_format", "other"),
            status=self._status_by_client or status,
            audio_seconds=round(self.usage.audio_seconds, 3),
            wait_seconds=round(seconds["waiting"], 3),
            work_seconds=round(seconds["working"], 3),
            total_seconds=round(sum(list(seconds.values())), 3),
        )
        self._report(outcome)
