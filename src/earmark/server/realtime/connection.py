"""Sessions over WebSockets, within limits."""

import asyncio
import json
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from starlette import status
from starlette.requests import ClientDisconnect
from starlette.websockets import WebSocket, WebSocketDisconnect

from earmark.errors import EarmarkError
from earmark.server.lists.store import lists_of
from earmark.server.log import log
from earmark.server.realtime.events import ServerEvent, error_event
from earmark.server.realtime.session import RealtimeSession, SessionEndError
from earmark.server.refusals import RefusalError, refusal_for
from earmark.server.running import before_stopping
from earmark.server.work import WorkQueue, submit

# Five minutes of 24 kHz PCM in base64. Beyond it the socket is not read, which slows the client
# down. Its pings then go unanswered too, and some clients cannot be told to wait for them.
MAX_WAITING_BYTES = 20_000_000
# What a message takes in memory beside its text, so that empty ones count too.
_MESSAGE_OVERHEAD_BYTES = 100

_CLOSE_CODES = {429: status.WS_1013_TRY_AGAIN_LATER, 500: status.WS_1011_INTERNAL_ERROR}

_T = TypeVar("_T")


@dataclass(frozen=True)
class Limits:
    sessions: int = 8
    idle_seconds: float = 300


class Sessions:
    def __init__(self, queue: WorkQueue, limits: Limits) -> None:
        self._queue, self._limits = queue, limits
        self._open = 0

    async def serve(self, socket: WebSocket) -> None:
        """A refusal comes as an event, since a browser cannot read why a handshake failed."""
        offered = socket.scope.get("subprotocols", ())
        await socket.accept("realtime" if "realtime" in offered else None)
        connection = _Connection(socket, self._limits.idle_seconds)
        with suppress(WebSocketDisconnect):
            if self._open >= self._limits.sessions:
                message = f"all {self._limits.sessions} sessions are in use; try again in a moment"
                await connection.end(RefusalError(message, 429, code="too_many_sessions"))
                return
            self._open += 1
            try:
                with before_stopping(socket.scope, connection.stop):
                    await connection.run(lambda: self._session(socket))
            finally:
                self._open -= 1

    def _session(self, socket: WebSocket) -> RealtimeSession:
        query = socket.query_params
        if "call_id" in query or query.get("intent", "transcription") != "transcription":
            name = "call_id" if "call_id" in query else "intent"
            raise RefusalError("only new transcription sessions are supported", param=name)
        return RealtimeSession(self._queue.system, lists_of(socket), query.get("model"))


class _Connection:
    def __init__(self, socket: WebSocket, idle_seconds: float) -> None:
        self._socket, self._idle_seconds = socket, idle_seconds
        # A thread of its own, so that a session never waits in line behind uploads.
        self._thread = ThreadPoolExecutor(1, "realtime")
        self._messages: list[str | bytes] = []
        self._waiting_bytes, self._is_stopping = 0, False
        self._has_left = threading.Event()
        self._has_news, self._has_room = asyncio.Event(), asyncio.Event()

    async def run(self, open_session: Callable[[], RealtimeSession]) -> None:
        session, reading = None, asyncio.create_task(self._read())
        try:
            session = await self._in_thread(open_session)
            await self._send(_encoded([session.created()]))
            code, reason = await self._converse(session)
            await self._work(session.last_steps())
            await self._close(code, reason)
        except WebSocketDisconnect:
            raise
        except Exception as error:  # noqa: BLE001  The client is told below.
            if not isinstance(error, EarmarkError | ClientDisconnect):
                log.exception("a realtime session failed")
            refusal = refusal_for(error)
            if session and refusal.status >= 500:
                await self._send(_encoded([session.failure(refusal)]))
            await self.end(refusal)
        finally:
            reading.cancel()
            if session:
                self._thread.submit(session.close)
            self._thread.shutdown(wait=False)

    async def _converse(self, session: RealtimeSession) -> tuple[int, str | None]:
        """Answer messages until the session must end, and give the code and reason to close with.

        These ends get no `error` event: LiveKit gives up at one, but reconnects after a close.
        """
        try:
            while messages := await self._take():
                await self._work(session.steps(messages))
        except SessionEndError as end:
            return status.WS_1008_POLICY_VIOLATION, str(end)
        return status.WS_1012_SERVICE_RESTART, None

    async def end(self, refusal: RefusalError) -> None:
        await self._send(_encoded([error_event(refusal)]))
        code = _CLOSE_CODES.get(refusal.status, status.WS_1008_POLICY_VIOLATION)
        await self._close(code, refusal.code)

    def stop(self) -> None:
        """End the session once the messages that have been read are answered."""
        self._is_stopping = True
        self._has_news.set()

    async def _close(self, code: int, reason: str | None = None) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._socket.close(code, reason), self._idle_seconds)

    async def _read(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if self._is_stopping:
                continue
            content = message.get("bytes") or message.get("text") or ""
            self._messages.append(content)
            self._waiting_bytes += len(content) + _MESSAGE_OVERHEAD_BYTES
            self._has_news.set()
            if self._waiting_bytes >= MAX_WAITING_BYTES:
                self._has_room.clear()
                await self._has_room.wait()
        self._has_left.set()
        self._has_news.set()

    async def _take(self) -> list[str | bytes]:
        """All the messages that wait, or none if the server is stopping."""
        if not self._is_stopping:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_news.wait(), self._idle_seconds)
        self._check_connected()
        if not (self._messages or self._is_stopping):
            raise SessionEndError(f"idle_timeout: nothing was sent for {self._idle_seconds:g} s")
        messages, self._messages, self._waiting_bytes = self._messages, [], 0
        self._has_news.clear()
        self._has_room.set()
        return messages

    async def _work(self, steps: Iterator[list[ServerEvent]]) -> None:
        encoded = map(_encoded, steps)
        while (texts := await self._in_thread(lambda: next(encoded, None))) is not None:
            await self._send(texts)

    async def _send(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._check_connected()
            try:
                async with asyncio.timeout(self._idle_seconds):
                    await self._socket.send_text(text)
            except TimeoutError:  # The client has stopped reading.
                raise WebSocketDisconnect from None

    async def _in_thread(self, work: Callable[[], _T]) -> _T:
        self._check_connected()
        return await asyncio.wrap_future(submit(self._thread, self._has_left, work))

    def _check_connected(self) -> None:
        if self._has_left.is_set():
            raise WebSocketDisconnect


def _encoded(events: Iterable[ServerEvent]) -> list[str]:
    return [json.dumps(each, default=float) for each in events]
