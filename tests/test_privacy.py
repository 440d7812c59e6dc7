"""No library that Earmark uses keeps an identifier or reports on its use."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[1] / "examples/sample.opus"
WHISPER = ["whisper", "--model", "openai/whisper-tiny"]


@pytest.fixture
def home(tmp_path):
    (folder := tmp_path / "home").mkdir()
    return folder


@pytest.fixture
def environment(home):
    """A new user's. This process's own already holds the switches that are being tested."""
    return {"HOME": str(home), "PATH": os.environ["PATH"]}


@pytest.fixture
def hub():
    """A hub that has no models, and notes each path that it is asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.paths.append(self.path)
            self.send_error(404)

        do_HEAD = do_POST = do_GET  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def downloaded(run_earmark):
    """Fetches a system's models into the usual cache, and gives the variable that names it."""

    def download(*system):
        folder = run_earmark("download", *system, check=True).stdout.splitlines()[0]
        return {"EARMARK_HOME": str(Path(folder).parents[1])}

    return download


@pytest.mark.model
@pytest.mark.parametrize(
    ("system", "options"),
    [(["parakeet"], []), (WHISPER, []), (["parakeet"], ["--ray", "local"])],
    ids=["parakeet", "whisper", "ray"],
)
def test_the_command_leaves_nothing_at_home_and_asks_the_hub_nothing(
    run_earmark, downloaded, environment, home, hub, system, options
):
    environment |= downloaded(*system) | {"HF_ENDPOINT": hub.url}
    result = run_earmark(
        "transcribe", SAMPLE, "--system", *system, *options, env=environment, timeout=600
    )
    assert "Good morning" in result.stdout, result.stderr
    assert list(home.rglob("*")) == []
    assert hub.paths == []


@pytest.mark.model
def test_the_library_leaves_nothing_at_home(downloaded, environment, home):
    script = "import earmark, sys; print(earmark.load().transcribe(sys.argv[1]).text)"
    printed = subprocess.check_output(
        [sys.executable, "-c", script, SAMPLE], env=environment | downloaded(), text=True
    )
    assert "Good morning" in printed
    assert list(home.rglob("*")) == []


def test_a_download_asks_the_hub_about_nothing_but_the_model(run_earmark, environment, hub):
    """With its telemetry on, the hub's client also fetches a list of coding agents to look for."""
    result = run_earmark(
        "download", "--model", "acme/model", env=environment | {"HF_ENDPOINT": hub.url}
    )
    assert "cannot be downloaded" in result.stderr
    assert hub.paths
    assert [path for path in hub.paths if "acme/model" not in path] == []
