"""What a session answers does not depend on how its audio arrives."""

import base64
import json
from functools import cache

from hypothesis import example, given, settings
from hypothesis import strategies as st

from earmark.server.lists.store import ListStore
from earmark.server.realtime.session import RealtimeSession
from earmark.vocabulary import Vocabulary
from tests.recognition.tones import speech, tone_system

SAID = "0.3 we sell boats and cars to people in the north. 0.73 who like kessarin 3 and cars 0.2"
AUDIO = (speech(SAID, 24_000) * 32767).astype("<i2").tobytes()


@cache
def outcome(cuts, batch):
    """The model's passes and the events, ids aside, if `batch` messages are waiting at a time."""
    system = tone_system()
    session = RealtimeSession(system, ListStore(None, Vocabulary()), None)
    pieces = [AUDIO[start:stop] for start, stop in zip((0, *cuts), (*cuts, None), strict=True)]
    appends = [
        {"type": "input_audio_buffer.append", "audio": base64.b64encode(piece).decode()}
        for piece in pieces
    ]
    messages = [json.dumps(each) for each in (*appends, {"type": "input_audio_buffer.commit"})]
    batches = (messages[at : at + batch] for at in range(0, len(messages), batch))
    events = [
        {key: value for key, value in event.items() if not key.endswith(("_id", "item"))}
        for each in batches
        for step in session.steps(each)
        for event in step
    ]
    session.close()
    return system.acoustic_model.passes, system.acoustic_model.seconds_encoded, events


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, len(AUDIO)), max_size=50), st.integers(1, 50))
@example(range(0, len(AUDIO), 960), 1)
def test_any_pieces_at_any_pace_give_the_same_passes_and_events(cuts, batch):
    at_once = outcome((), 1)
    assert outcome(tuple(sorted(cuts)), batch) == at_once
    turns = [event["transcript"] for event in at_once[-1] if "transcript" in event]
    assert turns == [
        "we sell boats and cars to people in the north.",
        "Who like kessarin",
        "and cars",
    ]
