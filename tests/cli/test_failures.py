"""A command's status and last line tell the truth when something outside goes wrong."""

import errno
import os
import subprocess
import sys

import pytest

from earmark import Transcript
from earmark.cli import main, running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full and signals")
TEXT = "word" * 40_000
CONVERT = "convert call.json --format txt"


@pytest.fixture
def shell(tmp_path):
    Transcript(TEXT).save(tmp_path / "call.json")

    def run(line, unbuffered=""):
        done = subprocess.run(
            ["sh", "-c", f'earmark() {{ "$0" -m earmark "$@"; }}; {line}', sys.executable],
            cwd=tmp_path,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stdout, done.stderr

    return run


@pytest.mark.parametrize(
    ("line", "unbuffered", "cause"),
    [
        (f"ulimit -f 8; earmark {CONVERT} > out", "1", "File too large"),
        (f"earmark {CONVERT} > /dev/full", "", "No space left on device"),
        ("earmark --help > /dev/full", "", "No space left on device"),
        (f"earmark {CONVERT} >&-", "", "Bad file descriptor"),
    ],
)
def test_output_that_cannot_be_written_is_a_failure(shell, line, unbuffered, cause):
    assert shell(line, unbuffered) == (1, "", f"earmark: standard output: cannot write: {cause}\n")


def test_a_reader_that_stops_early_gets_no_complaint(shell):
    assert shell(f"earmark {CONVERT} | head -c 4") == (0, "word", "")


def test_a_note_that_cannot_be_written_does_not_cost_the_result(shell):
    line = f"earmark {CONVERT} --line-width 30 2> /dev/full"
    assert shell(line) == (0, f"{TEXT}\n", "")


def test_a_pipe_that_does_not_block_gets_everything(shell, tmp_path):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    command = [sys.executable, "-m", "earmark", *CONVERT.split()]
    with subprocess.Popen(command, cwd=tmp_path, stdout=writer) as process, open(reader) as pipe:  # noqa: PTH123
        os.close(writer)
        assert pipe.read() == f"{TEXT}\n"
    assert process.returncode == 0


def fail_with(monkeypatch, error, is_memory_short=False):
    def app(**options):
        raise error

    monkeypatch.setattr(running, "app", app)
    monkeypatch.setattr(running, "is_memory_short", lambda: is_memory_short)


@pytest.mark.parametrize(
    ("error", "is_memory_short", "line"),
    [
        (MemoryError(), False, "out of memory"),
        (ImportError("failed to map"), True, "out of memory (ImportError: failed to map)"),
        (OSError(errno.ENOSPC, "No space", "a.txt"), False, "a.txt: No space"),
    ],
)
def test_the_systems_limits_get_one_line(monkeypatch, capsys, error, is_memory_short, line):
    fail_with(monkeypatch, error, is_memory_short)
    with pytest.raises(SystemExit, match="1"):
        main()
    assert capsys.readouterr().err == f"earmark: {line}\n"


def test_a_bug_keeps_its_traceback(monkeypatch, capsys):
    fail_with(monkeypatch, KeyError("bug"))
    with pytest.raises(SystemExit, match="1"):
        main()
    first, *_, last = capsys.readouterr().err.splitlines()
    assert (first, last) == ("Traceback (most recent call last):", "KeyError: 'bug'")


@pytest.mark.parametrize("module", ["earmark.errors", "earmark.vocabulary", "typer", "numpy"])
def test_ctrl_c_during_an_import_ends_the_command_quietly(module, tmp_path):
    """The import turns the interrupt into another error, as compiled modules do."""
    script = f"""
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)

class Finder:
    def find_spec(self, name, *rest):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError("initialization failed") from None

sys.meta_path.insert(0, Finder())
sys.argv[1:] = ["transcribe", "-"]
runpy.run_module("earmark", run_name="__main__")
"""
    reader, writer = os.pipe()  # Nothing is written, so only the interrupt can end the command.
    done = subprocess.run(
        [sys.executable, "-c", script], stdin=reader, capture_output=True, text=True, timeout=120
    )
    os.close(reader)
    os.close(writer)
    assert (done.returncode, done.stderr) == (130, "")
