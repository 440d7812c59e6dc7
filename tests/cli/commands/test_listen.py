import io
import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from earmark import EarmarkError, Transcript, systems
from earmark.audio import Recording
from earmark.cli.listening.layouts import Sentences, layout_for
from earmark.cli.listening.outputs import file_output
from earmark.recognition.live.stream import Update
from earmark.transcript import Word
from tests.media import tone
from tests.recognition.live.sources import PortAudio, pcm, piped

EXAMPLES = Path(__file__).parents[3] / "examples"
SAID = "Dr. Müller is here. Come in".split()
TEXT = "Dr. Müller is here.\nCome in\n"


class Script(nullcontext):
    """A stream that hears a word of `SAID` a second. The last stays pending until a flush."""

    skipped_terms = ()

    def __init__(self):
        super().__init__(self)
        self.seconds, self.final, self.before_feed = 0, [], lambda: None

    def feed(self, samples):
        self.before_feed()
        self.seconds += len(samples) / 16_000
        return self._update(speaking=True)

    def flush(self):
        return self._update(speaking=False)

    def transcript(self):
        return Transcript(" ".join(word.text for word in self.final), self.final)

    def _update(self, speaking):
        heard = [Word(text, n, n + 1) for n, text in enumerate(SAID[: round(self.seconds)])]
        new = heard[len(self.final) : len(heard) - speaking]
        self.final += new
        return Update(new, heard[-1].text if heard and speaking else "", speaking)


@pytest.fixture
def script(monkeypatch):
    script = Script()
    recognizer = SimpleNamespace(stream=lambda *terms, **options: script)
    monkeypatch.setattr(systems, "load", lambda **arguments: recognizer)
    return script


@pytest.fixture
def listen(in_process, script, monkeypatch):
    def run(line="", seconds=6, stays_open=False):
        with piped(pcm(tone(seconds)), stays_open) as file:
            monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=file, isatty=file.isatty))
            return in_process("listen", "-", "--rate", "16000", *line.split())

    return run


def test_a_pipe_gets_final_words_a_sentence_a_line(listen):
    assert listen() == (0, TEXT, "")


def test_a_line_ends_as_soon_as_its_sentence_is_known_to():
    def update(final, pending, speaking=True):
        return layout(Update([Word(text, 0, 0) for text in final.split()], pending, speaking), 0)

    layout = Sentences()
    assert update("Ask Dr.", "Lee") == "Ask Dr."
    assert update("Lee.", "Then") == " Lee.\n"
    assert update("Then", "") == "Then"
    assert update("", "", speaking=False) == "\n"
    assert update("", "", speaking=False) == ""


def test_jsonl_gives_the_updates(listen):
    updates = [json.loads(line) for line in listen("--format jsonl")[1].splitlines()]
    assert [word["text"] for each in updates for word in each["words"]] == SAID
    assert updates[-2]["pending"] == "in"
    assert updates[-1] == {
        "seconds": 6,
        "text": "in",
        "words": [{"text": "in", "start": 5, "end": 6, "confidence": None, "speaker": None}],
        "pending": "",
        "speaking": False,
        "corrections": [],
        "suggestions": [],
        "pending_start": None,
    }


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("--out new/a.txt --format jsonl", TEXT),
        ("--out a.md", TEXT),
        ("--out a.jsonl", '"pending_start": null}\n'),
        ("--out a.log --format jsonl", '"pending_start": null}\n'),
        ("--out a.SRT", "Come in\n\n"),
    ],
)
def test_the_ending_of_out_chooses_its_format(listen, line, ending):
    assert listen(line)[0] == 0
    assert Path(line.split()[1]).read_text("utf-8").endswith(ending)


@pytest.mark.parametrize("name", ["a.txt", "a.json"])
def test_an_existing_file_is_left_alone(listen, name):
    Path(name).write_text("yesterday")
    status, out, notes = listen(f"--out {name}")
    assert (status, out, Path(name).read_text()) == (2, "", "yesterday")
    assert f"{name}: exists already" in notes


@pytest.mark.parametrize("ending", ["txt", "srt"])
def test_what_another_program_writes_to_the_file_meanwhile_is_kept(listen, script, ending):
    script.before_feed = lambda: Path(f"a.{ending}").write_text("Theirs.")
    status, _, notes = listen(f"--out a.{ending}")
    assert (status, Path(f"a.{ending}").read_text()) == (1, "Theirs.")
    assert notes.endswith(f"has written to it; the whole transcript is in a.new.{ending}\n")
    assert all(word in Path(f"a.new.{ending}").read_text("utf-8") for word in SAID)
    assert len(list(Path().iterdir())) == 2


@pytest.mark.parametrize("ending", ["txt", "srt"])
def test_two_runs_on_one_file_keep_all_their_words(tmp_path, ending):
    def said(output, script, text):
        script.final.append(Word(text, 0, 1))
        output.write(Update(script.final, ""), is_last=True)

    scripts = Script(), Script()
    first, second = (file_output(tmp_path / f"a.{ending}", ending, s, ExitStack()) for s in scripts)
    said(first, scripts[0], "First.")
    with pytest.raises(EarmarkError, match="the whole transcript is in"):
        said(second, scripts[1], "Second.")
    assert "First." in (tmp_path / f"a.{ending}").read_text()
    assert "Second." in (tmp_path / f"a.new.{ending}").read_text()


@pytest.fixture
def player(monkeypatch):
    """On Windows, a file that a program has open cannot be replaced."""
    player, replace = SimpleNamespace(is_open=True), Path.replace

    def unless_open(draft, target):
        if player.is_open and target.exists():
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", unless_open)
    return player


@pytest.mark.usefixtures("player")
def test_a_file_that_a_player_holds_open_loses_no_word(listen):
    status, out, notes = listen("--out a.srt")
    assert (status, out) == (1, TEXT)
    place = Path(notes.rpartition("Access is denied; the whole transcript is in ")[2].strip())
    assert place.read_text("utf-8").endswith("Come in\n\n")
    assert set(Path().iterdir()) == {Path("a.srt"), place}


def test_once_the_player_lets_go_only_the_file_asked_for_is_left(listen, script, player):
    script.before_feed = lambda: setattr(player, "is_open", False)
    assert listen("--out a.srt")[0] == 0
    assert [path.read_text("utf-8")[-9:] for path in Path().iterdir()] == ["Come in\n\n"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--format srt", "--out FILE"),
        ("--out .", "is a folder"),
        ("--out a.rttm", "needs speakers"),
        ("--input 1", "give one"),
        ("--rate 16", "in hertz"),
        ("--style loud", "loud"),
    ],
)
def test_wrong_usage(listen, line, message):
    status, _, notes = listen(line)
    assert status == 2
    assert message in notes


def test_a_file_is_sent_to_transcribe(in_process):
    assert "earmark transcribe a.wav" in in_process("listen", "a.wav")[2]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_finishes_all_that_was_sent(listen, script, ending):
    def interrupt():
        script.before_feed = lambda: None
        signal.raise_signal(ending)

    script.before_feed, before = interrupt, signal.getsignal(ending)
    assert listen("--out a.json", stays_open=True)[:2] == (0, TEXT)
    assert Transcript.read("a.json").text.split() == SAID
    assert signal.getsignal(ending) == before


def test_ctrl_c_while_the_model_loads_finishes_what_was_sent(listen, monkeypatch):
    recognizer = systems.load()
    monkeypatch.setattr(
        systems, "load", lambda **_: signal.raise_signal(signal.SIGINT) or recognizer
    )
    status, out, notes = listen(stays_open=True)
    assert (status, out) == (0, TEXT)
    assert "Ctrl+C again" in notes


def test_a_second_ctrl_c_says_what_it_gave_up(listen, script):
    script.before_feed = lambda: [signal.raise_signal(signal.SIGINT) for _ in range(2)]
    status, _, notes = listen(stays_open=True)
    assert status == 130
    assert "nothing after 0:00:00 is written" in notes


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_ends_it_and_the_words_are_still_printed(listen):
    failure = "earmark: /dev/full: cannot write: No space left on device\n"
    assert listen("--out /dev/full", stays_open=True) == (1, TEXT, failure)


def test_a_closed_pipe_ends_it_and_the_file_is_still_finished(listen, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    unbuffered = io.TextIOWrapper(io.FileIO(writing, "w"), write_through=True)  # As `main` has it.
    with unbuffered as closed, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", closed)
        status, _, notes = listen("--out a.txt", stays_open=True)
    assert (status, notes) == (1, "earmark: standard output: closed by the program that read it\n")
    assert Path("a.txt").read_text("utf-8") == TEXT


def test_an_unplugged_microphone_fails_after_its_words(in_process, script, monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", PortAudio(np.split(tone(6, 48_000), 60)))
    sys.modules["sounddevice"].active = False
    status, out, notes = in_process("listen")
    assert (status, out) == (1, TEXT)
    assert notes.endswith("earmark: USB Mic: stopped giving audio; was it unplugged?\n")


def test_no_audio_and_no_speech_are_told_apart(listen):
    assert listen(seconds=0) == (1, "", "earmark: stdin: is empty\n")
    assert listen(seconds=0.1) == (0, "", "stdin: no speech heard\n")


@pytest.mark.model
def test_words_are_printed_and_saved_before_the_input_ends(tmp_path):
    out, terms = tmp_path / "a.txt", EXAMPLES / "sample.terms.txt"
    command = ["listen", "-", "--rate", "16000", "--vocab", terms, "--out", out, "--threads", "1"]
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = stack.enter_context(
            subprocess.Popen([sys.executable, "-m", "earmark", *command], **pipes)
        )
        stack.callback(process.kill)
        process.stdin.write(pcm(Recording(EXAMPLES / "sample.opus").read().clip(-1, 0.999)))
        process.stdin.flush()
        first = process.stdout.readline().decode()
    assert "Kessaryn" in first
    assert out.read_text().startswith(first)


def test_dictated_text_has_only_the_lines_that_were_asked_for():
    layout, words = layout_for("txt", "dictation"), [Word("Go.", 0, 0), Word("Now.", 0, 0)]
    updates = Update(words, "", spaces=[" ", " "]), Update(words, "", spaces=["\n\n", "\n"])
    assert layout(updates[0], 0, False) + layout(updates[1], 0, True) == "Go. Now.\n\nGo.\nNow.\n"
