"""Who may open a session, and what one may take."""

import base64
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import httpx
import pytest
from pydantic import ValidationError
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from earmark.errors import ModelError, pause
from earmark.server.realtime import session as sessions
from earmark.server.realtime.config import Config
from earmark.server.realtime.connection import Limits
from earmark.server.refusals import RefusalError
from earmark.server.running import MAX_MESSAGE_BYTES
from tests.server import fakes
from tests.server.fakes import recording, until
from tests.server.realtime.fakes import (
    COMPLETED,
    DELTA,
    Tones,
    ToneStream,
    connected,
    running,
    session,
    speech,
)


def handshake(url, host="localhost", path="/v1/realtime", **options):
    """The status, from a client that may call the server by any name."""
    with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as opened:
        try:
            with connect(f"ws://{host}{path}", sock=opened, **options) as connection:
                assert json.loads(connection.recv(60))["type"] == "session.created"
                assert connection.subprotocol == ("realtime" if "subprotocols" in options else None)
                return 101
        except InvalidStatus as refused:
            return refused.response.status_code


def ending(client):
    """The error that ends a session, and the code that it closes with."""
    return client.until("error")[-1].error, client.closed().code


def test_with_no_key_only_this_machine_and_the_allowed_origins_get_in():
    with running(Tones(), origins=["app://obsidian.md"]) as url:
        for origin in (None, "http://localhost", "app://obsidian.md"):
            assert handshake(url, origin=origin) == 101
        for origin in ("https://example.org", "null", "http://localhost:1"):
            assert handshake(url, origin=origin) == 403
        assert handshake(url, "example.org", origin="http://example.org") == 403


def test_a_key_comes_in_the_header_or_as_a_subprotocol():
    def offering(name):
        return handshake(url, subprotocols=["realtime", name])

    with running(Tones(), key="sesame") as url:
        with session(url, key="sesame") as client:
            assert client.say("one") == "one"
        with pytest.raises(InvalidStatus, match="401"), session(url, key="sesam"):
            pass
        assert handshake(url) == handshake(url, path="/v1/realtime?key=sesame") == 401
        assert offering("openai-insecure-api-key.sesame") == 101
        assert offering("openai-insecure-api-key.sesam") == offering("earmark-key.sesame") == 401
    with running(Tones(), key="a b,c?>>") as url:
        encoded = base64.urlsafe_b64encode(b"a b,c?>>").decode().rstrip("=")
        assert offering(f"earmark-key.{encoded}") == 101


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"model": "gpt-realtime"}, "no model is named"), ({"call_id": "a"}, "only new")],
)
def test_a_session_of_another_kind_is_refused(options, cause):
    with running(Tones()) as url, connected(url, **options) as client:
        error, code = ending(client)
    assert (cause in error.message, code) == (True, 1008)


def test_a_system_that_cannot_work_live_says_so():
    with fakes.running(fakes.Scripted()) as url, connected(url) as client:
        assert "scripted cannot transcribe live" in ending(client)[0].message


def test_sessions_are_limited_and_one_that_vanishes_frees_its_place_and_its_work():
    def is_admitted():
        with connected(url) as client:
            return client.until("session.created", "error")[0].type == "session.created"

    system = Tones()
    with running(system, limits=Limits(sessions=1)) as url:
        with session(url) as first:
            with connected(url) as second:
                error, code = ending(second)
            assert (error.code, code) == ("too_many_sessions", 1013)
            system.open.clear()
            first.append(speech(100), 10**7)
            until(lambda: system.streams[0].fed)
            first.connection._connection.socket.shutdown(socket.SHUT_RDWR)
        assert not is_admitted()  # Its place is held for as long as its thread is.
        system.open.set()
        until(is_admitted)
    assert (system.streams[0].fed, system.streams[0].is_closed) == ([0.1], True)


def test_an_idle_session_is_closed_with_no_error():
    with running(Tones(), limits=Limits(idle_seconds=0.2)) as url, session(url) as client:
        closed = client.closed()
    assert (closed.code, closed.reason) == (1008, "idle_timeout: nothing was sent for 0.2 s")


def test_the_open_turn_is_committed_before_an_idle_session_is_closed():
    with running(Tones(), limits=Limits(idle_seconds=1)) as url, session(url) as client:
        client.append(speech("one", "two"))
        assert client.until(COMPLETED)[-1].transcript == "one two"
        assert client.closed().reason.startswith("idle_timeout")


def test_a_session_at_its_greatest_length_commits_its_turn_and_closes(monkeypatch):
    monkeypatch.setattr(sessions, "MAX_HOURS", 0.79 / 3600)
    with running(Tones()) as url, session(url) as client:
        client.append(speech("one", "two", "three"), 10**6)
        assert client.until(COMPLETED)[-1].transcript == "one two"
        closed = client.closed()
    assert (closed.code, closed.reason.partition(":")[0]) == (1008, "session_expired")


def test_the_open_turn_is_committed_before_the_server_stops():
    with ExitStack() as clients:
        with running(Tones()) as url:
            client = clients.enter_context(session(url))
            client.append(speech("one", "two"), 10**6)
            client.until(DELTA)
        assert client.until(COMPLETED)[-1].transcript == "one two"
        assert client.closed().code == 1012


def test_a_sessions_audio_and_work_are_counted():
    def metric(name):
        lines = httpx.get(f"{url}/metrics").text.splitlines()
        start = f'earmark_{name}{{route="/v1/realtime"}}'
        return sum(float(line.split()[1]) for line in lines if line.startswith(start))

    with running(Tones()) as url:
        with session(url) as client:
            client.append(speech(5))
            client.buffer.clear()
            client.say("one", 0.05)
        until(lambda: metric("work_seconds_count"))
        assert metric("audio_seconds_total") == 5.45
        assert metric("work_seconds_sum") > 0


def test_a_list_stops_being_compiled_when_its_client_leaves(monkeypatch):
    began, ended = threading.Event(), threading.Event()

    def compile_for_long(*arguments):
        began.set()
        try:
            pause(100)
        finally:
            ended.set()

    monkeypatch.setattr(ToneStream, "set_vocabulary", compile_for_long)
    with running(Tones()) as url:
        with session(url) as client:
            client.connection.session.update(session={"earmark": {"terms": ["Exane"]}})
            assert began.wait(60)
        assert ended.wait(60)


@pytest.mark.parametrize(
    "changes",
    [
        {"include": [1] * 1000},
        {"earmark": {"terms": [1] * 1000}},
        {"earmark": {"style": "a" * 1001}},
        {"audio": {"input": {"transcription": {"languages": [1] * 1000, "keywords": []}}}},
        {"audio": {"input": {"transcription": {"keywords": [1] * 1000}}}},
        {"audio": {"input": {"transcription": dict.fromkeys(map(str, range(1000)), 1)}}},
    ],
)
def test_a_refused_update_is_not_searched_for_every_fault(changes, monkeypatch):
    counts, errors = [], ValidationError.errors
    monkeypatch.setattr(
        ValidationError, "errors", lambda self: counts.append(self.error_count()) or errors(self)
    )
    with pytest.raises(RefusalError):
        Config().updated(changes, "tones")
    assert sum(counts) <= 1


def test_a_message_past_the_limit_closes_the_session():
    with running(Tones()) as url, session(url) as client:
        with suppress(ConnectionClosed):
            client.connection.send_raw("a" * (MAX_MESSAGE_BYTES + 1))
        with pytest.raises(ConnectionClosed):
            client.until("error")


def test_a_fast_client_is_slowed_down_and_loses_nothing():
    system, has_sent = Tones(), threading.Event()

    def send():
        client.append(speech("one", 900, "two"), 48_000)  # 58 MB, more than sockets hold.
        has_sent.set()
        client.buffer.commit()

    with running(system) as url, session(url) as client, ThreadPoolExecutor() as pool:
        system.open.clear()
        sending = pool.submit(send)
        assert not has_sent.wait(2)
        system.open.set()
        completed = client.until(COMPLETED)[-1]
        sending.result()
    assert (completed.transcript, completed.usage.seconds) == ("one two", 900.8)


def test_a_session_does_not_wait_for_uploads():
    system = Tones()
    system.files.open.clear()
    with ThreadPoolExecutor() as pool, running(system) as url, session(url) as client:
        route = f"{url}/v1/audio/transcriptions"
        uploads = [
            pool.submit(httpx.post, route, files={"file": recording()}, timeout=60)
            for _ in range(3)
        ]
        until(lambda: system.files.requests)
        assert client.say("one") == "one"
        assert not any(upload.done() for upload in uploads)


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (ModelError("the encoder failed"), "the encoder failed"),
        (KeyError("a"), "the server failed"),
    ],
)
def test_a_failing_system_fails_the_turn_and_ends_the_session(failure, message):
    system = Tones()
    system.failure = failure
    with running(system) as url, session(url) as client:
        client.append(speech(0.1))
        (failed,) = client.until("conversation.item.input_audio_transcription.failed")
        error, code = ending(client)
    assert (error.type, code) == ("server_error", 1011)
    assert error.message == failed.error.message
    assert error.message.startswith(message)
