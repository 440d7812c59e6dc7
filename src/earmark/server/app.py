"""The app of `earmark serve`: OpenAI's transcription routes, those for monitoring, and the page."""

import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from earmark.errors import EarmarkError
from earmark.recognition.options import Options
from earmark.server import page
from earmark.server.fields import OPENAI_MODELS, prepared_fields, refuse_query, unknown_model
from earmark.server.forms import Upload
from earmark.server.guard import Guard, require_key
from earmark.server.lists.routes import list_routes
from earmark.server.lists.store import ListStore
from earmark.server.metrics import Metrics
from earmark.server.observer import ID_HEADER, Observer
from earmark.server.openapi.document import document
from earmark.server.realtime.connection import Limits, Sessions
from earmark.server.refusals import RefusalError, refuse
from earmark.server.replies import reply
from earmark.server.running import is_draining
from earmark.server.streaming import streamed
from earmark.server.work import WorkQueue
from earmark.transcript import Transcript
from earmark.vocabulary import Vocabulary


def create_app(
    queue: WorkQueue,
    vocabulary: Vocabulary,
    key: str | None = None,
    origins: Sequence[str] = (),
    limits: Limits | None = None,
    lists: Path | None = None,
) -> ASGIApp:
    """With no `key`, the app answers only as localhost. Pages from `origins` may use it.

    `lists` is the folder of stored lists.
    """

    async def authorize(connection: HTTPConnection) -> None:
        if key:
            require_key(connection, key)

    # FastAPI's own schema would lack the bodies, and its pages load scripts from another site.
    app = FastAPI(openapi_url=None)
    app.router.default = _not_found
    app.state.lists = store = ListStore(lists, vocabulary)
    for kind in (EarmarkError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, refuse)

    metrics = Metrics(queue)

    @app.get("/metrics", dependencies=[Depends(authorize)])
    async def scrape() -> Response:
        return metrics.response()

    @app.get("/openapi.json")
    def schema() -> dict[str, Any]:
        return document(asks_for_key=bool(key))

    app.include_router(_probes(queue))
    app.include_router(page.files(queue, vocabulary, asks_for_key=bool(key)))
    api = _api(queue, limits or Limits())
    for routes in (api, list_routes(queue, store), page.actions(queue)):
        app.include_router(routes, dependencies=[Depends(authorize)])
    # These go round the whole app, so that a page can read a 500 too.
    shared = _shared_with(origins, app) if origins else app
    guarded = shared if key else Guard(shared, origins, advises=True)
    return Observer(guarded, metrics, queue.readiness.doubt)


async def _not_found(scope: Scope, receive: Receive, send: Send) -> None:
    """Starlette would refuse a WebSocket with a bare 403, which has no message and no id."""
    raise HTTPException(404)


def _probes(queue: WorkQueue) -> APIRouter:
    """These need no key, since Docker, Kubernetes and balancers have none."""
    routes = APIRouter()

    @routes.api_route("/health", methods=["GET", "HEAD"])
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @routes.api_route("/ready", methods=["GET", "HEAD"])
    async def ready(request: Request) -> dict[str, str]:
        if is_draining(request.scope):
            raise RefusalError("the server is stopping", 503, code="draining")
        if not await queue.readiness.model_works():
            raise RefusalError("the model fails; the log says where", 503, code="model_failing")
        return {"status": "ready"}

    return routes


def _shared_with(origins: Sequence[str], app: ASGIApp) -> ASGIApp:
    return CORSMiddleware(
        app,
        allow_origins=origins,
        allow_methods=["GET", "POST", "PUT", "DELETE"],
        allow_headers=["*"],  # OpenAI's clients add several of their own.
        allow_private_network=True,
        expose_headers=[
            "Earmark-Skipped-Terms",
            "Earmark-Warnings",
            "ETag",
            "Retry-After",
            ID_HEADER,
        ],
    )


def _api(queue: WorkQueue, limits: Limits) -> APIRouter:
    routes, started = APIRouter(prefix="/v1"), int(time.time())
    routes.add_api_websocket_route("/realtime", Sessions(queue, limits).serve)

    about = {"object": "model", "created": started, "owned_by": "earmark"}
    known = {name: {"id": name} | about for name in (queue.system.name, *OPENAI_MODELS)}

    @routes.get("/models")
    async def models() -> dict[str, Any]:
        return {"object": "list", "data": list(known.values())}

    @routes.get("/models/{model:path}")  # An id may hold a slash, as the hub's ids do.
    async def one_model(model: str) -> dict[str, Any]:
        if model not in known:
            raise unknown_model(model, queue.system.name)
        return known[model]

    @routes.post("/audio/transcriptions")
    async def transcriptions(request: Request) -> Response:
        refuse_query(request.query_params)
        async with AsyncExitStack() as stack:
            form = await stack.enter_async_context(queue.admitted(request))
            upload = Upload(form)
            fields = await prepared_fields(request, form, queue)
            # A streamed answer starts before its work ends, so the work holds the upload's place.
            place = stack.pop_all()

        async def transcribe(options: Options) -> Transcript:
            async with place:
                return await queue.recognize(request, upload, options)

        if fields.streams:
            return await streamed(transcribe, fields)
        return await run_in_threadpool(reply, await transcribe(fields.options), fields)

    return routes
