import logging
import sys
from pathlib import Path

import pytest

from earmark import Transcript, cli
from earmark.cli.commands import correct
from earmark.transcript import Correction
from tests.correcting.mending import edits_of

EXAMPLES = Path(__file__).parents[3] / "examples"
CUES = (
    "\ufeff1\r\n00:00:00,000 --> 00:00:05,000\r\nANN: Good morning, and welcome to the {}\r\n"
    "earnings call. This quarter we launched <i>{}</i>,\r\n\r\n"
    "2\r\n00:00:05,000 --> 00:00:09,300\r\n"
    "our new billing platform, and completed the purchase of {}\r\n\r\n"
    "3\r\n00:00:09,300 --> 00:00:12,000\r\nLabs. Demand for {} remains strong.\r\n"
)


class Fake:
    def repairs(self, audio, text, request):
        vocabulary = request.vocabulary
        edits = edits_of(text, {term.sounds_like[0]: term.text for term in vocabulary})
        fixes = [Correction(edit.term, text[edit.start : edit.stop], 0, 1) for edit in edits]
        return edits, Transcript("", corrections=fixes, skipped_terms=list(vocabulary.skipped))


@pytest.fixture
def earmark(tmp_path, monkeypatch, capsysbinary):
    """Runs `earmark correct call.wav` in this process, with a fake for the model."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(correct, "load", lambda **arguments: Fake())
    monkeypatch.setattr(logging.getLogger("earmark"), "handlers", [])

    def run(line):
        monkeypatch.setattr(sys, "argv", ["earmark", "correct", "call.wav", *line.split()])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, notes = capsysbinary.readouterr()
        return stop.value.code, out, notes.decode()

    yield run
    logging.getLogger("earmark").setLevel(logging.NOTSET)


def test_the_file_is_printed_as_it_was_saved_and_the_changes_are_noted(earmark):
    Path("a.srt").write_bytes(CUES.format("a", "Zintara", "b", "c").encode("utf-16-le"))
    status, out, notes = earmark("a.srt --term Zyntara|Zintara --term ???")
    assert (status, out) == (0, CUES.format("a", "Zyntara", "b", "c").encode("utf-16-le"))
    assert 'skipped "???"' in notes
    assert "a.srt: the list made 1 correction\n  Zintara -> Zyntara\n" in notes


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("a.txt --term A --system whisper", 2, "works with --system parakeet, not whisper"),
        ("a.txt", 2, "give --vocab FILE or --term TERM"),
        ("a.txt --term A", 1, "a.txt: No such file"),
    ],
)
def test_a_mistake_is_one_line_before_any_model_loads(earmark, monkeypatch, line, status, message):
    monkeypatch.setattr(correct, "load", None)
    found, out, notes = earmark(line)
    assert (found, out, notes.count("\n")) == (status, b"", 1)
    assert message in notes


@pytest.mark.model
def test_subtitles_of_the_sample_are_repaired_and_a_second_pass_changes_nothing(
    earmark, monkeypatch, parakeet
):
    monkeypatch.setattr(correct, "load", lambda **arguments: parakeet)
    Path("call.wav").write_bytes((EXAMPLES / "sample.opus").read_bytes())
    Path("terms.txt").write_bytes((EXAMPLES / "sample.terms.txt").read_bytes())
    Path("a.srt").write_bytes(CUES.format("Kessar in", "Zintara", "Dravernix", "Corvia").encode())
    right = CUES.format("Kessaryn", "Zyntara", "Dravonyx", "Quorvia").encode()
    assert earmark("a.srt --vocab terms.txt")[:2] == (0, right)
    Path("a.srt").write_bytes(right)
    notes = "terms.txt: read 4 terms from its lines\na.srt: the list made no corrections\n"
    assert earmark("a.srt --vocab terms.txt") == (0, right, notes)
