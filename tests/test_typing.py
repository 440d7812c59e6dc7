"""A type checker accepts the calls that the docs show."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
# The calls that the docs describe in sentences and tables. Each `type: ignore` must be needed.
PROGRAM = """
from pathlib import Path
from typing import assert_type

import numpy as np

import earmark

recognizer = earmark.load("parakeet", device="cuda", threads=2, settings={})
assert_type(recognizer, earmark.Recognizer)
assert_type(recognizer.note, str | None)
assert_type(earmark.__version__, str)
terms = earmark.Vocabulary.read("terms.txt")
transcript = recognizer.transcribe(
    np.zeros(16000, np.float32),
    ["Kessaryn", earmark.Term("Nguyen")],
    sample_rate=16000,
    strength=2,
    language="en",
    speakers="auto",
    voices={"Ana": "ana.wav"},
    channels="mix",
    style="readable",
    progress=lambda done, total: print(done, total),
)
assert_type(transcript, earmark.Transcript)
recognizer.transcribe(Path("call.mp3").open("rb"), terms, speakers=2)
recognizer.correct(Path("call.mp3"), "a draft", vocabulary=terms, channels="separate")
recognizer.with_settings({}).decode(recognizer.encode("call.mp3"), terms)
with recognizer.stream(terms, sample_rate=48000, style="readable", pause_seconds=1) as stream:
    stream.set_vocabulary(["Zyntara"])
    print(stream.feed(np.zeros(4800)).words, stream.flush().pending, stream.seconds)
    assert_type(stream.finish(), earmark.Transcript)
recognizer.transcribe("call.mp3", speakers="many")  # type: ignore[arg-type]
recognizer.listen()  # type: ignore[attr-defined]
"""


def test_strict_mypy_accepts_the_documented_calls(tmp_path):
    (program := tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--strict", program]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert checked.returncode == 0, checked.stdout


def test_that_program_makes_every_call_that_the_docs_show():
    text = " ".join(
        page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    )
    shown = set(re.findall(r"(?:(?<![\w/])recognizer|earmark\.load\(\))\.(\w+)", text))
    assert {"transcribe", "stream", "correct"} <= shown <= set(re.findall(r"\.(\w+)", PROGRAM))
