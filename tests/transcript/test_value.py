import json
from dataclasses import asdict
from pathlib import Path

import pytest

from earmark import Transcript
from earmark.errors import InputError, UsageError
from earmark.transcript import Correction, SkippedTerm, Word
from earmark.transcript.formats import FORMATS, encoded
from tests.release.using import STORED, lost
from tests.transcript.talks import interview


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_transcript_is_read_whole(encoding):
    transcript = interview(
        "Zoë",
        corrections=[Correction("Sales", "sails", 1, 1.5, 0.8)],
        suggestions=[],
        skipped_terms=[SkippedTerm("?", "has no letter")],
        system="parakeet",
        duration=5,
        language="en",
        style="readable",
        recording="call",
    )
    transcript.save("new/a.JSON")
    Path("b.json").write_text(Path("new/a.JSON").read_text("utf-8"), encoding)
    again = Transcript.read("b.json")
    assert again == transcript
    assert all(encoded(again, each) == encoded(transcript, each) for each in FORMATS)


def test_the_releases_json_is_read_whole():
    path = STORED / "transcript.json"
    stored = json.loads(path.read_bytes())
    assert lost(stored, asdict(Transcript.read(path)) | {"format": 1}) == []


def test_unknown_fields_are_passed_over_and_only_the_text_is_needed():
    word = {"text": "Hi", "start": 0, "end": 1, "pitch": [1]}
    Path("a.json").write_text(json.dumps({"text": "Hi", "mood": {}, "words": [word]}))
    assert Transcript.read("a.json") == Transcript("Hi", [Word("Hi", 0, 1)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a transcript in JSON"),
        (b"RIFF\xff\x00", "not a transcript in JSON"),
        (b'["Ana"]', "not a transcript in JSON"),
        (b'{"text": "Hi', "line 1: not valid JSON"),
        (b'{"format": 1, "system": "parakeet"}', 'it has no "text"'),
        (b'{"text": 3}', "text is not text"),
        (b'{"format": 2, "text": ""}', "needs a later Earmark"),
        (b'{"text": "", "words": "Hi"}', "words is not a list"),
        (b'{"text": "", "words": [null]}', "words[0] is not an object"),
        (b'{"text": "", "segments": [{"text": "", "start": 0}]}', 'segments[0] has no "end"'),
        (b'{"text": "", "words": [{"text": "", "start": NaN}]}', "words[0].start is not a time"),
        (
            b'{"text": "", "words": [{"text": "", "start": 0, "end": 1, "speaker": "%s"}]}'
            % (b"a" * 1001),
            "1000 characters",
        ),
        (b'{"text": "", "duration": "1:02"}', "duration is not a time"),
    ],
)
def test_what_is_not_a_transcript_gets_one_line(content, message):
    Path("a.json").write_bytes(content)
    with pytest.raises(InputError, match=r"^a\.json[^\n]*$") as error:
        Transcript.read("a.json")
    assert message in str(error.value)


def test_the_ending_gives_the_format():
    interview().save("call.rttm")
    assert Path("call.rttm").read_text().startswith("SPEAKER call 1 ")
    interview().save(Path("call.srt"), line_width=12)
    assert "Speaker 1:\nHello there." in Path("call.srt").read_text()
    for name in ("call.doc", "call"):
        with pytest.raises(UsageError, match=r"choose from \.txt"):
            interview().save(name)
    with pytest.raises(UsageError, match="takes a path"):
        Transcript.read(3)


def test_speakers_are_renamed_all_at_once():
    assert interview("A", "B").renamed({"A": "B", "B": "A"}) == interview("B", "A")
    assert interview("A", "B").renamed({"B": "A"}).speakers == ["A"]
    with pytest.raises(UsageError, match="no speaker is named 'C'; the transcript has A, B"):
        interview("A", "B").renamed({"C": "D"})
