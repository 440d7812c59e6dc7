"""The app of `earmark serve`: OpenAI's transcription routes, a health check and the page."""

import time
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from earmark.errors import EarmarkError
from earmark.server import page
from earmark.server.fields import OPENAI_MODELS, read_fields, refuse_query
from earmark.server.forms import Upload
from earmark.server.guard import Guard, require_key
from earmark.server.refusals import refuse
from earmark.server.replies import reply
from earmark.server.work import WorkQueue
from earmark.vocabulary import Vocabulary


def create_app(queue: WorkQueue, vocabulary: Vocabulary, key: str | None = None) -> FastAPI:
    """With no `key`, the app answers only as localhost."""

    async def authorize(request: Request) -> None:
        if key:
            require_key(request, key)

    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(openapi_url=None)
    for kind in (EarmarkError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, refuse)
    if not key:
        app.add_middleware(Guard)

    @app.api_route("/health", methods=["GET", "HEAD"])
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    app.include_router(page.files(queue, vocabulary, asks_for_key=bool(key)))
    for routes in (_api(queue, vocabulary), page.actions(queue, vocabulary)):
        app.include_router(routes, dependencies=[Depends(authorize)])
    return app


def _api(queue: WorkQueue, vocabulary: Vocabulary) -> APIRouter:
    routes, started = APIRouter(prefix="/v1"), int(time.time())

    @routes.get("/models")
    async def models() -> dict[str, Any]:
        about = {"object": "model", "created": started, "owned_by": "earmark"}
        names = (queue.system.name, *OPENAI_MODELS)
        return {"object": "list", "data": [{"id": name} | about for name in names]}

    @routes.post("/audio/transcriptions")
    async def transcriptions(request: Request) -> Response:
        refuse_query(request.query_params)
        async with queue.admitted(request) as form:
            upload = Upload(form)
            fields = await run_in_threadpool(read_fields, form, queue.system.name, vocabulary)
            result = await queue.transcribe(request, upload, fields.options)
        return await run_in_threadpool(reply, result, fields)

    return routes
