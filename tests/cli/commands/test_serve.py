import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from tests.server.fakes import recording, until

ROOT = Path(__file__).parents[3]


def held(folder):
    return ["serve", "--system", "tests.server.fakes:Held", "--set", f"folder={folder}"]


@pytest.fixture
def stopping(tmp_path):
    """A server that was told to stop in the middle of a request, and that request's answer."""
    if sys.platform == "win32":
        pytest.skip("Windows has no SIGTERM to catch")
    (tmp_path / "terms.txt").write_text("Exane\n")
    options = [*held(tmp_path), "--port", "0", "--drain", "0", "--vocab", tmp_path / "terms.txt"]
    with subprocess.Popen(
        [sys.executable, "-m", "earmark", *options],
        cwd=ROOT,
        env=os.environ | {"EARMARK_API_KEY": "sesame"},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            assert "read 1 term" in server.stderr.readline()
            url = re.search(r"http://127\.0\.0\.1:\d+/v1", server.stderr.readline())[0]
            assert httpx.get(f"{url}/models").status_code == 401
            answer = ThreadPoolExecutor().submit(
                httpx.post,
                f"{url}/audio/transcriptions",
                files={"file": recording()},
                data={"keywords[]": "Sify"},
                headers={"Authorization": "Bearer sesame"},
                timeout=60,
            )
            until((tmp_path / "began").exists)
            server.terminate()
            assert "status=401" in server.stderr.readline()
            assert "Finishing 1 request." in server.stderr.readline()
            yield server, answer
        finally:
            server.kill()


def test_stopping_finishes_what_is_in_flight(stopping, tmp_path):
    server, answer = stopping
    (tmp_path / "go").touch()
    assert answer.result().json()["text"] == "Sify Exane"
    assert server.wait(30) == 0
    (line,) = server.stderr.readlines()
    assert "route=/v1/audio/transcriptions status=200 audio_seconds=5.0" in line


def test_ctrl_c_then_stops_without_waiting(stopping):
    server, _ = stopping
    server.send_signal(signal.SIGINT)
    assert (server.wait(30), server.stderr.read()) == (130, "")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_after_sigterm_it_is_not_ready_but_still_serves(tmp_path):
    (tmp_path / "go").touch()
    command = [sys.executable, "-m", "earmark", *held(tmp_path), "--port", "0", "--drain", "600"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            with httpx.Client(base_url=url, timeout=60) as client:
                assert client.get("/ready").status_code == 200
                server.terminate()
                assert "Draining" in server.stderr.readline()
                kept = client.get("/ready")
                new = client.post("/v1/audio/transcriptions", files={"file": recording()})
        finally:
            server.kill()
    assert (kept.status_code, kept.json()["error"]["code"]) == (503, "draining")
    assert new.status_code == 200
    assert kept.headers["Connection"] == new.headers["Connection"] == "close"


def test_it_lets_no_other_machine_in_without_a_key(run_earmark):
    # The system does not exist, so nothing is opened even if the check is lost.
    options = ["--host", "0.0.0.0", "--system", "none"]
    result = run_earmark("serve", *options, env=os.environ | {"EARMARK_API_KEY": " "})
    assert result.returncode == 2
    assert "set EARMARK_API_KEY" in result.stderr


def test_a_port_in_use_is_one_line(run_earmark, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_earmark(*held(tmp_path), "--port", port, cwd=ROOT, timeout=120)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert line.startswith(f"earmark: cannot listen on 127.0.0.1, port {port}: ")


def test_an_allowed_origin_reaches_the_routes_and_the_sessions(tmp_path):
    flags = ["--port", "0", "--allow-origin", "https://Example.org/"]
    command = [sys.executable, "-m", "earmark", *held(tmp_path), *flags]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"127\.0\.0\.1:\d+/v1", server.stderr.readline())[0]
            answer = httpx.get(
                f"http://{address}/models", headers={"Origin": "https://example.org"}
            )
            with connect(f"ws://{address}/realtime", origin="https://example.org") as session:
                refusal = session.recv(60)
        finally:
            server.kill()
    assert answer.headers["Access-Control-Allow-Origin"] == "https://example.org"
    assert "cannot transcribe live" in refusal
