"""Each request and session has an id, one log line, and the same figures in the metrics."""

import json
import logging
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from earmark.errors import ModelError
from earmark.server.log import FIELDS, log
from earmark.server.realtime.connection import Limits
from earmark.transcript import Passage, Word
from tests.server.fakes import Scripted, recording, running, until
from tests.server.realtime import fakes as live
from tests.server.test_work import sent

ROUTE, ID = "/v1/audio/transcriptions", "x-request-id"


@pytest.fixture
def lines(caplog):
    """Gives the fields and level of each line so far."""
    caplog.set_level(logging.INFO, log.name)
    return lambda: [
        getattr(each, FIELDS) | {"level": each.levelname}
        for each in caplog.records
        if hasattr(each, FIELDS)
    ]


def post(url, seconds=5, **data):
    return httpx.post(url + ROUTE, files={"file": recording(seconds)}, data=data, timeout=60)


def samples(url):
    families = text_string_to_metric_families(httpx.get(f"{url}/metrics").text)
    return [sample for family in families for sample in family.samples]


def total(url, name, **labels):
    found = [each for each in samples(url) if each.name == f"earmark_{name}"]
    assert found
    return sum(each.value for each in found if labels.items() <= each.labels.items())


def test_the_metrics_add_up_to_the_log_and_to_what_was_sent(lines):
    forms = [{}, {"stream": "true"}, {"model": "none"}] * 4
    with running(Scripted()) as url, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda form: post(url, 1.5, **form), forms))
        assert total(url, "requests_total", route=ROUTE, status="200") == 8
        assert total(url, "requests_total", route=ROUTE, status="404") == 4
        assert total(url, "audio_seconds_total") == 12
        assert len(lines()) == total(url, "request_seconds_count", route=ROUTE) == 12
        for name in ("wait_seconds", "work_seconds"):
            logged = sum(line[name] for line in lines())
            assert total(url, f"{name}_sum") == pytest.approx(logged)
        assert all(each.name.startswith("earmark_") for each in samples(url))
    assert {(line["status"], line["level"]) for line in lines()} == {
        (200, "INFO"),
        (404, "WARNING"),
    }


def test_the_queue_shows_who_waits_and_who_works(lines):
    system = Scripted()
    system.open.clear()
    with running(system, queue=7) as url, ThreadPoolExecutor() as pool:
        first = pool.submit(post, url)
        until(lambda: system.requests)
        second = pool.submit(post, url)
        names = ("limit", "taken", "waiting", "working")
        for _ in range(2):  # The second request also waits for a moment to be prepared.
            until(lambda: [total(url, f"queue_{name}") for name in names] == [7, 2, 1, 1])
        system.open.set()
        assert first.result().is_success
        assert second.result().is_success
        assert [total(url, f"queue_{name}") for name in names] == [7, 0, 0, 0]
    ahead, behind = sorted(lines(), key=lambda line: line["wait_seconds"])
    assert behind["wait_seconds"] > 0
    assert ahead["work_seconds"] > behind["work_seconds"]


def test_a_clients_paths_and_methods_make_no_labels(lines):
    with running(Scripted()) as url:
        for method, path in (("GET", "/Private"), ("GET", "/v1/models/a/Private?Private")):
            httpx.request(method, url + path)
        httpx.request("PROPFIND", f"{url}/Private")
        httpx.post(f"{url}/page/jobs/Private")
        assert "private" not in httpx.get(f"{url}/metrics").text.lower()
    assert [(line["method"], line["route"]) for line in lines()] == [
        ("GET", "other"),
        ("GET", "/v1/models/{model}"),
        ("other", "other"),
        ("POST", "/page/jobs/{job}"),
    ]


def test_probes_and_the_pages_files_are_logged_only_for_debugging(lines, caplog):
    paths = ["/health", "/ready", "/metrics", "/page/assets/page.js", "/page/jobs/1"]
    with running(Scripted()) as url:
        for level, count in ((logging.INFO, 0), (logging.DEBUG, len(paths))):
            caplog.set_level(level, log.name)
            assert all(httpx.get(url + path).is_success for path in paths)
            assert len(lines()) == count


def test_every_answer_has_an_id_of_its_own(monkeypatch):
    system = live.Tones()
    monkeypatch.setattr(system.files, "_heard", None)
    with live.running(system, origins=["https://a.example"]) as url:
        preflight = {"Origin": "https://a.example", "Access-Control-Request-Method": "POST"}
        answers = [
            httpx.get(f"{url}/none"),
            httpx.get(f"{url}/health", headers={"Host": "example.org"}),
            httpx.options(url + ROUTE, headers=preflight),
            post(url),
        ]
        address = f"ws{url[4:]}/v1/realtime"
        with connect(address) as session:
            answers.append(session.response)
        for path, origin in (("", "https://example.org"), ("/none", None)):
            with pytest.raises(InvalidStatus) as refused:
                connect(address + path, origin=origin)
            answers.append(refused.value.response)
    assert [each.status_code for each in answers] == [404, 403, 200, 500, 101, 403, 404]
    assert len({each.headers[ID] for each in answers}) == len(answers)


@pytest.mark.parametrize(
    ("given", "is_kept"),
    [
        (b"0d3c1f6e-7a52-4c1b-9d0e-5b8f2a6c4e71", True),
        (b"Root=1-67891233-abcdef012345678912345678", True),
        (b"a status=200", False),
        (b"caf\xe9", False),
        (b"a" * 129, False),
        (b"", False),
    ],
)
def test_a_proxys_id_is_kept_if_it_is_harmless(given, is_kept):
    with running(Scripted()) as url:
        answered = httpx.get(f"{url}/health", headers={ID: given}).headers[ID]
    assert answered == given.decode() if is_kept else answered.startswith("req_")


class Faltering(Scripted):
    """Gives a first word, and fails once `open` is set."""

    def recognize_mono(self, recording, request):
        if request.on_final:
            request.on_final(Passage([Word("Hello", 0, 1)]))
        super().recognize_mono(recording, request)
        raise ModelError("out of order")


def test_a_stream_that_fails_after_its_200_is_a_failure(lines):
    with running(Faltering()) as url:
        answer = post(url, stream="true")
    assert (answer.status_code, "out of order" in answer.text) == (200, True)
    assert [(line["status"], line["level"]) for line in lines()] == [(500, "ERROR")]


@pytest.mark.parametrize("stream", ["true", "false"])
def test_a_client_that_leaves_is_no_success(lines, stream):
    system = Faltering()
    system.open.clear()
    with running(system) as url:
        with sent(url, ROUTE, stream=stream):
            until(lambda: system.requests)
        until(lines)
    assert [(line["status"], line["audio_seconds"]) for line in lines()] == [(499, 0)]


def test_a_sessions_status_says_how_it_ended(lines):
    system = live.Tones()
    with live.running(system, limits=Limits(sessions=1)) as url:
        address = f"ws{url[4:]}/v1/realtime"
        with connect(address) as session:
            session.recv(60)
            assert total(url, "sessions_open") == 1
            with connect(address) as refused:
                assert json.loads(refused.recv(60))["type"] == "error"
                until(lines)
        until(lambda: len(lines()) == 2)
        with connect(address) as session:
            session.recv(60)
            session.socket.shutdown(socket.SHUT_RDWR)
            until(lambda: len(lines()) == 3)
        system.failure = ModelError("out of order")
        with live.session(url) as client:
            client.append(live.speech("one"), 10**6)
            until(lambda: len(lines()) == 4)
    assert [line["status"] for line in lines()] == [429, 101, 499, 500]
    assert {line["route"] for line in lines()} == {"/v1/realtime"}


def test_an_idle_session_is_a_timeout(lines):
    with live.running(live.Tones(), limits=Limits(idle_seconds=0.2)) as url, live.session(url):
        until(lines)
    assert lines()[0]["status"] == 408


def test_a_session_counts_its_audio_and_its_work_and_outlives_a_bad_event(lines):
    with live.running(live.Tones()) as url:
        with live.session(url) as client:
            client.buffer.commit()
            client.until("error")
            assert client.say("one", 19.6) == "one"
        until(lines)
        assert total(url, "audio_seconds_total", route="/v1/realtime") == 20
    (line,) = lines()
    assert (line["status"], line["audio_seconds"]) == (101, 20)
    assert 0 < line["work_seconds"] < line["total_seconds"]
