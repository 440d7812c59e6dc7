"""Nothing that a client sends or is told reaches the console of `earmark serve`."""

import json
import logging
import re
import socket
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from earmark import Transcript
from earmark.errors import ModelError
from tests.server.fakes import recording

ROUTE = "/v1/audio/transcriptions"


class Indiscreet:
    """Quotes its first term in each way that a library may, and has a log handler of its own."""

    def __init__(self):
        logging.basicConfig(level=logging.DEBUG)

    def transcribe(self, audio, vocabulary, *, sample_rate):
        term = vocabulary[0]
        logging.getLogger("earmark.audio").warning("%s: damaged", term)
        logging.getLogger("vendor").debug(f"sending {term}")
        warnings.warn(term, stacklevel=1)
        thread = threading.Thread(target=int, args=[term])
        thread.start()
        thread.join()
        if term.endswith("refused"):
            raise ModelError(f"the vendor refuses {term}") from ValueError(term)
        if term.endswith("bug"):
            return Transcript(term, skipped_terms=Unreadable(term))
        return Transcript(term, warnings=[f"{term}: damaged"])


class Unreadable:
    def __init__(self, term):
        self._term = term

    def __iter__(self):
        raise KeyError(self._term)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
@pytest.mark.parametrize("format", ["text", "json"])
def test_the_console_says_where_a_request_failed_and_quotes_nothing(format):
    command = [sys.executable, "-m", "earmark", "serve", "--port", "0", "--drain", "0"]
    with subprocess.Popen(
        [
            *command,
            "--system",
            f"{__name__}:Indiscreet",
            "--log-level",
            "debug",
            "--log-format",
            format,
        ],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        try:
            ready = next(line for line in server.stdout if "Serving" in line)
            answers = use(int(re.search(r"127\.0\.0\.1:(\d+)", ready)[1]))
            server.terminate()
            console = server.stdout.read()
        finally:
            server.kill()
    assert any(each.endswith(": Private: damaged") for each in answers["Private"]["warnings"])
    assert "refuses Private refused" in answers["Private refused"]["error"]["message"]
    assert answers["Private bug"]["error"]["type"] == "server_error"
    assert "Private" not in console
    for told in ("ModelError", "ValueError", "KeyError", "test_log.py", "raise KeyError"):
        assert told in console
    if format == "json":
        lines = [json.loads(line) for line in [ready, *console.splitlines()] if line[0] == "{"]
        about_bug = [line for line in lines if line.get("id") == "bug"]
        assert [line["status"] for line in about_bug if "status" in line] == [500]
        assert any("KeyError" in line.get("traceback", "") for line in about_bug)
        assert lines[0]["message"].startswith("Serving")
    else:
        assert f"ERROR request id=bug method=POST route={ROUTE} status=500 " in console


def use(port):
    """Everything that is sent has `Private` in it. Gives the answer for each keyword."""
    cut = ("Private.wav", recording()[1][:50_000])
    listed = "Private One, Private Two, Private Three\nPrivate | \x1b\nAcme\nSify\n"
    key = {"Authorization": "Bearer Private"}
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=key, timeout=60) as client:
        answers = {
            term: client.post(
                ROUTE,
                files={"file": cut},
                data={"keywords[]": term},
                headers={"x-request-id": term[8:]},
            ).json()
            for term in ("Private", "Private refused", "Private bug")
        }
        client.post(ROUTE, files={"file": cut}, data={"prompt": "Private bug", "stream": "true"})
        client.get("/v1/vocabularies/Private?Private=Private")
        client.post("/page/jobs/Private", files={"file": cut}, data={"terms": listed})
        client.post("/page/lines", files={"terms": (None, listed)})
        client.post("/page/terms", files={"file": ("Private.txt", listed)})
        kind = {"Content-Type": "multipart/form-data; boundary=Private"}
        client.post(ROUTE, content="--Private\r\nPrivate Private\r\n", headers=kind)
    with connect(f"ws://127.0.0.1:{port}/v1/realtime?model=Private") as session:
        assert json.loads(session.recv(60))["type"] == "error"
    with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
        connection.sendall(b"Private Private\r\n\r\n")
        connection.recv(100)
    return answers
