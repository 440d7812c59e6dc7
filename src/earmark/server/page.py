"""The page at `/`. Routes under `/page` serve it alone, and may change with it."""

import asyncio
import html
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from importlib.resources import files as package_files
from pathlib import PurePath
from string import Template

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from earmark import extraction
from earmark.batch.notes import caught_warnings
from earmark.errors import EarmarkError, UsageError
from earmark.recognition.options import MAX_SPEAKERS, Options
from earmark.server.fields import on_top
from earmark.server.forms import Upload
from earmark.server.replies import json_response
from earmark.server.work import Result, WorkQueue
from earmark.transcript import formats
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
    index = Template(assets.pop("index.html").decode()).substitute(
        system=html.escape(queue.system.name),
        standing_terms=len(vocabulary),
        asks_for_key=str(asks_for_key).lower(),
        speaker_counts="".join(f"<option>{n}</option>" for n in range(1, MAX_SPEAKERS + 1)),
        max_recording_bytes=queue.max_upload_bytes,
        max_document_bytes=extraction.MAX_DOCUMENT_BYTES,
    )

    @routes.get("/")
    async def home() -> Response:
        return Response(index, 200, _HEADERS, "text/html")

    @routes.get("/page/assets/{name}")
    async def asset(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404)
        return Response(assets[name], 200, _HEADERS, _TYPES[PurePath(name).suffix])

    return routes


def actions(queue: WorkQueue, vocabulary: Vocabulary) -> APIRouter:
    routes = APIRouter(prefix="/page")
    shares_done: dict[str, float] = {}
    # A document is read whole, so one at a time.
    reader = ThreadPoolExecutor(1, "reading")

    @routes.post("/terms")
    async def terms(request: Request) -> Response:
        async with queue.admitted(request, extraction.MAX_DOCUMENT_BYTES) as form:
            return json_response(await asyncio.wrap_future(reader.submit(_terms, Upload(form))))

    @routes.post("/jobs/{job}")
    async def transcribe(job: str, request: Request) -> Response:
        """The page names the job, so that it can ask how far along it is."""

        def progress(seconds: float, total: float | None) -> None:
            if total:
                shares_done[job] = min(seconds / total, 1)

        def pasted(text: str) -> Vocabulary:
            return on_top(Vocabulary.parse(text.encode(), "Names and terms"), vocabulary)

        try:
            async with queue.admitted(request) as form:
                with caught_warnings() as warnings:
                    terms = await run_in_threadpool(pasted, str(form.get("terms", "")))
                options = Options.of(
                    terms,
                    progress=progress,
                    speakers=form.get("speakers") or None,
                    style=str(form.get("style", "readable")),
                )
                upload = Upload(form)
                result = await queue.transcribe(request, upload, options)
        finally:
            shares_done.pop(job, None)
        return await run_in_threadpool(_in_every_format, result, upload.name, warnings)

    @routes.get("/jobs/{job}")
    async def share_done(job: str) -> float | None:
        return shares_done.get(job)

    return routes


def _terms(upload: Upload) -> dict[str, object]:
    with caught_warnings() as warnings:
        if PurePath(upload.name).suffix.lower() in extraction.DOCUMENT_SUFFIXES:
            found = Vocabulary(extraction.terms_in_document(upload.read(), upload.name))
        else:
            found = Vocabulary.parse(upload.read(), upload.name)
    if any(term.weight != 1 for term in found):
        warnings.append(f"{upload.name}: this page has no weights; terms of weight 0 are left out")
    return {
        "terms": [str(term) for term in found if term.weight],
        "skipped_terms": [asdict(skipped) for skipped in found.skipped],
        "warnings": warnings,
    }


def _in_every_format(result: Result, name: str, warnings: list[str]) -> Response:
    """Each file that applies, in base64, and the reason for each that this server cannot write."""
    written, unavailable = {}, {}
    for format in formats.FORMATS:
        try:
            content = formats.encoded(result.transcript, format, stem=PurePath(name).stem)
            written[format] = b64encode(content).decode()
        except UsageError:  # Subtitles need times, and rttm needs speakers.
            continue
        except EarmarkError as error:  # An extra is not installed.
            unavailable[format] = str(error)
    return json_response(
        {"files": written, "unavailable": unavailable, "warnings": warnings + result.warnings}
    )
