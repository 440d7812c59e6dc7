"""What other programs send, as recorded from openai-agents 0.30 and livekit-plugins-openai 1.8.

Both give up at an `error` event, bar the one that is named below.
"""

import base64
import json
from contextlib import contextmanager

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from earmark.server.realtime.connection import Limits
from tests.server.realtime.fakes import COMPLETED, Tones, running, speech

LIVEKIT_VAD = {
    "type": "server_vad",
    "prefix_padding_ms": 600,
    "silence_duration_ms": 350,
    "threshold": 0.5,
}


@contextmanager
def replayed(query, given, audio, *last_events):
    """A socket that has sent its settings, the audio in pieces of 50 ms, and the last events."""
    given = {"format": {"type": "audio/pcm", "rate": 24000}} | given
    session = {"type": "transcription", "audio": {"input": given}}
    pieces = (base64.b64encode(audio[at : at + 2400]) for at in range(0, len(audio), 2400))
    appends = ({"type": "input_audio_buffer.append", "audio": each.decode()} for each in pieces)
    with (
        running(Tones(), limits=Limits(idle_seconds=1)) as url,
        connect(f"ws{url[4:]}/v1/realtime?{query}", max_queue=None) as socket,
    ):
        for event in ({"type": "session.update", "session": session}, *appends, *last_events):
            socket.send(json.dumps(event))
        yield socket


def turns(events):
    return [each["transcript"] for each in events if each["type"] == COMPLETED]


@pytest.mark.parametrize(("tail", "errors"), [(0, []), (0.5, ["input_audio_buffer_commit_empty"])])
def test_the_agents_sdks_voice_pipeline(tail, errors):
    """It ends at `cleared`, and accepts that its last commit finds the buffer empty."""
    given = {
        "transcription": {"model": "gpt-transcribe"},
        "turn_detection": {"type": "semantic_vad"},
    }
    commit = {"type": "input_audio_buffer.commit", "event_id": "last"}
    audio, events = speech("one", 1, "two", tail), []
    with replayed(
        "intent=transcription", given, audio, commit, {"type": "input_audio_buffer.clear"}
    ) as socket:
        while (event := json.loads(socket.recv(60)))["type"] != "input_audio_buffer.cleared":
            events.append(event)
    assert [each["type"] for each in events[:2]] == ["session.created", "session.updated"]
    assert turns(events) == ["one", "two"]
    sent = [each["error"] for each in events if each["type"] == "error"]
    assert [(each["code"], each["event_id"]) for each in sent] == [(e, "last") for e in errors]


@pytest.mark.parametrize(
    ("transcription", "detection", "text"),
    [
        ({"language": "en", "model": "gpt-4o-mini-transcribe"}, LIVEKIT_VAD, "one Kesserin"),
        (
            {"keywords": ["Kessaryn"], "languages": ["en"], "model": "gpt-transcribe"},
            LIVEKIT_VAD,
            "one Kessaryn",
        ),
        ({"keywords": ["Kessaryn"], "model": "gpt-live-transcribe"}, None, "one Kessaryn"),
    ],
)
def test_livekit_gets_its_turn_and_then_a_close_that_it_reconnects_after(
    transcription, detection, text
):
    given = {"transcription": transcription} | ({"turn_detection": detection} if detection else {})
    commits = [] if detection else [{"type": "input_audio_buffer.commit"}]
    query, events = f"intent=transcription&model={transcription['model']}", []
    with (
        replayed(query, given, speech("one", "Kesserin", 1), *commits) as socket,
        pytest.raises(ConnectionClosed, match="idle_timeout"),
    ):
        events.extend(map(json.loads, socket))
    assert turns(events) == [text]
    assert "error" not in [each["type"] for each in events]
