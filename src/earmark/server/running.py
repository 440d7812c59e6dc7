"""Running an app until it is told to stop."""

import asyncio
import os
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
_STOPS = "earmark.stops"
_STOPPING_POLL_SECONDS = 0.05


@contextmanager
def before_stopping(scope: Scope, stop: Callable[[], None]) -> Iterator[None]:
    """A server that is told to stop calls `stop`, and waits for this block to end.

    Uvicorn by itself waits for requests, but closes WebSockets at once.
    """
    stops = scope.get("state", {}).get(_STOPS, set())
    stops.add(stop)
    try:
        yield
    finally:
        stops.remove(stop)


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            ws="websockets-sansio",
            ws_max_size=MAX_MESSAGE_BYTES,
            # One read of compressed messages could unpack to a thousand times its size.
            ws_per_message_deflate=False,
            # A pong waits behind the audio of a client that is being slowed down.
            ws_ping_timeout=None,
        )
        super().__init__(config)
        self._stops: set[Callable[[], None]] = set()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self.lifespan.state[_STOPS] = self._stops  # Each connection's scope gets this state.
        await super().startup(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        if self.force_exit:
            # An ordinary exit would still wait for the threads that are at work.
            os._exit(128 + sig)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if count := len(self.server_state.tasks):
            requests = f"{count} request{'s' * (count > 1)}"
            log.info("Finishing %s. Press Ctrl+C to stop without waiting.", requests)
        for server in self.servers:
            server.close()
        while self._stops:
            for stop in self._stops:
                stop()
            await asyncio.sleep(_STOPPING_POLL_SECONDS)
        await super().shutdown(sockets)


def run(app: ASGIApp, host: str, port: int, ready: Callable[[str], None]) -> None:
    """Call `ready` with the address, then serve until Ctrl+C or SIGTERM. Port 0 is any free one."""
    # Uvicorn finishes what is in flight and then raises the signal again.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        ready(address(host, listener))
        Server(app).run([listener])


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
