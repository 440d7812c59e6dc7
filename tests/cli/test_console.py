"""No command lets a file, a file's name or a vendor send codes to the terminal."""

import json
import os
import re
import subprocess
import sys
import threading
import warnings
from contextlib import suppress
from logging import getLogger
from pathlib import Path

import pytest

from earmark import Transcript
from earmark.cli.application import app
from earmark.cli.console import one_line, visible
from earmark.errors import ModelError
from earmark.transcript import Word
from tests.media import media, tone

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

# It sets the window's title, clears the screen by a C1 code, hides text and reverses the rest.
CODES = "Ana\x1b]0;title\x07\x9b2J\x1b[8m\x08\u202e\u2066Ben"
MARKUP = "[/bold] [link=x]:smile:"
# What the progress bar and the live text draw with. `CODES` has none of it.
DRAWING = re.compile(r"\x1b\[(\?25[hl]|2K|J|\d+[AC]|(?!8m)[\d;]*m)|\r|\n")
ROOT = Path(__file__).parents[2]
# The model is replaced for the commands that take no system of a user's own.
WITH_FAKE = """
import earmark.systems, tests.cli.test_console as here
real = earmark.systems.load
earmark.systems.load = lambda **a: here.Local() if a["system"] == "parakeet" else real(**a)
earmark.cli.main()
"""


class Vendor:
    """Answers with codes, or fails with them."""

    def __init__(self, fails=False):
        self._fails = fails

    def transcribe(self, audio, vocabulary, *, sample_rate):
        if self._fails:
            raise ModelError(f"{CODES}\r")
        return Transcript(f"{CODES} {MARKUP}")


class Local:
    seconds, skipped_terms = 1, ()

    def repairs(self, recording, draft, options):
        if options.strength == 2:
            complain_and_fail()
        return [], Transcript(draft, corrections=[])

    def stream(self, *terms, **options):
        from tests.cli.commands import test_listen

        test_listen.SAID[:] = [CODES] * 3
        return test_listen.Script()


def complain_and_fail():
    def fail():
        raise RuntimeError(CODES)

    warnings.warn(CODES, stacklevel=1)
    getLogger("another.library").warning(CODES)
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()
    fail()


VENDOR = f"--system {__name__}:Vendor"


@pytest.fixture
def run(tmp_path):
    """What a command writes to a terminal. `@` in its line stands for `CODES`."""
    (tmp_path / f"{CODES}.wav").write_bytes(media("wav", "pcm_s16le", tone(3)))
    (tmp_path / "draft.txt").write_bytes(f"We met {CODES} today.\rNo.\r\n".encode("utf-16"))
    (tmp_path / "terms.txt").write_text("Kessaryn\nAna\x1b[8mBen\nAna\x9b2J\n", "utf-8")
    words = [Word(CODES, 0, 1, speaker=CODES), Word("Yes.", 1, 2, speaker="Ben")]
    Transcript(f"{CODES} Yes.", words).save(tmp_path / "call.json")
    row = {"id": CODES, "text": "hi Dan", "dictionary": ["Dan"], "keywords": ["Dan"]}
    result = row | {"hypothesis": "hi Don", "system": CODES}
    (tmp_path / "rows.jsonl").write_text(json.dumps(result))
    (tmp_path / "clips.jsonl").write_text(json.dumps(row | {"audio": f"{CODES}.wav"}))

    def run(line, redirected=False):
        ours, theirs = os.openpty()
        arguments = [each.replace("@", CODES) for each in line.split()]
        paths = os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])
        with (
            (tmp_path / f"{CODES}.wav").open("rb") as audio,
            subprocess.Popen(
                [sys.executable, "-c", f"import earmark.cli{WITH_FAKE}", *arguments],
                cwd=tmp_path,
                env=os.environ | {"PYTHONPATH": paths, "TERM": "xterm", "PYTHONUTF8": "1"},
                stdin=audio,
                stdout=subprocess.PIPE if redirected else theirs,
                stderr=theirs,
            ) as process,
        ):
            os.close(theirs)
            shown = b""
            with suppress(OSError):  # How Linux says that the other end is closed.
                while data := os.read(ours, 4096):
                    shown += data
            os.close(ours)
            return process.stdout.read() if redirected else shown.decode()

    return run


LINES = [
    f"transcribe @.wav {VENDOR}",
    f"transcribe @.wav {VENDOR} --set fails=true",
    "correct @.wav draft.txt --term Ana --strength 2",
    "transcribe --@",
    "download @",
    "listen -",
    "convert call.json --format srt",
    "correct @.wav draft.txt --term Ana",
    "correct a b @",
    "learn @.txt draft.txt",
    "terms --list terms.txt @.txt",
    "score @.jsonl",
    f"bench clips.jsonl --out results {VENDOR} --set fails=true",
    "report rows.jsonl",
    "tune @.jsonl --out tuned.toml",
    "build @ --out set",
    "review @",
    "serve --vocab @.txt",
]


def test_every_command_is_tried():
    assert {line.split()[0] for line in LINES} == {
        command.callback.__name__ for command in app.registered_commands
    }


@pytest.mark.parametrize("line", LINES)
def test_codes_are_shown_as_escapes(run, line):
    shown = DRAWING.sub("", run(line))
    assert "Ana\\x1b" in shown
    assert shown.isprintable()


def test_text_above_the_progress_bar_is_no_markup(run):
    assert MARKUP in run(f"transcribe @.wav @.wav {VENDOR}")


def test_redirected_output_keeps_its_bytes(run, tmp_path):
    draft = (tmp_path / "draft.txt").read_bytes()
    assert run("correct @.wav draft.txt --term Ana", redirected=True) == draft
    assert CODES.encode() in run("convert call.json", redirected=True)
    assert CODES.encode() in run("listen -", redirected=True)


def test_a_result_keeps_its_layout_and_its_script():
    text = "a\tb\r\nمی\u200cخواهم\u200f 👩\u200d💻\n"
    assert visible(text) == text
    assert visible("paid\runpaid") == "paid\\runpaid"
    assert one_line("a\tb\r\n") == "a\\tb\\r\\n"
