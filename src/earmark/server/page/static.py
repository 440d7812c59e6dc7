"""The page's own files, which need no key."""

import html
from functools import partial
from importlib.resources import files as package_files
from pathlib import PurePath
from string import Template

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from earmark import audio, extraction
from earmark.recognition.options import MAX_SPEAKERS
from earmark.server.lists.store import lists_of
from earmark.server.page.worker import DOCUMENTS, EDITS
from earmark.server.work import WorkQueue
from earmark.vocabulary import Vocabulary

_ASSETS = package_files("earmark.server") / "assets"
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; media-src blob:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def files(queue: WorkQueue, vocabulary: Vocabulary, *, asks_for_key: bool) -> APIRouter:
    routes = APIRouter()
    assets = {asset.name: asset.read_bytes() for asset in _ASSETS.iterdir()}
    index = partial(
        Template(assets.pop("index.html").decode()).substitute,
        editor=assets.pop("editor.html").decode(),
        system=html.escape(queue.system.name),
        standing_terms=len(vocabulary),
        asks_for_key=str(asks_for_key).lower(),
        speaker_counts="".join(f"<option>{n}</option>" for n in range(1, MAX_SPEAKERS + 1)),
        max_recording_bytes=queue.max_upload_bytes,
        max_document_bytes=extraction.MAX_DOCUMENT_BYTES,
        recording_suffixes=" ".join(sorted(audio.SUFFIXES)),
    )

    @routes.get("/")
    async def home(request: Request) -> Response:
        for worker in (DOCUMENTS, EDITS):
            worker.start()
        stores_lists = str(lists_of(request).has_folder).lower()
        return Response(index(stores_lists=stores_lists), 200, _HEADERS, "text/html")

    @routes.get("/page/assets/{name}")
    async def asset(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404)
        return Response(assets[name], 200, _HEADERS, _TYPES[PurePath(name).suffix])

    return routes
