import json
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from earmark.errors import Cancelled, InputError, cancelled_by
from earmark.files import parse_json
from earmark.server.page import worker
from earmark.server.refusals import RefusalError
from tests.server.fakes import until


@pytest.fixture(scope="module")
def call():
    return worker.Worker().call


def wait_for_a_program(note):
    with subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"]) as program:
        Path(note).write_text(str(program.pid))


def test_a_users_error_comes_back_whole(call):
    assert call(parse_json, "[1]", "a.json") == [1]
    with pytest.raises(InputError, match=r"a\.json: the file is empty"):
        call(parse_json, "", "a.json")


def test_a_bug_is_logged_without_its_message(call, caplog):
    with pytest.raises(RefusalError) as caught:
        call(float, "Private")
    assert caught.value.status == 500
    assert ("ValueError" in caplog.text, "Private" in caplog.text) == (True, False)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_memory_is_limited(call):
    with pytest.raises(RefusalError, match="2,000 MB of memory"):
        call(bytes, 3 * 10**9)


def test_time_is_limited(call, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(worker, "MAX_SECONDS", 0.1)
        with pytest.raises(RefusalError, match=r"over 0\.1 s"):
            call(time.sleep, 100)
    assert call(json.loads, "2") == 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups")
def test_cancelled_work_ends_with_the_programs_that_it_started(call, tmp_path):
    note, has_left = tmp_path / "pid", threading.Event()

    def leave():
        until(lambda: note.exists() and note.read_text())
        has_left.set()

    def has_ended():
        try:
            return psutil.Process(int(note.read_text())).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    threading.Thread(target=leave).start()
    with pytest.raises(Cancelled), cancelled_by(has_left):
        call(wait_for_a_program, note)
    until(has_ended)
