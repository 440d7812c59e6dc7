"""`stream=true`, as OpenAI's own client reads it."""

import json
import math
from dataclasses import replace

import httpx
import openai
import pytest
from openai.types.audio import TranscriptionStreamEvent
from pydantic import TypeAdapter

from earmark.errors import InputError, ModelError
from earmark.server import streaming
from earmark.transcript import Passage, Transcript, Word
from tests.server.fakes import PLAIN, Dialogue, Echo, Fixed, running, until
from tests.server.test_app import CALL, FIXED, NAMES, ROUTE, client_of, refusal, transcribe


class Windows(Dialogue):
    """Reports three words at a time, and stays at work after the first three if `open` is clear."""

    failure = said = None
    has_stopped = False

    def recognize_mono(self, recording, request):
        heard = self.said or Dialogue().recognize_mono(recording, request)
        try:
            for first in range(0, len(heard.words), 3):
                if request.on_final:
                    words = [replace(w, speaker=None) for w in heard.words[first:][:3]]
                    request.on_final(Passage(words))
                while not self.open.wait(0.01):
                    request.progress(1.0, 4.0)
                if self.failure:
                    raise self.failure
        finally:
            self.has_stopped = True
        return heard


@pytest.fixture
def system():
    return Windows()


@pytest.fixture
def client(system):
    with running(system, queue=1) as url, client_of(url) as opened:
        yield opened


def streamed(client, **fields):
    """The deltas, the segments and `done`."""
    *events, done = transcribe(client, stream=True, **fields)
    for event in (*events, done):
        TypeAdapter(TranscriptionStreamEvent).validate_python(event.to_dict())
    deltas = [event for event in events if event.type == "transcript.text.delta"]
    assert done.type == "transcript.text.done"
    assert "".join(event.delta for event in deltas) == done.text
    return deltas, events[len(deltas) :], done


def test_a_delta_comes_while_the_work_goes_on_and_holds_its_place_in_the_queue(client, system):
    system.open.clear()
    events = transcribe(client, stream=True)
    assert next(events).delta == "Welcome to the"
    assert refusal(client).status_code == 429
    system.open.set()
    assert list(events)[-1].text == PLAIN


@pytest.mark.parametrize("format", ["json", "text"])
def test_done_tells_what_json_does(client, format):
    deltas, _, done = streamed(client, keywords=[*NAMES, "Q"], response_format=format)
    assert (len(deltas), done.text, done.duration) == (4, FIXED, 5)
    assert [each["term"] for each in done.corrections + done.skipped_terms] == [*NAMES, "Q"]


def test_diarized_json_has_its_segments_before_done(client):
    _, segments, _ = streamed(client, response_format="diarized_json")
    whole = transcribe(client, response_format="diarized_json")
    assert [each.to_dict() for each in segments] == [each.to_dict() for each in whole.segments]
    assert [each.speaker for each in segments] == ["A", "B"]


@pytest.mark.parametrize("fields", [{}, {"keywords": ["Exane"]}])
def test_readable_deltas_do_not_cut_a_number(client, system, fields):
    said = "So, um, the margin was twenty two point five percent in the the third quarter of it."
    words = [Word(text, n / 2, n / 2 + 0.4) for n, text in enumerate(said.split())]
    system.said = Transcript(said, words)
    fields = fields | {"extra_body": {"style": "readable"}}
    _, _, done = streamed(client, **fields)
    assert done.text == transcribe(client, **fields).text
    assert "22.5%" in done.text


def test_logprobs_come_with_each_delta_and_with_the_whole(client):
    deltas, _, done = streamed(client, include=["logprobs"])
    assert ["".join(p.token for p in each.logprobs) for each in deltas] == [d.delta for d in deltas]
    whole = transcribe(client, include=["logprobs"]).logprobs
    assert [each.to_dict() for each in done.logprobs] == [each.to_dict() for each in whole]
    assert "".join(each.token for each in whole) == PLAIN
    assert (whole[1].bytes, whole[1].logprob) == (list(b" to"), round(math.log(0.9), 4))


def test_a_system_with_no_windows_gives_one_delta_and_no_made_up_logprobs():
    with running(Echo()) as url, client_of(url) as client:
        (delta,), _, done = streamed(client, include=["logprobs"])
    assert (delta.delta, delta.logprobs, done.logprobs) == ("440", None, None)
    assert done.warnings == ["logprobs: scripted gives no confidence for its words"]


def test_silence_gives_only_done():
    with running(Fixed(Transcript("", []))) as url, client_of(url) as client:
        assert streamed(client)[0] == []


def test_a_failure_before_the_first_event_has_its_status(client):
    assert refusal(client, stream=True, file=("a.wav", b"junk")).status_code == 400
    assert streamed(client)[2].text == PLAIN


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (ModelError("the encoder failed"), "the encoder failed"),
        (InputError("too long"), "too long"),
        (KeyError("secret"), "the server failed;"),
    ],
)
def test_a_later_failure_is_an_error_event_and_there_is_no_done(client, system, failure, message):
    system.failure = failure
    events = transcribe(client, stream=True)
    assert next(events).delta == "Welcome to the"
    with pytest.raises(openai.APIError, match=message):
        next(events)
    url = str(client.base_url.join(ROUTE))
    lines = httpx.post(url, files={"file": CALL}, data={"stream": "true"}).text.split("\n\n")
    kinds = [json.loads(line.removeprefix("data: "))["type"] for line in lines if line]
    assert kinds == ["transcript.text.delta", "error"]


def test_a_quiet_stream_is_kept_alive_and_its_work_stops_when_it_is_left(system, monkeypatch):
    monkeypatch.setattr(streaming, "_KEEP_ALIVE_SECONDS", 0.01)
    system.open.clear()
    with running(system, queue=1) as url:
        form = {"files": {"file": CALL}, "data": {"stream": "true"}, "timeout": 60}
        with httpx.stream("POST", url + ROUTE, **form) as answer:
            assert answer.headers["content-type"].startswith("text/event-stream")
            assert ": at work" in answer.iter_lines()
        until(lambda: system.has_stopped)
        system.open.set()
        until(lambda: httpx.post(url + ROUTE, **form).status_code == 200)
