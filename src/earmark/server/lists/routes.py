"""The routes under `/v1/vocabularies`."""

import asyncio
import json
from dataclasses import asdict, fields
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.datastructures import Headers

from earmark.errors import UsageError
from earmark.files import decode_text, parse_json
from earmark.server.forms import over_limit, read_body
from earmark.server.lists.folder import ListFile, check_name
from earmark.server.lists.store import ListStore
from earmark.server.refusals import RefusalError, blaming
from earmark.server.work import WorkQueue
from earmark.vocabulary import Term, Vocabulary
from earmark.vocabulary.reader import MAX_BYTES
from earmark.vocabulary.terms import MAX_TERMS

MAX_WRITES = 32  # Each holds its body in memory.
_TERM_KEYS = tuple(field.name for field in fields(Term))
_ENTRY_RULE = f"an entry is a string, or an object with text and any of {', '.join(_TERM_KEYS[1:])}"
# The other keys of an answer are passed over, so that a client can change one and send it back.
_LIST_KEYS = {"terms", "object", "name", "skipped_terms", "warnings", "notes"}


def list_routes(queue: WorkQueue, store: ListStore) -> APIRouter:
    routes, writes = APIRouter(prefix="/v1/vocabularies"), asyncio.Semaphore(MAX_WRITES)

    @routes.get("")
    def list_vocabularies() -> dict[str, Any]:
        """The names of the stored lists, and a warning for each file that is not served."""
        names, warnings = store.folder.names()
        return {"object": "list", "data": [*map(_named, names)], "warnings": warnings}

    # With `:path`, a name with a slash is told the rule for names.
    @routes.get("/{name:path}")
    async def get_vocabulary(name: str, request: Request) -> Response:
        """A stored list as it is read, with an `ETag`."""

        def get() -> Response:
            file = store.folder.read(name)
            if _matches(request.headers, "if-none-match", file):
                return Response(status_code=304, headers=_etag(file))
            _check_preconditions(request.headers, file)
            return _shown(name, file, store.served(file), [])

        return await store.in_turn(request, name, get)

    @routes.put("/{name:path}")
    async def put_vocabulary(name: str, request: Request) -> Response:
        """Store or replace a list, unless `If-Match` or `If-None-Match` forbids it."""
        folder = store.folder
        check_name(name)
        if writes.locked():
            message = f"{MAX_WRITES} lists are being stored; try again in a moment"
            raise RefusalError(message, 429, code="queue_full", headers={"Retry-After": "2"})

        def put(body: bytes) -> Response:
            warnings: list[str] = []
            entries = _entries(parse_json(decode_text(body, "body", warnings.append), "body"))
            file = ListFile.of_json(name, _as_file(entries))
            with blaming("terms"):
                vocabulary = store.parsed(file)
            folder.write(file, partial(_check_preconditions, request.headers))
            return _shown(name, file, vocabulary, warnings)

        async with writes:
            body = await read_body(request, min(MAX_BYTES, queue.max_upload_bytes))
            return await store.in_turn(request, name, partial(put, body))

    @routes.delete("/{name:path}")
    async def delete_vocabulary(name: str, request: Request) -> dict[str, Any]:
        """Remove a list, unless `If-Match` forbids it."""
        check = partial(_check_preconditions, request.headers)
        await store.in_turn(request, name, partial(store.folder.delete, name, check))
        return _named(name) | {"deleted": True}

    return routes


def _entries(body: Any) -> list[Any]:
    """The entries of a PUT. The reader would guess at other shapes, so they are refused here."""
    entries = body.get("terms") if isinstance(body, dict) else None
    if not isinstance(entries, list) or body.keys() - _LIST_KEYS:
        raise RefusalError('the body must be {"terms": [...]}, with no other key', param="terms")
    if len(entries) > MAX_TERMS:
        raise over_limit(f"more than {MAX_TERMS:,} terms, which is the limit")
    for number, entry in enumerate(entries, 1):
        try:
            if not (isinstance(entry, str) or Term(**entry).text.strip()):
                raise UsageError("its text is empty")
        except (TypeError, OverflowError, UsageError) as error:
            cause = error if isinstance(error, UsageError) else _ENTRY_RULE
            raise RefusalError(f"terms, item {number}: {cause}", param="terms") from None
    return entries


def _as_file(entries: list[Any]) -> bytes:
    """The entries as they were sent, one to a line, so that a person can edit them."""
    lines = ",\n".join(map(json.JSONEncoder(ensure_ascii=False).encode, entries))
    # For half a surrogate pair, this gives JSON's own escape.
    content = f'{{"terms": [\n{lines}\n]}}\n'.encode(errors="backslashreplace")
    if len(content) > MAX_BYTES:
        raise over_limit(f"the list's file would be over {MAX_BYTES // 10**6} MB, the limit")
    return content


def _check_preconditions(headers: Headers, file: ListFile | None) -> None:
    if "if-match" in headers and not _matches(headers, "if-match", file):
        message = "If-Match: the list has changed or is gone; get it again"
    elif _matches(headers, "if-none-match", file):
        message = "If-None-Match: the list exists already"
    else:
        return
    raise RefusalError(message, 412, code="precondition_failed")


def _matches(headers: Headers, name: str, file: ListFile | None) -> bool:
    """A weak tag counts too, because a proxy that compresses an answer marks its tag so."""
    tags = {tag.strip().removeprefix("W/") for tag in ",".join(headers.getlist(name)).split(",")}
    return file is not None and not tags.isdisjoint(("*", f'"{file.etag}"', file.etag))


def _shown(name: str, file: ListFile, vocabulary: Vocabulary, warnings: list[str]) -> Response:
    body = _named(name) | {
        "terms": [{key: getattr(term, key) for key in _TERM_KEYS} for term in vocabulary.entries()],
        "skipped_terms": [*map(asdict, vocabulary.skipped)],
        "warnings": [*warnings, *vocabulary.warnings],
        "notes": vocabulary.notes[len(vocabulary.warnings) :],
    }
    return Response(json.dumps(body), headers=_etag(file), media_type="application/json")


def _named(name: str) -> dict[str, Any]:
    return {"object": "vocabulary", "name": name}


def _etag(file: ListFile) -> dict[str, str]:
    return {"ETag": f'"{file.etag}"'}
