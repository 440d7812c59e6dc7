"""The routes under `/v1/vocabularies`."""

from typing import Any

from fastapi import APIRouter

from earmark.server.lists.store import ListStore
from earmark.server.work import WorkQueue


def list_routes(queue: WorkQueue, store: ListStore) -> APIRouter:
    routes = APIRouter(prefix="/v1/vocabularies")

    @routes.get("")
    def names() -> dict[str, Any]:
        return {"object": "list", "data": [{"name": name} for name in store.names()]}

    return routes
