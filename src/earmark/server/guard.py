"""Who may use a server: those who hold its key or, with no key, programs on this machine."""

import hmac
import re
from base64 import urlsafe_b64encode
from collections.abc import Collection, Iterable
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from earmark.errors import UsageError
from earmark.server.refusals import RefusalError

KEY_VARIABLE = "EARMARK_API_KEY"
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://(?:[a-z0-9._-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


class Guard:
    """Keeps other sites' pages from using a server through a browser that has it in reach.

    Such a page gives itself away by its `Origin` or, if its name was pointed at this machine
    (DNS rebinding), by the `Host` that it asks for.
    """

    def __init__(
        self, app: ASGIApp, origins: Collection[str] = (), *, advises: bool = False
    ) -> None:
        """`origins` are let in, beside the server's own. `advises` adds how to let others in."""
        self._app, self._origins, self._advises = app, origins, advises

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and (objection := self._objection(Headers(scope=scope))):
            await RefusalError(objection, 403).response()(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "localhost")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if not is_loopback(name):
            objection = f"a server with no key answers only as localhost, not as {name}"
            advice = f"; to allow that Host, start it with a key in {KEY_VARIABLE}"
        elif (origin := headers.get("origin")) not in (None, f"http://{host}", *self._origins):
            objection = f"a server with no key answers only its own page, not one from {origin}"
            advice = "; to allow that Origin, start it with --allow-origin"
        else:
            return None
        return objection + advice if self._advises else objection


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def checked_key(key: str | None, host: str) -> str | None:
    """The key that a server on `host` will ask for, if any."""
    key = (key or "").strip()
    if not (key or is_loopback(host)):
        raise UsageError(f"--host {host} lets other machines in, so set {KEY_VARIABLE} first")
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{KEY_VARIABLE} must be plain ASCII, since it is sent in a header")
    return key or None


def checked_origins(given: Iterable[str], key: str | None) -> tuple[str, ...]:
    """The allowed origins, spelled as a browser writes them in its `Origin` header."""
    origins = []
    for text in given:
        origin = text.strip().lower().removesuffix("/")
        # Any site can send `null`, from a sandboxed frame.
        if origin in ("*", "null"):
            if not key:
                raise UsageError(
                    f"--allow-origin {origin} lets every site in, so set {KEY_VARIABLE} first"
                )
        elif not _ORIGIN.fullmatch(origin):
            raise UsageError(
                "--allow-origin takes a scheme and a host with no path, such as "
                f"https://example.org or app://obsidian.md, not {text!r}"
            )
        origins.append(origin.removesuffix(_DEFAULT_PORTS.get(origin.partition(":")[0], "")))
    return tuple(origins)


def require_key(connection: HTTPConnection, key: str) -> None:
    """A browser cannot set a WebSocket's headers, so it sends the key as a subprotocol."""
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    attempts = [(f"{scheme.lower()} {token.strip()}", f"bearer {key}")] if token else []
    # A subprotocol's name cannot hold spaces, commas or the like; base64url takes any key.
    encoded = urlsafe_b64encode(key.encode()).decode().rstrip("=")
    for name in connection.scope.get("subprotocols", ()):
        for prefix, expected in (("openai-insecure-api-key.", key), ("earmark-key.", encoded)):
            if name.startswith(prefix):
                attempts.append((name, prefix + expected))
    if not any(hmac.compare_digest(given.encode(), right.encode()) for given, right in attempts):
        raise RefusalError(
            f"{'wrong' if attempts else 'missing'} API key; send it as Authorization: Bearer KEY",
            401,
            code="invalid_api_key",
            headers={"WWW-Authenticate": "Bearer"},
        )
