"""The protocol as OpenAI's own client meets it."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from earmark.audio import Recording
from earmark.server.realtime.encodings import Decoder
from earmark.vocabulary import Vocabulary
from tests.recognition import tones
from tests.server.realtime.fakes import COMPLETED, DELTA, Tones, running, session, speech

EXAMPLES = Path(__file__).parents[3] / "examples"
VAD = {"type": "server_vad"}


@pytest.fixture(scope="module")
def system():
    return Tones()


@pytest.fixture(scope="module")
def url(system):
    with running(system) as address:
        yield address


@pytest.fixture
def client(url):
    with session(url) as opened:
        yield opened


def of(events, kind):
    return [event for event in events if event.type.endswith(kind)]


def test_deltas_come_before_the_commit_and_add_up_to_the_turn(client):
    client.append(speech("one", "two"))
    (first,) = client.until(DELTA)
    client.append(speech(2, "three"))
    client.buffer.commit()
    events = [first, *client.until("conversation.item.done")]
    committed, added, completed, done = events[-4:]
    assert "".join(event.delta for event in events[:-4]) == completed.transcript == "one two three"
    assert {event.item_id for event in (*events[:-4], committed, completed)} == {added.item.id}
    assert (completed.usage.seconds, committed.previous_item_id) == (3.2, None)
    assert done.item.content[0].transcript == "one two three"
    client.append(speech(0.5))
    client.buffer.commit()
    events = client.until(COMPLETED)
    assert (events[0].previous_item_id, events[-1].transcript) == (added.item.id, "")


@pytest.mark.parametrize("size", [4800, 10**7], ids=["in pieces", "at once"])
def test_server_vad_ends_a_turn_at_each_pause(url, size):
    with session(url, "gpt-transcribe") as client:
        client.append(speech(3, "one", 0.3, "two", 3, "three", 1), size)
        events = client.until(COMPLETED) + client.until(COMPLETED)
    assert [event.transcript for event in of(events, "completed")] == ["one two", "three"]
    assert [event.audio_end_ms for event in of(events, "speech_stopped")] == [4600, 8000]
    starts = [event.audio_start_ms for event in of(events, "speech_started")]
    assert starts == [2700, 6800]
    kinds = dict.fromkeys(event.type.rpartition(".")[2] for event in events)
    assert " ".join(kinds) == "speech_started delta speech_stopped committed added completed done"


def test_the_silence_that_ends_a_turn_can_be_set(client):
    client.configure(turn_detection=VAD | {"silence_duration_ms": 2000})
    client.append(speech("one", 1.5, "two", 2.5))
    assert client.until(COMPLETED)[-1].transcript == "one two"


def test_a_commit_ends_a_detected_turn_early(client):
    client.configure(turn_detection=VAD)
    assert [client.say("one"), client.say("two")] == ["one", "two"]


def test_the_live_model_turns_detection_off_unless_it_is_asked_for(url):
    def detection(event):
        return event.session.audio.input.turn_detection

    with session(url, "tones", extra_query={"intent": "transcription"}) as client:
        assert detection(client.created).silence_duration_ms == 500
        assert detection(client.configure(transcription={"model": "whisper-1"}))
        assert not detection(client.configure(transcription={"model": "gpt-live-transcribe"}))
        assert client.say("one", 2, "two") == "one two"
        assert detection(client.configure(turn_detection=VAD))
        assert not detection(client.configure(turn_detection=None))


def test_the_list_can_change_and_what_is_left_out_is_kept(client):
    assert client.say("Kesserin") == "Kesserin"
    updated = client.configure(transcription={"keywords": ["Kessaryn", "???"]})
    assert [each["term"] for each in updated.session.skipped_terms] == ["???"]
    client.configure(transcription={"language": "en"})
    assert client.say("Kesserin") == "Kessaryn"
    client.configure(transcription={"keywords": [], "prompt": "We spoke with Kesharin today."})
    assert client.say("Kesserin") == "Kesharin"
    client.configure(earmark={"terms": ["# names", "Casarin | kesserin"]})
    assert client.say("Kesserin") == "Casarin"
    client.configure(earmark={"strength": 0})
    assert client.say("Kesserin") == "Kesserin"


def test_sessions_have_their_own_lists_on_top_of_the_servers():
    with running(Tones(), ["Standing"]) as url, session(url) as first, session(url) as second:
        first.configure(transcription={"keywords": ["Kessaryn"]})
        assert [first.say("Kesserin"), second.say("Kesserin")] == ["Kessaryn", "Standing"]


def test_a_stored_list_comes_after_the_sessions_own_terms(tmp_path):
    with running(Tones(), ["Standing"], lists=tmp_path) as url, session(url) as client:
        (tmp_path / "acme.json").write_text('["Kessaryn"]')
        client.configure({"vocabulary": "acme"})
        assert client.say("Kesserin") == "Kessaryn"
        refused = client.configure({"vocabulary": "other", "terms": ["Casarin"]})
        assert refused.error.code == "vocabulary_not_found"
        assert client.configure().session.earmark["vocabulary"] == "acme"
        assert client.say("Kesserin") == "Kessaryn"
        client.configure({"terms": ["Casarin"]})
        assert client.say("Kesserin") == "Casarin"
        client.configure({"terms": None, "vocabulary": None})
        assert client.say("Kesserin") == "Standing"


def test_a_turn_has_its_mentions_on_the_sessions_clock_and_by_the_list_of_their_time(tmp_path):
    def found(mentions):
        return [(each["term"], each["id"], each["start"], each["end"]) for each in mentions]

    (tmp_path / "a.json").write_text('[{"text": "Kessaryn", "id": "c-1"}]')
    (tmp_path / "b.json").write_text('[{"text": "Casarin", "id": "c-2"}]')
    with running(Tones(), lists=tmp_path) as url, session(url) as client:
        client.configure({"vocabulary": "a"})
        client.append(speech("Kesserin", 1))
        client.buffer.clear()
        client.append(speech("one", "Kesserin", "two"))
        client.configure({"vocabulary": "b"})
        client.append(speech("Kesserin"))
        events, transcript = client.finish()
    expected = [("Kessaryn", "c-1", 1.8, 2.2), ("Casarin", "c-2", 2.6, 3.0)]
    assert found(of(events, "completed")[0].mentions) == found(transcript["mentions"]) == expected


@pytest.mark.parametrize(
    ("terms", "turns"),
    [
        ([], ["we sell acme", "global and cars"]),
        (["Acme Global"], ["we sell Acme Global and cars"]),
    ],
)
def test_a_pause_inside_a_listed_term_ends_no_turn(terms, turns):
    samples = tones.speech("we sell acme 0.9 global and cars 2", 24_000)
    with running(tones.tone_system(), terms) as url, session(url, "gpt-transcribe") as client:
        client.append((samples * 32767).astype("<i2").tobytes())
        completed = of(client.finish()[0], "completed")
    assert [each.transcript for each in completed] == turns
    assert [each["term"] for turn in completed for each in turn.mentions] == terms


def test_a_turns_language_is_the_sessions_or_else_that_of_its_text(client):
    def codes(*parts):
        client.append(speech(*parts))
        client.buffer.commit()
        return [each.code for each in client.until(COMPLETED)[-1].languages]

    assert (codes("one", "two", "three"), codes(1)) == (["en"], [])
    client.configure(transcription={"language": "de"})
    assert codes("one", "two", "three") == ["de"]


def test_either_language_field_replaces_the_other(client, system):
    for given, code in [({"language": "de"}, "de"), ({"languages": ["fr"]}, "fr")]:
        client.configure(transcription=given)
        assert system.streams[-1].options.language == code
    client.configure(transcription={"languages": ["fr", "de"]})
    assert system.streams[-1].options.language is None


@pytest.mark.parametrize("encoding", ["audio/pcmu", "audio/pcma"])
def test_g711(client, encoding):
    levels = Decoder(encoding).decode(bytes(range(256))).astype(int)
    samples = np.frombuffer(speech("two", "four", rate=8000), "<i2")
    client.configure(format={"type": "audio/pcm", "rate": 24000})
    assert client.configure(format={"type": encoding}).session.audio.input.format.type == encoding
    client.append(np.abs(samples[:, None] - levels).argmin(1).astype(np.uint8).tobytes(), 160)
    client.buffer.commit()
    completed = client.until(COMPLETED)[-1]
    assert (completed.transcript, completed.usage.seconds) == ("two four", 0.8)


def test_clear_drops_only_what_is_not_committed(client):
    client.configure(transcription={"keywords": ["Kessaryn"]})
    client.say("Kesserin")
    client.append(speech("Kesserin", "two", "three") + b"\0")
    client.buffer.clear()
    client.until("input_audio_buffer.cleared")
    client.buffer.commit()
    assert client.until("error")[-1].error.code == "input_audio_buffer_commit_empty"
    assert client.say("four") == "four"
    _, transcript = client.finish()
    assert [(w["text"], w["start"]) for w in transcript["words"]] == [
        ("Kessaryn", 0),
        ("four", 1.6),
    ]
    assert len(transcript["corrections"]) == 1


def test_updates_and_the_whole_transcript_keep_one_clock_through_a_change_of_format(client):
    client.configure(earmark={"updates": True, "terms": ["Kessaryn"]})
    client.append(speech("one"))
    (shown,) = client.until("earmark.update")
    assert (shown.words, shown.pending) == ([], "one")
    client.connection.session.update(session={"audio": {"input": {"format": {"rate": 16000}}}})
    client.append(speech(1, "Kesserin", rate=16000))
    client.connection.send({"type": "earmark.finish"})
    data = []
    while not data or data[-1]["type"] != "earmark.transcript":
        data.append(json.loads(client.connection.recv_bytes()))
    transcript = data[-1]["transcript"]
    assert (transcript["text"], transcript["duration"]) == ("one Kessaryn", 1.8)
    assert [word["start"] for word in transcript["words"]] == [0, 1.4]
    assert transcript["corrections"][0]["start"] == 1.4
    assert [word for each in data for word in each.get("words", ())] == transcript["words"]


def test_logprobs(client):
    client.configure(include=["item.input_audio_transcription.logprobs"])
    client.append(speech("one", "two"))
    client.buffer.commit()
    events = client.until(COMPLETED)
    tokens = [each for event in of(events, "delta") for each in event.logprobs]
    assert tokens == events[-1].logprobs
    assert [each.token for each in tokens] == ["one", " two"]
    assert tokens[0].logprob == pytest.approx(math.log(0.5), abs=1e-3)


def test_settings_that_have_no_effect_are_named(client):
    updated = client.configure(
        noise_reduction={"type": "near_field"}, turn_detection=VAD | {"threshold": 0.6}
    )
    assert updated.session.warnings == [
        "session.audio.input.noise_reduction: not used by tones",
        "session.audio.input.turn_detection.threshold: not used by tones",
    ]


def test_semantic_vad_is_served_as_server_vad_with_a_warning(client):
    shown = client.configure(turn_detection={"type": "semantic_vad", "eagerness": "low"}).session
    assert shown.audio.input.turn_detection.type == "server_vad"
    assert [warning.rpartition(".")[2] for warning in shown.warnings] == [
        "eagerness: not used by tones",
        "type: served as server_vad, so any pause ends a turn",
    ]
    client.append(speech("one", 1))
    assert client.until(COMPLETED)[-1].transcript == "one"


def update(**given):
    session = {"audio": {"input": {"transcription": {"keywords": ["Kessaryn"]}} | given}}
    return {"type": "session.update", "session": session}


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"type": "response.create"}, "'response.create' is not supported"),
        ({"type": "input_audio_buffer.commit"}, "no audio to commit"),
        ({"type": "input_audio_buffer.append"}, "base64"),
        ({"type": "input_audio_buffer.append", "audio": "é!"}, "base64"),
        ({"type": "input_audio_buffer.append", "audio": 3}, "base64"),
        ({"type": "session.update"}, "session must be an object"),
        ({"type": "session.update", "session": {"type": "realtime"}}, "be 'transcription'"),
        ({"type": "session.update", "session": {"audio": []}}, "audio: input should be an object"),
        ({"type": "session.update", "session": {"type": {"a": {}}}}, "be 'transcription'"),
        (
            {"type": "session.update", "session": {"earmark": {"style": "neat"}}},
            "readable, dictation",
        ),
        ({"type": "session.update", "session": {"earmark": {"strength": -1}}}, "strength"),
        (update(format={"type": "audio/opus"}), "format.type"),
        (update(format={"type": "audio/pcmu", "rate": 24000}), "always at 8000"),
        (update(turn_detection={"type": "client_vad"}), "be 'server_vad'"),
        (update(hotwords=["Exane"]), "session.audio.input.hotwords is not supported"),
        (update(transcription={"keywords": "Kessaryn"}), "keywords: input should be a valid list"),
        (update(transcription={"keywords": ["a"] * 10_001}), "10000"),
        (update(transcription={"model": "os:getcwd"}), "no model is named"),
        (update(transcription={"keywords": ["Kessaryn"], "language": "ja"}), "language ja"),
    ],
)
def test_an_error_names_its_event_and_changes_nothing(client, event, cause):
    client.connection.send_raw(json.dumps(event | {"event_id": "mine"}))
    (answer,) = client.until("error")
    assert (answer.error.type, answer.error.event_id) == ("invalid_request_error", "mine")
    assert cause in answer.error.message
    assert client.say("Kesserin") == "Kesserin"


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("", "invalid_json"),
        ("[" * 100_000, "invalid_json"),
        (b"\0\1", "invalid_json"),
        ("[]", "invalid_event"),
        ('{"type": ["a"]}', "invalid_event"),
        (json.dumps(update(transcription={"prompt": "a" * 2_000_000})), "too_large"),
        (json.dumps({"type": "input_audio_buffer.append", "audio": [[]] * 10**6}), "too_large"),
    ],
    ids=["empty", "deep", "binary", "no object", "no type", "long text", "many values"],
)
def test_a_message_that_is_no_event_leaves_the_session_open(client, message, code):
    client.connection.send_raw(message)
    assert client.until("error")[0].error.code == code
    assert client.say("one") == "one"


@pytest.mark.model
def test_the_real_model_writes_the_listed_names(parakeet):
    terms = [str(term) for term in Vocabulary.read(EXAMPLES / "sample.terms.txt")]
    samples = Recording(EXAMPLES / "sample.opus").read()
    at_24k = np.fft.irfft(np.fft.rfft(samples), len(samples) * 3 // 2)
    with running(parakeet) as url, session(url, "gpt-transcribe") as client:
        client.configure(transcription={"keywords": terms, "languages": ["en"]})
        client.append((at_24k * 32767).astype("<i2").tobytes() + speech(2))
        events, transcript = client.finish()
    assert " ".join(event.transcript for event in of(events, "completed")) == transcript["text"]
    assert len(of(events, "speech_stopped")) == len(of(events, "completed"))
    assert "Kessaryn" in transcript["text"]
    assert transcript["text"].endswith("remains strong.")


def test_a_doubt_about_the_list_is_in_the_sessions_warnings():
    with running(Tones()) as url, session(url) as client:
        (warning,) = client.configure({"terms": ["Ann Lee | Bob Ray"]}).session.warnings
    assert "sounds nothing like" in warning
