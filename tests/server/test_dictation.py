"""The dictation style through uploads and realtime sessions."""

import io
import wave

import openai
import pytest

from tests.recognition.tones import RATE, speech, tone_system
from tests.server.realtime.fakes import COMPLETED, DELTA, running, session

SAID = "we sell boats in the north. 2 comma and cars period. 2 new line to people 6 comma who like"
WRITTEN = "we sell boats in the north, and cars.\nTo people, who like"


@pytest.fixture(scope="module")
def url():
    with running(tone_system()) as address:
        yield address


def pcm(text, rate):
    return (speech(text, rate) * 32767).astype("<i2").tobytes()


def test_uploads_keep_the_line_breaks(url):
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes(pcm(f"{SAID} " * 4, RATE))
    given = {"model": "tones", "file": ("a.wav", file.getvalue())}
    with openai.OpenAI(base_url=f"{url}/v1", api_key="unused") as client:
        create, style = client.audio.transcriptions.create, {"style": "dictation"}
        text = create(**given, extra_body=style, response_format="text")
        *deltas, done = create(**given, extra_body=style, stream=True)
    assert len(deltas) > 1
    assert "".join(each.delta for each in deltas) == done.text == " ".join([WRITTEN] * 4)
    assert text == f"{done.text}\n"


def test_a_turn_waits_for_its_mark_but_not_for_ever(url):
    with session(url) as client:
        client.configure({"style": "dictation"}, turn_detection={"type": "server_vad"})
        client.append(pcm(SAID, 24_000))
        events, transcript = client.finish()
    turns = [event.transcript for event in events if event.type == COMPLETED]
    assert turns == ["we sell boats in the north,", "and cars.", "\nTo people", ", who like"]
    assert "".join(event.delta for event in events if event.type == DELTA) == "".join(turns)
    assert transcript["text"] == WRITTEN
