"""`--name`, on `transcribe` and `convert`, and `Transcript.named`."""

from pathlib import Path

import pytest

from earmark import Term, Transcript, Vocabulary
from earmark.errors import UsageError
from tests.media import media, tone
from tests.transcript.talks import talk

CALL = talk(
    ("Speaker 1", 0, "Good morning. My name is Carla Duarte, and I run the plant."),
    ("Speaker 2", 10, "Hello, this is Peter Lind. How many did you sell last year?"),
    ("Speaker 3", 20, "We sold forty of them, and that is all."),
)
TRANSCRIBE = "transcribe", "call.wav", "--system=tests.cli.commands.test_naming:Call"


class Call:
    def transcribe(self, audio, vocabulary, *, sample_rate, speakers):
        return CALL


@pytest.fixture
def run(in_process):
    Path("call.wav").write_bytes(media("wav", "pcm_s16le", tone(1)))
    Path("terms.txt").write_text("Karla Duarte\n")
    CALL.save("call.json")
    return in_process


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


@pytest.mark.parametrize(
    "terms", [["Karla Duarte | car la"], [Term("Karla Duarte")], Vocabulary(["Karla Duarte"])]
)
def test_the_list_gives_the_spelling(terms):
    assert CALL.named(terms).speakers == ["Karla Duarte", "Peter Lind", "Speaker 3"]
    assert CALL.named([Term("Karla Duarte", weight=0)]) == CALL.named() != CALL.named(terms)


@pytest.mark.parametrize("terms", ["Karla", [3], 3])
def test_what_is_no_list_is_refused(terms):
    with pytest.raises(UsageError, match="term"):
        CALL.named(terms)


def test_one_command_names_every_file_and_says_why(run):
    shared = "--name=auto", "--vocab=terms.txt", "--format=docx", "--format=srt", "--format=json"
    status, _, notes = run(*TRANSCRIBE, *shared, "--out=out")
    assert status == 0
    assert 'call.wav: Speaker 2 is Peter Lind, from "' in notes
    assert "found no sure name for Speaker 3" in notes
    assert "Karla Duarte: Good" in Path("out/call.srt").read_text()
    assert "already done" in run(*TRANSCRIBE, *shared, "--out=out")[2]

    Path("call.json").write_text(
        run(*TRANSCRIBE, "--vocab=terms.txt", "--speakers=auto", "--format=json")[1]
    )
    run("convert", "call.json", *shared, "--out=again")
    assert files("again") == files("out")

    run(*TRANSCRIBE, *shared, "--name=Speaker 3=Cy", "--out=out")
    assert Transcript.read("out/call.json").speakers == ["Karla Duarte", "Peter Lind", "Cy"]


def test_a_given_name_wins_and_goes_to_nobody_else(run):
    names = "--name=auto", "--name=Speaker 1=Ana", "--name=Speaker 3=Peter Lind"
    _, out, notes = run("convert", "call.json", *names)
    assert [line.partition(":")[0] for line in out.split("\n\n")] == [
        "Ana",
        "Speaker 2",
        "Peter Lind",
    ]
    assert notes.startswith("call.json: found no sure name for Speaker 2;")


def test_a_label_that_a_recording_lacks_does_not_cost_its_transcript(run):
    status, out, notes = run(*TRANSCRIBE, "--name=Speaker 9=Ana")
    assert (status, out[:10]) == (0, "Speaker 1:")
    assert "call.wav: has no speaker named 'Speaker 9'" in notes


def test_naming_needs_speakers(run):
    Transcript("This is Ana.").save("plain.json")
    status, out, notes = run("convert", "plain.json", "--name=auto")
    assert (status, out) == (2, "")
    assert "no speakers to name; transcribe it with --speakers auto" in notes
    with pytest.raises(UsageError, match="no speakers to name"):
        Transcript("This is Ana.").named()
