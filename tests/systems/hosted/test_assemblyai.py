import pytest

from earmark.errors import ModelError
from earmark.systems.hosted import base
from tests.systems.hosted.vendors import TEXT, Answer

pytestmark = pytest.mark.parametrize("name", ["assemblyai"])


@pytest.mark.parametrize(("model", "room"), [("universal-2", 100), ("assemblyai-stt-3-7", 500)])
def test_the_word_limit_depends_on_the_model(vendor, transcribe, model, room):
    terms = ["one two three four five six seven", *(f"Name {number}" for number in range(600))]
    skipped = transcribe(terms, model=model).skipped_terms
    assert vendor.jobs[0].terms == terms[1 : room + 1]
    assert [each.term for each in skipped] == [terms[0], *terms[room + 1 :]]
    assert "6 words" in skipped[0].reason


def test_a_failed_job_gives_its_cause_and_is_not_submitted_again(vendor, transcribe):
    vendor.outcome = "error"
    with pytest.raises(ModelError, match=r"^assemblyai: job job-1 failed: Transcoding failed\.$"):
        transcribe()
    assert len(vendor.jobs) == 1


def test_a_failed_step_repeats_no_earlier_one(vendor, transcribe):
    vendor.script = [None, Answer(502), None, Answer(429), None, "hang up"]
    assert transcribe().text == TEXT
    assert (len(vendor.uploads), len(vendor.jobs)) == (1, 1)


def test_a_job_that_never_ends_meets_the_deadline(vendor, transcribe, clock):
    vendor.outcome = "processing"
    with pytest.raises(ModelError, match="deadline of 20 s: job job-1 is still processing"):
        transcribe(settings={"deadline": 20})
    assert 17 <= sum(clock.sleeps) <= 20


def test_terms_that_universal_2_would_ignore_are_reported(vendor, transcribe):
    terms = ["DRAM", "Exane", "x" * 50, "x" * 51]
    skipped = transcribe(terms).skipped_terms
    assert vendor.jobs[0].terms == terms[1:3]
    assert [each.term for each in skipped] == [terms[0], terms[3]]
    assert "under 5 or over 50 characters" in skipped[0].reason
    assert not transcribe(terms, model="assemblyai-stt-3-7").skipped_terms


@pytest.mark.parametrize("speakers", [None, "auto"])
def test_silence_is_an_empty_transcript(vendor, transcribe, speakers):
    vendor.outcome = "error"
    vendor.failure = "language_detection cannot be performed on files with no spoken audio."
    transcript = transcribe(speakers=speakers)
    assert (transcript.text, transcript.words) == ("", [])


def test_speech_too_short_to_tell_its_language_is_not_lost(vendor, transcribe, caplog):
    vendor.statuses = ["error"]
    vendor.failure = "language_detection cannot be performed on files with no spoken audio."
    assert transcribe().text == TEXT
    assert (len(vendor.uploads), vendor.order["language_code"]) == (1, "en_us")
    assert "took English" in caplog.text


def test_a_recording_that_is_sent_whole_gets_longer(vendor, transcribe, monkeypatch):
    monkeypatch.setattr(base, "_SECONDS_A_DEADLINE", 2)
    vendor.statuses = ["processing"] * 15
    assert transcribe(settings={"deadline": 20}, seconds=6, speakers="auto").text == TEXT


def test_published_sends_the_list_as_it_is_and_asks_for_no_detection(vendor, transcribe):
    terms = ["DRAM", "NAND", "HILTON", "SCOTT KIRBY", "CELLCIO", "BOEING"]
    transcribe(terms, settings={"published": True})
    assert vendor.jobs[0].terms == terms
    assert vendor.order["language_code"] == "en_us"
