"""Joining a Ray cluster, or starting one that stays within this machine."""

import logging
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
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
# Even with `log_to_driver=False`, Ray reports lost workers on standard output, where transcripts
# go: at once from a thread, and repeats at shutdown. Its log deduplicator can skip every line.
_NO_MESSAGES = {
    "RAY_DEDUP_LOGS": "1",
    "RAY_DEDUP_LOGS_SKIP_REGEX": ".*",
    "RAY_DEDUP_LOGS_ALLOW_REGEX": "",
}


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Connect to Ray. Call this before importing `ray`, which reads its environment on import."""
    if address not in ("local", "auto"):
        _check_reachable(address)
    with ExitStack() as stack:
        stack.enter_context(_ray_environment(address))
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
    defaults = {"RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}
    forced = {"RAY_USAGE_STATS_ENABLED": "0", **_NO_MESSAGES}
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
