"""Running an app until it is told to stop."""

import asyncio
import os
import select
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

import uvicorn
from starlette.types import ASGIApp, Scope

from earmark.errors import EarmarkError
from earmark.server.log import log

# OpenAI takes 15 MiB of audio in one event, which is 20 MiB in base64.
MAX_MESSAGE_BYTES = 21 * 2**20
_SERVER = "earmark.server"
_STOPPING_POLL_SECONDS = 0.05
_LAST_REQUEST_SECONDS = 1.0
# Longer than the 60 s of nginx and of AWS's balancers. If the server closed an idle connection
# first, it could do so just as the proxy sent a request on it.
_KEEP_ALIVE_SECONDS = 75


@contextmanager
def before_stopping(scope: Scope, stop: Callable[[], None]) -> Iterator[None]:
    """A server that is told to stop calls `stop`, and waits for this block to end.

    Uvicorn by itself waits for requests, but closes WebSockets at once.
    """
    stops = scope["state"][_SERVER].stops
    stops.add(stop)
    try:
        yield
    finally:
        stops.remove(stop)


def is_draining(scope: Scope) -> bool:
    return bool(scope["state"][_SERVER].should_exit)


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, drain_seconds: float = 0) -> None:
        """After SIGTERM it goes on serving for `drain_seconds`, while balancers learn of it."""
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            ws="websockets-sansio",
            ws_max_size=MAX_MESSAGE_BYTES,
            # One read of compressed messages could unpack to a thousand times its size.
            ws_per_message_deflate=False,
            # A pong waits behind the audio of a client that is being slowed down.
            ws_ping_timeout=None,
        )
        super().__init__(config)
        self.stops: set[Callable[[], None]] = set()
        self._drain_seconds = drain_seconds

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self.lifespan.state[_SERVER] = self  # Each connection's scope gets this state.
        await super().startup(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if sig == signal.SIGINT:  # Ctrl+C comes from a person, not from a deployment.
            self._drain_seconds = 0
        super().handle_exit(sig, frame)
        if self.force_exit:
            # An ordinary exit would still wait for the threads that are at work.
            os._exit(128 + sig)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self._drain_seconds:
            await self._drain(sockets or [])
        for server in self.servers:
            server.close()
        if count := len(self.server_state.tasks):
            requests = f"{count} request{'s' * (count > 1)}"
            log.info("Finishing %s. Press Ctrl+C to stop without waiting.", requests)
        # A connection that was just accepted gets time to deliver its request.
        await asyncio.sleep(min(self._drain_seconds, _LAST_REQUEST_SECONDS))
        # Sessions end only now, so that their clients cannot reconnect to this server.
        while self.stops:
            for stop in self.stops:
                stop()
            await asyncio.sleep(_STOPPING_POLL_SECONDS)
        await super().shutdown(sockets)

    async def _drain(self, listeners: list[socket.socket]) -> None:
        """As uvicorn's `timeout_lame_duck`, which would leave no time to end the sessions."""
        log.info("Draining: /ready fails, and the port closes in %g s.", self._drain_seconds)
        # Each answer now closes its connection, so that a proxy keeps none to use later.
        self.server_state.lame_duck = True
        for connection in self.server_state.connections:
            connection.retire(within=self._drain_seconds)
        await asyncio.sleep(self._drain_seconds)
        # Closing a listener resets the connections that it has not yet accepted.
        while select.select(listeners, [], [], 0)[0]:
            await asyncio.sleep(_STOPPING_POLL_SECONDS)


def run(
    app: ASGIApp, host: str, port: int, ready: Callable[[str], None], drain_seconds: float = 0
) -> None:
    """Call `ready` with the address, then serve until Ctrl+C or SIGTERM. Port 0 is any free one."""
    # Uvicorn finishes what is in flight and then raises the signal again.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        ready(address(host, listener))
        Server(app, drain_seconds).run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:  # A name that is no host name is a TypeError.
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise EarmarkError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Asyncio sets this only on sockets that it made. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(host: str, listener: socket.socket) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
