"""The document at `/openapi.json`."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

import earmark
from earmark.server.observer import ID_HEADER
from earmark.server.openapi import bodies

_Json = dict[str, Any]
_TEXT: _Json = {"schema": {"type": "string"}}
_PLAIN = {"text/plain": _TEXT}
_ANSWERS = bodies.Transcription | bodies.VerboseTranscription | bodies.DiarizedTranscription
_EVENTS = bodies.DeltaEvent | bodies.DiarizedSegment | bodies.DoneEvent | bodies.ErrorEvent
_REALTIME = "A WebSocket that speaks OpenAI's realtime protocol for transcription sessions"


@cache
def document(*, asks_for_key: bool) -> _Json:
    spec = _Builder()
    for path, summary in (("/health", "Whether it runs"), ("/ready", "Whether work would succeed")):
        spec.add(f"GET {path}", path[1:], summary, spec.json(bodies.Status))["security"] = []
    spec.add("GET /metrics", "metrics", "Prometheus metrics", _PLAIN)
    spec.add("GET /v1/models", "listModels", "The model names", spec.json(bodies.ModelList))
    spec.add("GET /v1/models/{model}", "retrieveModel", "One model", spec.json(bodies.Model))
    spec.add("GET /v1/realtime", "openSession", _REALTIME, {}, status="101")
    _add_transcriptions(spec)
    _add_vocabularies(spec)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Earmark", "version": earmark.__version__},
        "paths": spec.paths,
        "security": [{"key": []}] if asks_for_key else [],
        "components": {
            "schemas": spec.schemas,
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


class _Builder:
    def __init__(self) -> None:
        self.paths: _Json = {}
        self.schemas: _Json = {}

    def json(self, shape: object, media_type: str = "application/json") -> _Json:
        """The `content` of a body of this type. The classes in it are added to `schemas`."""
        # In a list, the type itself becomes a reference too.
        adapter = TypeAdapter(list[shape])  # type: ignore[valid-type]
        schema = adapter.json_schema(ref_template="#/components/schemas/{model}")
        self.schemas |= schema["$defs"]
        return {media_type: {"schema": schema["items"]}}

    def add(
        self,
        route: str,
        name: str,
        summary: str,
        content: _Json,
        *headers: str,
        status: str = "200",
    ) -> _Json:
        """Add an operation whose answer has this `content` and these `headers`, and return it."""
        method, path = route.split()
        placeholders = [part[1:-1] for part in path.split("/") if part.startswith("{")]
        operation = self.paths.setdefault(path, {})[method.lower()] = {
            "operationId": name,
            "summary": summary,
            "parameters": [
                {"name": n, "in": "path", "required": True} | _TEXT for n in placeholders
            ],
            "responses": {
                status: _response("Success", content, *headers),
                "default": _response("A refusal or a failure", self.json(bodies.Error)),
            },
        }
        return operation


def _response(description: str, content: _Json, *headers: str) -> _Json:
    described = dict.fromkeys((ID_HEADER, *headers), _TEXT)
    return {"description": description, "headers": described, "content": content}


def _add_transcriptions(spec: _Builder) -> None:
    content = spec.json(_ANSWERS) | _PLAIN | {"text/vtt": _TEXT}
    content |= spec.json(_EVENTS, "text/event-stream")
    operation = spec.add(
        "POST /v1/audio/transcriptions",
        "createTranscription",
        "Transcribe a recording. A stream's schema is that of each event's data",
        content,
        "Earmark-Skipped-Terms",
        "Earmark-Warnings",
    )
    form = {"multipart/form-data": {"schema": bodies.upload_form()}}
    operation["requestBody"] = {"required": True, "content": form}


def _add_vocabularies(spec: _Builder) -> None:
    names, stored = spec.json(bodies.VocabularyList), spec.json(bodies.StoredVocabulary)
    deleted, path = spec.json(bodies.DeletedVocabulary), "/v1/vocabularies/{name}"
    spec.add("GET /v1/vocabularies", "listVocabularies", "The names of the stored lists", names)
    get = spec.add(f"GET {path}", "retrieveVocabulary", "A stored list", stored, "ETag")
    put = spec.add(f"PUT {path}", "storeVocabulary", "Store or replace a list", stored, "ETag")
    delete = spec.add(f"DELETE {path}", "deleteVocabulary", "Remove a list", deleted)
    get["responses"]["304"] = _response("If-None-Match names the present list", {}, "ETag")
    put["requestBody"] = {"required": True, "content": spec.json(bodies.NewVocabulary)}
    for operation in (get, put, delete):
        conditions = ("If-Match", "If-None-Match")
        operation["parameters"] += ({"name": name, "in": "header"} | _TEXT for name in conditions)
        operation["responses"]["412"] = _response("A condition failed", spec.json(bodies.Error))
