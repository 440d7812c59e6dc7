"""The routes: the page, the queue of clips, and each clip's audio and edit."""

from importlib.resources import files
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import FileResponse
from pydantic import TypeAdapter, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from earmark.errors import EarmarkError
from earmark.lab.dataset.workspace.export import review_summary
from earmark.lab.dataset.workspace.labels import Labelled, ReviewRequest
from earmark.lab.dataset.workspace.review import Review, StaleError
from earmark.server.guard import Guard
from earmark.server.refusals import RefusalError, refuse

_MOST_BYTES = 20_000  # Of a request's body. A clip's text is about 300.
_TYPES = {".css": "text/css", ".html": "text/html", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(review: Review) -> FastAPI:
    """The app accepts only requests to localhost that come from its own page."""
    app, workspace = FastAPI(openapi_url=None), review.workspace
    app.add_middleware(Guard)
    for kind in (EarmarkError, HTTPException, ClientDisconnect):
        app.add_exception_handler(kind, refuse)
    folders = files("earmark.server") / "assets", files("earmark.server.review") / "assets"
    assets = {asset.name: asset for folder in folders for asset in folder.iterdir()}

    def clip_at(key: str) -> Labelled:
        if key not in workspace.clips:
            raise RefusalError("The set has been built again, without that clip.", 404)
        return workspace.clips[key]

    def described(clip: Labelled) -> dict[str, Any]:
        statistics = review_summary(workspace.clips.values())
        return _details(clip) | {"statistics": statistics, "revision": review.revision}

    def save(key: str, change: ReviewRequest | None, version: str | None) -> dict[str, Any]:
        try:
            return described(review.save(clip_at(key).key, change, version))
        except StaleError as error:
            raise RefusalError(str(error), 409, param="version") from None

    @app.get("/")
    def home() -> Response:
        return asset("review.html")

    @app.get("/assets/{name}")
    def asset(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404)
        kind = _TYPES.get(PurePath(name).suffix, "image/svg+xml")
        return Response(assets[name].read_bytes(), 200, _HEADERS, kind)

    @app.get("/clips")
    def queue() -> dict[str, Any]:
        name = workspace.path.resolve().name.encode(errors="replace").decode()
        return {"name": name, "revision": review.revision, "clips": [*map(_entry, review.queue())]}

    @app.get("/clips/{key}")
    def show(key: str) -> dict[str, Any]:
        return described(clip_at(key))

    @app.get("/clips/{key}/audio")
    def audio(key: str) -> Response:
        clip = clip_at(key)
        if not (path := workspace.audio(clip.call, clip.built)).is_file():
            raise HTTPException(404)
        return FileResponse(path, media_type="audio/flac")

    @app.put("/clips/{key}")
    def edit(
        key: str, change: Annotated[ReviewRequest, Depends(_change)], version: str | None = None
    ) -> dict[str, Any]:
        return save(key, change, version)

    @app.delete("/clips/{key}")
    def revert(key: str, version: str | None = None) -> dict[str, Any]:
        return save(key, None, version)

    return app


def _entry(clip: Labelled) -> dict[str, Any]:
    return {
        "key": clip.key,
        "id": clip.id,
        "verdict": clip.verdict,
        "flagged": bool(clip.built.doubts),
        "terms": clip.dictionary,
    }


def _details(clip: Labelled) -> dict[str, Any]:
    return _entry(clip) | {
        "version": clip.version,
        "start": clip.built.start,
        "text": clip.text,
        "built_text": clip.built.text,
        "is_edited": clip.is_edited,
        "doubts": clip.built.doubts,
        "heard": [word._asdict() for word in clip.built.heard],
        "unsaid_terms": clip.unsaid_terms,
        "keywords": clip.keywords,
    }


async def _change(request: Request) -> ReviewRequest:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _MOST_BYTES:
            raise RefusalError(f"A clip's text and terms must fit in {_MOST_BYTES:,} bytes.", 413)
    try:
        return TypeAdapter(ReviewRequest).validate_json(body)
    except ValidationError as error:
        raise RefusalError(f"Not a change to a clip: {error.errors()[0]['msg']}.") from None
