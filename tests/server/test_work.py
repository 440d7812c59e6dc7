"""A request whose client has gone gives up its place, and its work stops."""

import threading
from contextlib import ExitStack, contextmanager
from socket import create_connection
from urllib.parse import urlsplit

import httpx
import pytest

from earmark.errors import pause
from earmark.server import fields, work
from earmark.server.app import create_app
from earmark.server.lists.store import ListStore
from earmark.server.page import routes
from earmark.server.page.worker import Worker
from earmark.server.work import WorkQueue
from earmark.vocabulary import Vocabulary
from tests.server.fakes import Scripted, recording, until
from tests.server.serving import serving

API = "/v1/audio/transcriptions"


@contextmanager
def sent(url, path, **data):
    """A whole request, whose client leaves as the block ends."""
    request = httpx.Request("POST", url + path, files={"file": recording(1)}, data=data)
    body = request.read()
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    with create_connection(("127.0.0.1", urlsplit(url).port)) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\n{head}\r\n".encode() + body)
        yield


@pytest.mark.parametrize(
    ("path", "data", "owner", "step"),
    [
        (API, {}, Scripted, "recognize_mono"),
        (API, {"stream": "true"}, Scripted, "recognize_mono"),
        (API, {}, fields, "read_known_speakers"),
        ("/page/jobs/1", {}, Scripted, "recognize_mono"),
        ("/page/jobs/1", {}, ListStore, "vocabulary"),
        ("/page/playable", {}, routes, "encode_blocks"),
        *((f"/page/{name}", {}, Worker, "call") for name in ("terms", "lines", "learn")),
        *((f"/page/{name}", {}, Worker, "call") for name in ("open", "export")),
    ],
)
def test_on_every_route(monkeypatch, path, data, owner, step):
    began, ended, is_over = [], [], threading.Event()

    def endless(*arguments):
        began.append(True)
        try:
            while not is_over.is_set():
                pause(0.01)
        finally:
            ended.append(True)

    monkeypatch.setattr(owner, step, endless)
    monkeypatch.setattr(work, "_PREPARING_THREADS", 1)
    queue = WorkQueue(Scripted(), 32, 10**7)
    with serving(create_app(queue, Vocabulary())) as url, ExitStack() as stack:
        stack.callback(is_over.set)
        with sent(url, path, **data):
            until(lambda: began)
            with sent(url, path, **data):
                until(lambda: queue.taken == 2)
            until(lambda: queue.taken == 1)
            assert not ended
        until(lambda: queue.taken == 0)
        assert (len(began), len(ended)) == (1, 1)
