"""The messages of a session, in both directions."""

import json
import secrets
from base64 import b64decode
from dataclasses import dataclass
from typing import Any, TypeAlias

from earmark.server.forms import MAX_TEXT_BYTES
from earmark.server.refusals import RefusalError

_MAX_APPEND_VALUES = 100

APPEND = "input_audio_buffer.append"

ServerEvent: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class ClientEvent:
    type: str
    id: str | None
    fields: dict[str, Any]

    def audio(self) -> bytes:
        try:
            return b64decode(self.fields["audio"], validate=True)
        except (KeyError, TypeError, ValueError):
            raise RefusalError(
                "audio must be text in base64", param="audio", code="invalid_value"
            ) from None


def parse(message: str | bytes) -> ClientEvent:
    if not isinstance(message, str):
        raise RefusalError(
            f"a message is JSON text, not binary; audio goes in {APPEND}", code="invalid_json"
        )
    # Parsed JSON can take 30 times its size, so only a message of few values may be long.
    if len(message) > MAX_TEXT_BYTES and sum(map(message.count, ",[{")) > _MAX_APPEND_VALUES:
        raise _too_long()
    try:
        fields = json.loads(message)
    except (ValueError, RecursionError):
        raise RefusalError("the message is not valid JSON", code="invalid_json") from None
    if not (isinstance(fields, dict) and isinstance(kind := fields.get("type"), str)):
        raise RefusalError("an event is an object with a type", param="type", code="invalid_event")
    if len(message) > MAX_TEXT_BYTES and kind != APPEND:
        raise _too_long()
    id = fields.get("event_id")
    return ClientEvent(kind, id[:512] if isinstance(id, str) else None, fields)


def _too_long() -> RefusalError:
    limit = MAX_TEXT_BYTES // 10**6
    return RefusalError(f"only audio may take over {limit} MB in one event", code="too_large")


def new_id(kind: str) -> str:
    return f"{kind}_{secrets.token_hex(10)}"


def event(type: str, **fields: object) -> ServerEvent:
    return {"type": type, "event_id": new_id("event"), **fields}


def error_event(refusal: RefusalError, cause: ClientEvent | None = None) -> ServerEvent:
    return event("error", error=refusal.body() | {"event_id": cause.id if cause else None})
