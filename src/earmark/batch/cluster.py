"""Joining a Ray cluster, or starting one that stays within this machine."""

import logging
import os
import secrets
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any, TextIO, cast
from urllib.parse import urlsplit

from earmark.errors import EarmarkError, UsageError, needs_extra

_CONNECT_SECONDS = 10
_LOCAL_OPTIONS: dict[str, Any] = {
    "include_dashboard": False,
    # Ray starts its dashboard process even so, and that asks the AWS, Azure and Google metadata
    # services which cloud this is. Given a port that it cannot bind, Ray goes on without it.
    "dashboard_port": -1,
    "resources": {"TPU": 0},  # If it finds a TPU, Ray asks Google's metadata service about it.
}


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Connect to Ray. Call this before importing `ray`, which reads its environment on import."""
    if address not in ("local", "auto"):
        _check_reachable(address)
    with ExitStack() as stack:
        stack.enter_context(_ray_environment(address))
        stack.enter_context(redirect_stdout(cast(TextIO, _WithoutRayMessages(sys.stdout))))
        with needs_extra("ray"):
            import ray
        stack.callback(ray.shutdown)
        options = _LOCAL_OPTIONS if address == "local" else {}
        try:
            ray.init(address, logging_level=logging.CRITICAL, log_to_driver=False, **options)
        except (OSError, RuntimeError, ValueError, ImportError) as error:
            raise EarmarkError(f"--ray {address}: {' '.join(str(error).split())}") from error
        yield


@contextmanager
def _ray_environment(address: str) -> Iterator[None]:
    """Set Ray's environment variables for the length of a connection.

    `ray.init` has no argument for any of them, and refuses a token mode given in another way.
    They cannot be set as Earmark is imported: those for `local` would lock us out of a cluster.
    """
    # Under `uv run`, Ray would copy the current folder, recordings and all, to every node.
    defaults, forced = {"RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}, {"RAY_USAGE_STATS_ENABLED": "0"}
    if address == "local":
        defaults |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
        # Despite its name, this is what keeps Ray on loopback on every platform.
        forced["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    before = {name: os.environ[name] for name in defaults | forced if name in os.environ}
    os.environ.update(defaults | before | forced)
    try:
        yield
    finally:
        for name in defaults | forced:
            del os.environ[name]
        os.environ.update(before)


class _WithoutRayMessages:
    """Standard output, less what Ray's threads print there about lost workers.

    Transcripts go to that stream, and `log_to_driver=False` does not stop those messages.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        is_rays = threading.current_thread().name.startswith("ray_")
        return len(text) if is_rays else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _check_reachable(address: str) -> None:
    """Fail early on a wrong address, which Ray would retry for minutes."""
    try:
        parts = urlsplit(f"//{address.removeprefix('ray://')}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port):
        raise UsageError(f"--ray takes local, auto or the head node's HOST:PORT, not {address!r}")
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise EarmarkError(f"--ray {address}: no cluster answers there: {cause}") from None
