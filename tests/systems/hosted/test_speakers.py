import pytest

import earmark
from earmark.errors import InputError, ModelError, UsageError
from earmark.systems.hosted.base import HostedRecognizer
from earmark.systems.hosted.openai import OpenAI
from tests.channels.stereo import stacked, talks

DIARIZE = "gpt-4o-transcribe-diarize"
openai_only = pytest.mark.parametrize("name", ["openai"])
others_only = pytest.mark.parametrize("name", ["deepgram", "assemblyai", "elevenlabs"])


def speakers(transcript):
    return [each.speaker for each in transcript.words or transcript.segments]


def numbered(*numbers):
    return [f"Speaker {number}" for number in numbers]


def test_the_vendors_speakers_are_numbered_as_they_appear(name, transcribe):
    transcript = transcribe(speakers="auto", model=DIARIZE if name == "openai" else None)
    assert speakers(transcript) == numbered(1, 1, 2, 1)
    assert transcript.text == "Thanks, Exane. Phi-4 grew."
    assert speakers(transcribe()) == [None] * 4


@others_only
def test_an_answer_without_speakers_is_a_failure(vendor, transcribe):
    vendor.speakers = []
    with pytest.raises(ModelError, match="its answer has none"):
        transcribe(speakers="auto")


@pytest.mark.parametrize("name", ["assemblyai", "elevenlabs"])
def test_a_count_is_passed_on(name, vendor, transcribe):
    transcribe(speakers=3)
    if name == "assemblyai":
        assert vendor.order["speakers_expected"] == 3
    else:
        assert vendor.calls[0].form()["num_speakers"] == ["3"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("deepgram", {"speakers": 2}, "deepgram cannot take a count"),
        ("assemblyai", {"speakers": 11}, "a count above 10"),
        ("elevenlabs", {"voices": "A"}, "elevenlabs takes no voices"),
        ("openai", {"speakers": "auto"}, f"speakers with the model {DIARIZE}, not whisper-1"),
        ("openai", {"speakers": 2, "model": DIARIZE}, "openai cannot take a count"),
        ("openai", {"voices": "ABCDE", "model": DIARIZE}, "takes 4 voices, not 5"),
    ],
)
def test_what_a_vendor_lacks_is_refused_before_any_request(vendor, transcribe, options, message):
    voices = dict.fromkeys(options.get("voices", ""), talks()[0])
    with pytest.raises(UsageError, match=message):
        transcribe(**options | {"voices": voices})
    assert not vendor.calls


@others_only
def test_a_long_recording_goes_whole_so_that_its_labels_hold(vendor, transcribe, monkeypatch):
    monkeypatch.setattr(HostedRecognizer, "upload_seconds", 3)
    transcribe(speakers="auto", seconds=10)
    assert [job.seconds for job in vendor.jobs] == [10]


@openai_only
def test_voices_are_sent_and_terms_that_cannot_be_are_reported(transcribe):
    a, _ = talks()
    transcript = transcribe(["Exane"], model=DIARIZE, voices={"Ana": a}, seconds=31)
    assert speakers(transcript) == ["Speaker 1", "Speaker 1", "Ana", "Speaker 1"]
    assert [each.reason for each in transcript.skipped_terms] == [f"{DIARIZE} takes no terms"]
    with pytest.raises(InputError, match="voice 'Ana': openai needs 2 s"):
        transcribe(model=DIARIZE, voices={"Ana": a[:30_000]})


@openai_only
def test_a_speaker_is_known_again_in_a_later_part(vendor, transcribe, monkeypatch, caplog):
    monkeypatch.setattr(OpenAI, "upload_seconds", 12)
    vendor.words, vendor.speakers = [("One.", 0, 4), ("Two.", 4, 7)], [0, 1]
    vendor.script = [None, lambda: setattr(vendor, "speakers", [2, 1])]
    transcript = transcribe(model=DIARIZE, speakers="auto", seconds=15)
    assert speakers(transcript) == numbered(1, 2, 3, 2)
    assert not caplog.text


@openai_only
def test_a_speaker_who_cannot_be_known_again_is_warned_of(transcribe, monkeypatch, caplog):
    monkeypatch.setattr(OpenAI, "upload_seconds", 12)
    assert len(set(speakers(transcribe(model=DIARIZE, speakers="auto", seconds=15)))) == 4
    assert caplog.text.count("may get a second label") == 1


def test_channels_are_sent_apart_only_when_that_is_asked_for(name, vendor):
    system, call = earmark.load(name), stacked(*talks())
    assert speakers(system.transcribe(call, sample_rate=16_000)) == [None] * 4
    transcript = system.transcribe(call, sample_rate=16_000, channels="separate")
    assert set(speakers(transcript)) == set(numbered(1, 2))
    assert len(vendor.jobs) == 3
