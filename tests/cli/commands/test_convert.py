import subprocess
import sys
import time
from pathlib import Path

import pytest

from earmark import Transcript
from earmark.transcript.formats import FORMATS
from tests.media import media, tone
from tests.transcript.talks import interview, talk

EVERY_FORMAT = [f"--format={each}" for each in FORMATS]


class Talkers:
    def transcribe(self, audio, vocabulary, *, sample_rate):
        return talk(
            ("Speaker 1", 0, "Um, we sold twenty two of the the new ones in the last year."),
            ("Speaker 1", 12, "That is, uh, all that I have to say about it."),
            ("Speaker 2", 18, "Thank you."),
        )


def files(folder):
    return {path.suffix: path.read_bytes() for path in Path(folder).glob("[!.]*")}


@pytest.mark.parametrize(
    ("saved", "asked"), [("verbatim", None), ("verbatim", "readable"), ("readable", None)]
)
def test_it_gives_the_bytes_that_transcribe_gives(in_process, saved, asked):
    Path("call.wav").write_bytes(media("wav", "pcm_s16le", tone(1)))
    transcribe = "transcribe", "call.wav", "--system=tests.cli.commands.test_convert:Talkers"
    Path("saved.json").write_text(in_process(*transcribe, "--format=json", f"--style={saved}")[1])
    shared = *EVERY_FORMAT, "--line-width=30", "--timestamps", "--title=Q4", "--date=May"
    in_process(*transcribe, *shared, "--out=direct", f"--style={asked or saved}")
    in_process("convert", "saved.json", *shared, "--out=again", *[f"--style={asked}"] * bool(asked))
    assert len(files("direct")) == len(FORMATS)
    assert files("again") == files("direct")
    assert files("again")[".txt"].count(b"Speaker 1:") == 1 + ("readable" in (saved, asked))


def test_speakers_are_named_and_the_last_format_is_printed(in_process):
    interview().save("call.json")
    status, out, notes = in_process(
        "convert", "call.json", "--format=srt", "--format=txt", "--name=Speaker 1=Ana"
    )
    assert (status, out) == (
        0,
        "Ana: Hello there. Sales grew?\n\nSpeaker 2: They did.\n\nAna: Good.\n",
    )
    assert "only the last --format, txt" in notes


def test_a_corrected_copy_reaches_every_format_and_is_never_replaced(in_process):
    interview().save("call.json")
    in_process("convert", "call.json", "--out=out")
    fixed = Path("out/call.txt").read_text().replace("Sales", "Prices").replace("Speaker 2", "Bo")
    Path("out/call.txt").write_text(fixed)
    done = in_process("convert", "call.json", "--text=out/call.txt", "--out=out", *EVERY_FORMAT)
    assert done[2].startswith("out/call.txt: changes 1 word, and the speaker of 2 words\n")
    assert "1.000\t2.000\tPrices grew?" in Path("out/call.tsv").read_text()
    assert "<v Bo>They did." in Path("out/call.vtt").read_text()
    in_process("convert", "call.json", "--out=out")
    assert Path("out/call.txt").read_text() == fixed


def test_on_another_day_the_work_is_still_done_and_keeps_its_date(in_process, monkeypatch):
    Path("call.wav").write_bytes(media("wav", "pcm_s16le", tone(1)))
    line = "transcribe", "call.wav", "--system=tests.cli.commands.test_convert:Talkers", "--out=out"
    in_process(*line, "--format=docx", "--format=json")
    first = files("out")
    assert Transcript.read("out/call.json").transcribed
    later = time.time() + 40 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert "already done" in in_process(*line, "--format=docx", "--format=json")[2]
    in_process(*line, "--format=docx", "--format=json", "--timestamps")
    assert files("out")[".docx"] != first[".docx"]
    in_process(*line, "--format=docx")
    assert files("out") == first


def test_a_width_that_changes_nothing_is_noted(in_process):
    Path("call.json").write_text('{"text": "Hello."}')
    status, out, notes = in_process("convert", "call.json", "--line-width=20")
    assert (status, out) == (0, "Hello.\n")
    assert "--line-width changes only srt and vtt" in notes


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("call.json --format txt --format json --out .", 2, "is the transcript being read"),
        ("call.json --format json --out link", 2, "is the transcript being read"),
        ("call.json --name Ana", 2, "--name takes LABEL=NAME"),
        ("call.json --name A=B --name A=C", 2, "given twice"),
        ("call.json --name Ana=Bo", 2, "has Speaker 1, Speaker 2"),
        ("call.json --style verbatim", 2, "was saved as readable"),
        ("call.json --style neat", 2, "verbatim, readable, dictation"),
        ("call.json --format srt --line-width 0", 2, "line width"),
        ("plain.json --format txt --format srt --out .", 2, "gives no times"),
        ("notes.txt", 1, "notes.txt: not a transcript"),
        ("gone.json", 1, "gone.json: No such file"),
    ],
)
def test_a_mistake_is_one_line_and_changes_no_file(in_process, line, status, message):
    interview(style="readable").save("call.json")
    Path("plain.json").write_text('{"text": "Hello."}')
    Path("notes.txt").write_text("Hello.")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    Path("link").symlink_to(".")
    found, out, notes = in_process("convert", *line.split())
    assert (found, out, notes.count("\n")) == (status, "", 1)
    assert message in notes
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_it_imports_no_model_runtime(tmp_path):
    interview().save(tmp_path / "call.json")
    command = ["convert", tmp_path / "call.json", "--style=readable", "--out", tmp_path / "out"]
    python = [sys.executable, "-X", "importtime", "-m", "earmark"]
    done = subprocess.run([*python, *command, *EVERY_FORMAT], capture_output=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "docx" in imported
    assert imported.isdisjoint({"onnxruntime", "onnx", "ctranslate2", "torch", "earmark.models"})


def test_dictation_in_another_language_gets_a_warning(in_process):
    talk((None, 0, "Wir haben heute keine Zeit Komma leider nicht.")).save("note.json")
    _, _, notes = in_process("convert", "note.json", "--style=dictation")
    assert "note.json: warning: this does not seem to be English" in notes
