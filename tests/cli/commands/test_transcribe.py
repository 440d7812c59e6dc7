import json
import shutil
import sys
import types
from pathlib import Path

import pytest

from earmark import Transcript
from earmark.systems.recognizer import Recognizer
from earmark.transcript import Correction, Word
from tests.media import media, tone
from tests.release.using import STORED

EXAMPLES = Path(__file__).parents[3] / "examples"


class Clock:
    """Says how long the recording is, and then the terms."""

    calls = 0

    def transcribe(self, audio, vocabulary, sample_rate, **options):
        Clock.calls += 1
        texts = [f"{len(audio) // sample_rate}s", *vocabulary]
        corrections = [Correction(term, "misheard", 0, 1) for term in vocabulary]
        words = [
            Word(text, 0, 1, None, "Speaker 1" if options.get("speakers") else None)
            for text in texts
        ]
        return Transcript(" ".join(texts), words, corrections=corrections)


@pytest.fixture
def earmark(in_process, monkeypatch):
    """Runs `earmark transcribe` in this process, in a folder that holds one.wav and two.wav."""
    monkeypatch.setitem(sys.modules, "clock", types.SimpleNamespace(load=Clock))
    record("one.wav", 1)
    record("two.wav", 2)

    def run(line):
        Clock.calls = 0
        return in_process("transcribe", "--system", "clock:load", *line.split())

    return run


def record(name, seconds):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(media("wav", "pcm_s16le", tone(seconds)))


def saved():
    return {path.as_posix(): path.read_text() for path in Path("out").rglob("*.txt")}


def test_the_transcript_is_alone_on_standard_output(earmark):
    Path("terms.csv").write_text("term\nSify\n???\n")
    status, out, notes = earmark("one.wav --vocab terms.csv --term Exane")
    assert (status, out) == (0, "1s Exane Sify\n")
    assert 'skipped "???": has no letter' in notes
    assert "made 2 corrections\n  misheard -> Exane\n" in notes


def test_terms_are_taken_from_a_document_and_named(earmark):
    Path("last.srt").write_text("1\n00:00:00,000 --> 00:00:02,000\nWe have bought Zyntara.\n")
    _, out, notes = earmark("one.wav --vocab last.srt")
    assert out == "1s Zyntara\n"
    assert "last.srt: took 1 term: Zyntara" in notes


def test_bad_files_get_a_line_each_and_the_rest_is_done(earmark):
    Path("screen.mp4").write_bytes(media("mp4", None, video=1))
    Path("empty.wav").touch()
    Path("folder").mkdir()
    status, out, notes = earmark("gone.wav folder screen.mp4 one.wav empty.wav two.wav")
    assert (status, out) == (1, "==> one.wav <==\n1s\n\n==> two.wav <==\n2s\n\n")
    assert notes.splitlines() == [
        "earmark: gone.wav: No such file or directory",
        "earmark: folder: no recordings in this folder",
        "earmark: screen.mp4: has no audio track",
        "earmark: empty.wav: the file is empty",
    ]


def test_several_transcripts_in_json_are_a_line_each(earmark):
    rows = map(json.loads, earmark("one.wav two.wav --format json")[1].splitlines())
    assert [(row["file"], row["duration"]) for row in rows] == [("one.wav", 1), ("two.wav", 2)]


def test_a_folder_is_mirrored(earmark):
    record("q1/ONE.WAV", 3)
    Path("._one.wav").write_text("left by macOS")
    Path("notes.txt").write_text("not a recording")
    assert earmark(". one.wav --out out")[:2] == (0, "")
    assert saved() == {"out/one.txt": "1s\n", "out/two.txt": "2s\n", "out/q1/ONE.txt": "3s\n"}


def test_a_second_run_does_only_what_is_missing_or_changed(earmark):
    earmark(". --out out")
    Path("out/one.txt").write_text("edited")
    assert "one.wav: already done" in earmark(". --out out")[2]
    assert Clock.calls == 0
    record("two.wav", 4)
    earmark(". --out out")
    assert saved() == {"out/one.txt": "edited", "out/two.txt": "4s\n"}
    Path("out/one.txt").unlink()
    earmark(". --out out")
    assert (Clock.calls, saved()["out/one.txt"]) == (1, "1s\n")


@pytest.mark.parametrize(
    "change",
    [
        "--term Sify",
        "--strength 2",
        "--language de",
        "--speakers auto",
        "--channels mix",
        "--style readable",
    ],
)
def test_another_list_or_option_does_the_work_again(earmark, change):
    earmark(". --out out")
    earmark(f". --out out {change}")
    assert (Clock.calls, len(saved())) == (2, 2)


def test_the_flags_reach_the_system_and_a_voice_counts_by_its_sound(earmark, monkeypatch):
    seen = []

    def recognize(self, recording, options):
        seen.append((options.speakers, options.voices[0].name, options.channels, options.style))
        return Transcript("Hello.")

    monkeypatch.setattr(Recognizer, "recognize", recognize)
    flags = "one.wav --out out --speakers 2 --channels separate --style readable --voice"
    for name in ("ana.opus", "copy.opus"):
        shutil.copy(EXAMPLES / "sample.opus", name)
        earmark(f"{flags} Ana={name}")
    assert seen == [(2, "Ana", "separate", "readable")]
    shutil.copy(STORED / "recordings/calls/launch.opus", "ana.opus")
    earmark(f"{flags} Ana=ana.opus")
    earmark(f"{flags} Bo=ana.opus")
    assert [name for _, name, *_ in seen] == ["Ana", "Ana", "Bo"]


def test_without_out_the_last_format_wins(earmark):
    status, out, notes = earmark("one.wav --format srt --format json --format srt --format txt")
    assert (status, out) == (0, "1s\n")
    assert "only the last --format, txt" in notes


def test_one_transcription_gives_every_format_and_another_leaves_them_alone(earmark):
    earmark("one.wav --out out --format txt --format vtt")
    assert (Clock.calls, Path("out/one.vtt").exists()) == (1, True)
    Path("out/one.txt").write_text("edited")
    notes = earmark("one.wav --out out --format txt --format srt")[2]
    assert notes == "one.wav: already done, in out/one.txt\none.wav: wrote out/one.srt\n"
    assert (Clock.calls, saved()) == (1, {"out/one.txt": "edited"})


def test_another_format_or_width_comes_from_the_json_unless_that_was_edited(earmark):
    run = "one.wav --term Exane --out out --format srt"
    earmark("one.wav --term Exane --out out --format json --format txt")
    earmark(run)
    assert (Clock.calls, "1s Exane" in Path("out/one.srt").read_text()) == (0, True)
    assert "already done, in out/one.txt" in earmark(f"{run} --format txt --line-width 5")[2]
    assert (Clock.calls, "1s\nExane" in Path("out/one.srt").read_text()) == (0, True)
    Path("out/one.json").write_text('{"text": "edited"}')
    earmark(run)
    assert (Clock.calls, "1s Exane" in Path("out/one.srt").read_text()) == (1, True)
    assert Transcript.read("out/one.json").text == "edited"


def test_a_format_that_cannot_be_filled_costs_no_other(earmark):
    status, _, notes = earmark("one.wav --out out --format rttm --format txt")
    assert (status, saved()) == (2, {"out/one.txt": "1s\n"})
    assert "one.wav: the transcript has no speakers" in notes


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("--format doc", 2, "choose from txt"),
        ("--format srt --line-width 0", 2, "line width"),
        ("two.wav --format docx", 2, "give --out"),
        ("--speakers many", 2, "speakers is"),
        ("--voice two.wav", 2, "--voice takes NAME=FILE"),
        ("--voice Ana=gone.wav", 1, "gone.wav: No such file"),
        ("--channels left", 2, "channels is"),
        ("--style neat", 2, "style is"),
        ("--strength -1", 2, "strength"),
        ("--vocab gone.txt", 1, "gone.txt: No such file"),
        ("--out two.wav", 1, "two.wav: cannot write"),
    ],
)
def test_a_wrong_option_stops_the_run_before_any_work(earmark, line, status, message):
    found, out, notes = earmark(f"one.wav {line}")
    assert (found, out, Clock.calls, notes.count("\n")) == (status, "", 0, 1)
    assert message in notes


@pytest.mark.model
def test_the_sample_is_misspelled_without_its_list_and_right_with_it(run_earmark, parakeet):
    sample, terms = EXAMPLES / "sample.opus", EXAMPLES / "sample.terms.txt"
    names = [line for line in terms.read_text().splitlines() if not line.startswith("#")]
    plain = parakeet.transcribe(sample).text
    done = run_earmark("transcribe", sample, "--vocab", terms)
    assert [name for name in names if name in plain] == []
    assert [name for name in names if name in done.stdout] == names
