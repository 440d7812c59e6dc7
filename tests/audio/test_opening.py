import os
import socket
import sys
import threading
from pathlib import Path

import pytest

from earmark.audio import Recording, opening
from earmark.batch.sources import find_sources
from earmark.errors import InputError
from tests.media import media, tone
from tests.recognition.live.sources import piped

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs FIFOs and /dev")
MP4 = media("mp4", "aac", tone(20))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A recording, and a FIFO, a socket and a device that are named as recordings."""
    monkeypatch.chdir(tmp_path)
    Path("real.m4a").write_bytes(MP4)
    os.mkfifo("fifo.wav")
    Path("device.wav").symlink_to("/dev/zero")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket.wav")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("fifo.wav", "nothing is writing"), ("socket.wav", "a socket"), ("device.wav", "a device")],
)
def test_what_would_never_end_is_refused(folder, monkeypatch, name, cause):
    monkeypatch.setattr(opening, "_WRITER_WAIT_SECONDS", 0.05)
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        Recording(name).read()
    (source,), (problem,) = find_sources([name, "real.m4a"])
    assert source.path.name == "real.m4a"
    assert cause in str(problem)


def test_in_a_folder_only_files_are_opened_and_the_rest_are_named(folder):
    (source,), problems = find_sources(["."])
    assert source.path.name == "real.m4a"
    names = [str(problem).partition(":")[0] for problem in problems]
    assert names == ["device.wav", "fifo.wav", "socket.wav"]


def test_a_fifo_whose_writer_comes_second_can_be_read_twice(folder):
    threading.Timer(0.1, Path("fifo.wav").write_bytes, [MP4]).start()
    recording = Recording("fifo.wav")
    assert len(recording.read()) == len(recording.read()) >= 320_000


def test_process_substitution_is_copied_as_standard_input_is():
    with piped(MP4) as file:
        (source,), problems = find_sources([f"/dev/fd/{file.fileno()}"])
    assert (source.read_bytes(), source.size(), problems) == (MP4, len(MP4), [])
