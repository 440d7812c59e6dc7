"""`--out` never replaces what a person changed."""

import json
import os
import shutil
from pathlib import Path

import pytest

from earmark.batch import receipts
from earmark.transcript.formats import FORMATS
from tests.media import media, tone
from tests.transcript.talks import talk


class Echo:
    def transcribe(self, audio, vocabulary, *, sample_rate):
        name = "".join(vocabulary) or "Kessarin"
        return talk(("Speaker 1", len(name), f"Welcome to the {name} earnings call."))


@pytest.fixture
def transcribe(in_process):
    Path("call.wav").write_bytes(media("wav", "pcm_s16le", tone(1)))

    def run(*more):
        status, _, notes = in_process(
            "transcribe", "call.wav", f"--system={__name__}:Echo", "--out=out", *more
        )
        assert status == 0
        return notes

    return run


def names():
    """The name in each text file."""
    return {path.name: path.read_text().split()[-3] for path in Path("out").glob("*.txt")}


def edit(name, old, new):
    path = Path("out", name)
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("format", FORMATS)
def test_the_new_transcript_goes_beside_an_edited_one(transcribe, format):
    transcribe(f"--format={format}")
    path = Path(f"out/call.{format}")
    path.write_bytes(edited := path.read_bytes() + b"\n")
    notes = transcribe(f"--format={format}", "--term=Exane")
    assert path.read_bytes() == edited
    assert f"wrote out/call.new.{format}" in notes
    assert (f"earmark learn out/call.new.{format} {path}" in notes) == (format != "rttm")


def test_later_runs_replace_only_what_nobody_edited(transcribe):
    transcribe()
    edit("call.txt", "Kessarin", "Mine")
    transcribe("--term=One")
    assert "already done, in out/call.new.txt" in transcribe("--term=One")
    transcribe("--term=Two")
    assert names() == {"call.txt": "Mine", "call.new.txt": "Two"}
    edit("call.new.txt", "Two", "Yours")
    assert "learn out/call.new2.txt out/call.new.txt" in transcribe("--term=Three")
    assert names() == {"call.txt": "Mine", "call.new.txt": "Yours", "call.new2.txt": "Three"}


def test_the_note_gives_a_command_that_works(transcribe, in_process):
    transcribe()
    edit("call.txt", "Kessarin", "Kessaryn")
    os.utime("call.wav", (0, 0))
    command = transcribe().splitlines()[0].partition(": earmark ")[2]
    assert in_process(*command.split())[1] == "Kessaryn | Kessarin\n"


def test_a_version_that_is_moved_over_the_edited_one_takes_its_place(transcribe):
    transcribe()
    edit("call.txt", "Kessarin", "Mine")
    transcribe("--term=One")
    Path("out/call.new.txt").replace("out/call.txt")
    transcribe("--term=Two")
    assert names() == {"call.txt": "Two"}


def test_another_recording_keeps_the_name_beside(transcribe):
    shutil.copy("call.wav", "call.new.wav")
    transcribe("call.new.wav")
    edit("call.txt", "Kessarin", "Mine")
    transcribe("--term=One")
    assert names() == {"call.txt": "Mine", "call.new.txt": "Kessarin", "call.new2.txt": "One"}


def test_without_a_digest_only_the_same_text_shows_that_nothing_was_edited(transcribe):
    def as_the_release_left_it():
        for path in Path("out/.earmark").glob("?" * 32):
            stored = json.loads(path.read_text())
            path.write_text(json.dumps({"format": 1, "source": stored["source"], "job": "old"}))

    transcribe()
    as_the_release_left_it()
    assert "learn" not in transcribe()
    transcribe("--term=One")
    assert names() == {"call.txt": "One"}
    as_the_release_left_it()
    assert "out/call.txt may have been edited" in transcribe("--term=Two")
    assert names() == {"call.txt": "One", "call.new.txt": "Two"}


def test_convert_keeps_edits_too(transcribe, in_process):
    def convert(name):
        return in_process("convert", "out/call.json", "--out=out", f"--name=Speaker 1={name}")[2]

    def speakers():
        return {path.name: path.read_text().split(":")[0] for path in Path("out").glob("*.txt")}

    transcribe("--format=json", "--format=txt")
    convert("Ana")
    convert("Bo")
    assert speakers() == {"call.txt": "Bo"}
    edit("call.txt", "Bo", "Mine")
    assert "earmark learn out/call.new.txt out/call.txt" in convert("Cy")
    convert("Di")
    transcribe("--term=One")
    assert speakers() == {"call.txt": "Mine", "call.new.txt": "Di", "call.new2.txt": "Speaker 1"}


@pytest.mark.parametrize("origin", ["has receipts", "was copied"])
def test_convert_leaves_the_transcript_of_another_recording(transcribe, in_process, origin):
    transcribe()
    Path("other").mkdir()
    shutil.copy("call.wav", "other")
    system = f"--system={__name__}:Echo"
    in_process("transcribe", "other/call.wav", system, "--term=Two", "--format=json", "--out=other")
    if origin == "was copied":
        shutil.rmtree("other/.earmark")
    for _ in range(2):
        notes = in_process(
            "convert", "other/call.json", "--out=out", "--format=srt", "--format=txt"
        )[2]
        assert "wrote out/call.json.srt, out/call.json.txt" in notes
    assert names() == {"call.txt": "Kessarin", "call.json.txt": "Two"}
    assert "already done, in out/call.txt" in transcribe()


def test_convert_knows_a_recording_by_the_receipts_of_another_folder(transcribe, in_process):
    transcribe()
    transcribe("--out=saved", "--format=json", "--term=Two")
    in_process("convert", "saved/call.json", "--out=out")
    assert names() == {"call.txt": "Two"}


def test_what_convert_wrote_is_replaced_only_from_the_same_transcript(in_process):
    def convert(path, name, seconds):
        talk((None, 0, f"The {name} earnings call."), duration=seconds).save(path)
        assert in_process("convert", path, "--out=out")[0] == 0

    convert("a/call.json", "One", 5)
    convert("b/call.json", "Two", 5)
    convert("a/call.json", "Edited", 5)
    convert("a/call.json", "Three", 9)
    assert names() == {"call.txt": "Edited", "call.json.txt": "Two", "a-call.txt": "Three"}


def test_convert_keeps_a_file_that_earmark_did_not_write(in_process):
    Path("call.json").write_text('{"text": "Hello."}')
    Path("call.txt").write_text("Typed by hand.")
    assert "wrote call.new.txt" in in_process("convert", "call.json", "--out=.")[2]
    assert Path("call.txt").read_text() == "Typed by hand."


def test_a_run_with_nothing_to_do_reads_each_receipt_once(transcribe, monkeypatch):
    transcribe("--format=txt", "--format=srt")
    read, seen = receipts.Receipts._read, []
    monkeypatch.setattr(
        receipts.Receipts, "_read", lambda *given: seen.append(given[1]) or read(*given)
    )
    transcribe("--format=txt", "--format=srt")
    assert Path("out/call.srt") in seen
    assert len(seen) == len(set(seen))
