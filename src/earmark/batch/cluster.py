"""Joining a Ray cluster, or starting one that stays within this machine."""

import logging
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch
from urllib.parse import urlsplit

from earmark.errors import EarmarkError, UsageError, needs_extra

_CONNECT_SECONDS = 10


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Connect to Ray. Call this before importing `ray`, which reads its environment on import."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Under `uv run`, Ray would copy the current folder, recordings and all, to every node.
    os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
    if address == "local":
        # Despite its name, this is what keeps Ray on loopback on every platform.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        os.environ.setdefault("RAY_AUTH_MODE", "token")
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex())
    elif address != "auto":
        _check_reachable(address)
    with needs_extra("ray"):
        import ray
    # Ray has no option for these two. If it renames either, `patch` fails before Ray starts.
    with (
        # Do not start the dashboard process. It queries the AWS, Azure and Google metadata
        # services, even with the dashboard and usage statistics turned off.
        patch("ray._private.node.Node.start_api_server"),
        # Keep Ray's messages about lost workers off standard output, where transcripts go.
        patch("ray._private.worker.print_to_stdstream"),
        ExitStack() as stack,
    ):
        stack.callback(ray.shutdown)
        try:
            ray.init(
                address,
                include_dashboard=False if address == "local" else None,
                # If it finds a TPU, Ray asks Google's metadata service about it.
                resources={"TPU": 0} if address == "local" else None,
                logging_level=logging.CRITICAL,
                log_to_driver=False,
            )
        except (OSError, RuntimeError, ValueError, ImportError) as error:
            raise EarmarkError(f"--ray {address}: {' '.join(str(error).split())}") from error
        yield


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
