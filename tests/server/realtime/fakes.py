"""A system that hears a word in each tone, live, and a client that checks every event's type."""

import base64
import threading
from contextlib import contextmanager

import numpy as np
import openai
import pytest
from openai.types.realtime import RealtimeServerEvent
from pydantic import TypeAdapter
from websockets.exceptions import ConnectionClosed

from earmark.errors import UsageError
from earmark.recognition.live.stream import Update
from earmark.recognition.options import Options
from earmark.server.app import create_app
from earmark.server.work import WorkQueue
from earmark.transcript import Correction, Transcript, Word
from earmark.vocabulary import Vocabulary
from tests.server.fakes import Scripted
from tests.server.serving import serving
from tests.systems.fakes import FakeRecognizer

HERTZ = {"one": 300, "two": 400, "three": 500, "four": 600, "Kesserin": 700}
COMPLETED = "conversation.item.input_audio_transcription.completed"
DELTA = "conversation.item.input_audio_transcription.delta"
_TYPED = TypeAdapter(RealtimeServerEvent)


def speech(*parts, rate=24_000):
    """16-bit PCM. A word is 0.4 s of its tone, and a number is seconds of silence."""
    times = np.arange(round(0.4 * rate)) / rate
    pieces = [
        np.sin(2 * np.pi * HERTZ[part] * times) if part in HERTZ else np.zeros(round(part * rate))
        for part in parts
    ]
    return (np.concatenate(pieces) * 10_000).astype("<i2").tobytes()


class ToneStream:
    """The last word is pending until another one or a pause follows it."""

    def __init__(self, system, options, rate, pause):
        self._system, self.options, self._rate, self._pause = system, options, rate, pause
        self._rest, self._tenths, self._pending = np.zeros(0), 0, None
        self.skipped_terms, self.is_closed, self.fed = [], False, []

    def feed(self, samples):
        self.fed.append(len(samples) / self._rate)
        self._system.open.wait(60)
        if self._system.failure:
            raise self._system.failure
        self._rest, size, final = np.concatenate([self._rest, samples]), self._rate // 10, []
        while len(self._rest) >= size:
            frame, self._rest = self._rest[:size], self._rest[size:]
            final += self._hear(frame)
        return self._update(final)

    def _hear(self, frame):
        start, end, last = self._tenths / 10, (self._tenths + 1) / 10, self._pending
        self._tenths += 1
        if np.abs(frame).max() < 100:
            return self._release() if last and end - last.end > self._pause - 0.01 else []
        hertz = 10 * np.abs(np.fft.rfft(frame)).argmax()
        text = next((text for text, pitch in HERTZ.items() if pitch == hertz), "noise")
        goes_on = last and (last.text, last.end) == (text, start)
        self._pending = Word(text, last.start if goes_on else start, end, 0.5)
        return [last] if last and not goes_on else []

    def _release(self):
        last, self._pending = self._pending, None
        return [last] if last else []

    def _update(self, words):
        corrections = []
        for index, word in enumerate(words):
            if word.text == "Kesserin" and self.options.terms:
                term = self.options.terms[0].text
                words[index] = Word(term, word.start, word.end, 0.5)
                corrections.append(Correction(term, word.text, word.start, word.end))
        pending = self._pending.text if self._pending else ""
        start = self._pending and self._pending.start
        return Update(words, pending, bool(pending), corrections, pending_start=start)

    def flush(self):
        return self._update(self._release())

    def set_vocabulary(self, vocabulary):
        self.options = Options.of(vocabulary, self.options.strength)

    def transcript(self):
        return Transcript("", [], [], [], system="tones", suggestions=[], style=self.options.style)

    def close(self):
        self.is_closed = True


class Tones(FakeRecognizer):
    """While `open` is clear, its streams stay at work. `files` transcribes the uploads."""

    name = "tones"

    def __init__(self):
        self.files, self.streams, self.failure = Scripted(), [], None
        self.open = threading.Event()
        self.open.set()

    def recognize_mono(self, recording, options):
        return self.files.recognize_mono(recording, options)

    def stream(self, vocabulary, *, sample_rate, pause_seconds=0.8, **given):
        if given["language"] == "ja":
            raise UsageError("tones does not know the language ja")
        stream = ToneStream(self, Options.of(vocabulary, **given), sample_rate, pause_seconds)
        self.streams.append(stream)
        return stream


@contextmanager
def running(system, terms=(), **access):
    with serving(create_app(WorkQueue(system, 32, 10**7), Vocabulary(terms), **access)) as url:
        try:
            yield url
        finally:
            if isinstance(system, Tones):
                system.open.set()
                system.files.open.set()


class Client:
    def __init__(self, connection):
        self.connection, self.buffer = connection, connection.input_audio_buffer

    def configure(self, earmark=None, include=None, **given):
        session = {"type": "transcription", "audio": {"input": given}}
        session |= {"earmark": earmark} if earmark else {}
        self.connection.session.update(session=session | ({"include": include} if include else {}))
        return self.until("session.updated", "error")[-1]

    def append(self, audio, size=4800):
        for first in range(0, len(audio), size):
            self.buffer.append(audio=base64.b64encode(audio[first : first + size]).decode())

    def say(self, *parts, rate=24_000):
        """The completed text of these parts, committed as one turn."""
        self.append(speech(*parts, rate=rate))
        self.buffer.commit()
        return self.until("conversation.item.done")[-2].transcript

    def finish(self):
        self.connection.send({"type": "earmark.finish"})
        *events, last = self.until("earmark.transcript")
        return events, last.transcript

    def closed(self):
        """The close frame, which must come with no `error` before it."""
        with pytest.raises(ConnectionClosed) as closed:
            self.until()
        return closed.value.rcvd

    def until(self, *types):
        events = []
        while not (events and events[-1].type in types):
            data = self.connection._connection.recv(timeout=120)
            events.append(event := self.connection.parse_event(data))
            if not event.type.startswith("earmark."):
                _TYPED.validate_json(data)
            assert event.type != "error" or "error" in types, event
        return events


@contextmanager
def connected(url, model="gpt-live-transcribe", key="unused", **options):
    """The client, before `session.created` is read."""
    with (
        openai.OpenAI(base_url=f"{url}/v1", api_key=key) as client,
        client.realtime.connect(model=model, **options) as connection,
    ):
        yield Client(connection)


@contextmanager
def session(url, *arguments, **options):
    with connected(url, *arguments, **options) as client:
        (client.created,) = client.until("session.created")
        yield client
