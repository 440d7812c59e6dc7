"""A warning is a value on the transcript, and the public calls log it once."""

import json

import pytest

import earmark
from earmark.audio import Recording
from earmark.errors import InputError
from earmark.recognition.options import Options
from tests.media import media
from tests.recognition.tones import speech, tone_system


@pytest.fixture
def cut_off(tmp_path):
    whole = media("flac", "flac", speech("we sell boats and cars to people in the north. " * 2))
    (path := tmp_path / "call.flac").write_bytes(whole[: len(whole) // 2])
    return path


def test_transcribe_and_decode_return_each_warning_and_log_it_once(cut_off, caplog):
    system = tone_system()
    transcript = system.transcribe(cut_off)
    assert any("cut short" in warning for warning in transcript.warnings)
    logged = [f"{cut_off}: {warning}" for warning in transcript.warnings]
    assert caplog.messages == logged
    assert system.decode(system.encode(cut_off)).warnings == transcript.warnings
    assert caplog.messages == 2 * logged


def test_nothing_is_logged_for_a_caller_that_shows_them_itself(cut_off, caplog):
    assert tone_system().recognize(Recording(cut_off, quiet=True), Options.of(None)).warnings
    assert not caplog.messages


def test_they_are_saved_and_a_file_without_them_opens(tmp_path):
    path = tmp_path / "call.json"
    earmark.Transcript("Hello.", warnings=["cut short at 0:01"]).save(path)
    assert earmark.Transcript.read(path).warnings == ["cut short at 0:01"]
    path.write_text(json.dumps({"format": 1, "text": "Hello."}))
    assert earmark.Transcript.read(path).warnings == []
    path.write_text(json.dumps({"text": "Hello.", "warnings": [1]}))
    with pytest.raises(InputError, match="warnings is not a list of sentences"):
        earmark.Transcript.read(path)
