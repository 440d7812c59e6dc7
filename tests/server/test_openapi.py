"""`/openapi.json` is valid, has every public route, and agrees with real requests and answers."""

import json

import httpx
import pytest
from fastapi.openapi.models import OpenAPI
from fastapi.routing import iter_route_contexts
from jsonschema import Draft202012Validator

from earmark.server.app import create_app
from earmark.server.work import WorkQueue
from earmark.transcript import Mention, Transcript
from earmark.vocabulary import Vocabulary
from tests.server.fakes import Dialogue, Echo, Fixed, recording, running
from tests.server.serving import serving
from tests.server.test_observer import Faltering

ROUTE, LIST = "/v1/audio/transcriptions", "/v1/vocabularies/{name}"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    queue = WorkQueue(Dialogue(), 32, 10**7)
    return create_app(queue, Vocabulary(), "sesame", lists=tmp_path_factory.mktemp("lists"))


@pytest.fixture(scope="module")
def client(app):
    key = {"Authorization": "Bearer sesame"}
    with serving(app) as url, httpx.Client(base_url=url, headers=key) as opened:
        yield opened


@pytest.fixture(scope="module")
def spec(client):
    return httpx.get(client.base_url.join("/openapi.json")).json()


def validate(spec, schema, value):
    """Stricter than the schema, which lets answers gain fields: each must be described."""
    closed = {"additionalProperties": False}
    schemas = {name: each | closed for name, each in spec["components"]["schemas"].items()}
    Draft202012Validator(schema | {"components": {"schemas": schemas}}).validate(value)


def check(spec, path, answer, status=200):
    assert answer.status_code == status, answer.text
    responses = spec["paths"][path][answer.request.method.lower()]["responses"]
    described = responses.get(str(status), responses["default"])
    kind = answer.headers.get("content-type", "").partition(";")[0]
    if kind == "text/event-stream":
        values = [json.loads(line[6:]) for line in answer.iter_lines() if line.startswith("data")]
        assert values
    else:
        assert all(name in answer.headers for name in described["headers"])
        values = [answer.json() if kind == "application/json" else answer.text] if kind else []
    for value in values:
        validate(spec, described["content"][kind]["schema"], value)


def test_it_is_valid_and_has_every_public_route(app, spec):
    OpenAPI.model_validate(spec)
    for schema in spec["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)
    served = {
        (method.lower(), path)
        for route in iter_route_contexts(app._app.routes)
        if not (path := route.path_format).startswith("/page/")
        for method in (route.methods or {"GET"}) - {"HEAD"}
    }
    described = {(method, path) for path, methods in spec["paths"].items() for method in methods}
    assert served - described == {("get", "/"), ("get", "/openapi.json")}
    assert described <= served


@pytest.mark.parametrize("path", ["/health", "/ready", "/metrics", "/v1/models"])
def test_it_says_which_routes_need_the_key(client, spec, path):
    check(spec, path, client.get(path))
    needs_key = spec["paths"][path]["get"].get("security", spec["security"])
    by_address = httpx.get(client.base_url.join(path), headers={"Host": "192.0.2.1:8000"})
    check(spec, path, by_address, 401 if needs_key else 200)


@pytest.mark.parametrize(("name", "status"), [("scripted", 200), ("whisper-1", 200), ("a/b", 404)])
def test_one_model(client, spec, name, status):
    check(spec, "/v1/models/{model}", answer := client.get(f"/v1/models/{name}"), status)
    assert answer.json().get("id") == (name if status == 200 else None)


@pytest.mark.parametrize(
    "form",
    [
        {"keywords": ["Kessaryn", "Q"], "strength": 1.5, "temperature": 0, "languages": ["en"]},
        {"speakers": 2, "include": ["logprobs"], "chunking_strategy[threshold]": 0.5},
        {"response_format": "verbose_json", "prompt": "Kessaryn", "speakers": "auto"},
        *({"response_format": each} for each in ("diarized_json", "text", "srt", "vtt")),
        {"stream": True, "include": ["logprobs"], "speakers": "auto"},
        {"stream": True, "response_format": "diarized_json"},
    ],
)
def test_transcriptions(client, spec, form):
    content = spec["paths"][ROUTE]["post"]["requestBody"]["content"]
    validate(spec, content["multipart/form-data"]["schema"], form | {"file": ""})
    check(spec, ROUTE, client.post(ROUTE, files={"file": recording()}, data=form))


@pytest.mark.parametrize(
    ("system", "form"),
    [
        (Echo(), {"response_format": "verbose_json"}),
        (Fixed(Transcript("Karla", mentions=[Mention("Karla", "c-1", 0, 1)])), {}),
        (Faltering(), {"stream": "true"}),
    ],
    ids=["nulls", "mentions", "error event"],
)
def test_other_systems_answers(spec, system, form):
    with running(system) as url:
        check(spec, ROUTE, httpx.post(url + ROUTE, files={"file": recording()}, data=form))


def test_stored_lists(client, spec):
    path = LIST.format(name="acme")
    body = {"terms": ["Nguyen | win", "???", {"text": "Karla", "id": "c-1", "sounds_like": ["Ca"]}]}
    content = spec["paths"][LIST]["put"]["requestBody"]["content"]
    validate(spec, content["application/json"]["schema"], body)
    check(spec, LIST, client.put(path, json=body))
    check(spec, LIST, client.put(path, json=body, headers={"If-Match": '"old"'}), 412)
    check(spec, LIST, client.get(path))
    check(spec, LIST, client.get(path, headers={"If-None-Match": "*"}), 304)
    check(spec, "/v1/vocabularies", client.get("/v1/vocabularies"))
    check(spec, ROUTE, client.post(ROUTE, files={"file": recording()}, data={"vocabulary": "acme"}))
    check(spec, LIST, client.delete(path))
    check(spec, LIST, client.get(path), 404)
