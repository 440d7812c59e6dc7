"""Systems that need no model, and an app round one."""

import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from earmark.server.app import create_app
from earmark.server.work import WorkQueue
from earmark.transcript import Correction, SkippedTerm, Transcript, Word, segment
from earmark.vocabulary import Vocabulary
from tests.media import media, tone
from tests.server.serving import serving
from tests.systems.fakes import FakeRecognizer

PLAIN = "Welcome to the Kesserin call. We bought Dravonix labs today."
MISHEARD = {"Kessaryn": "Kesserin", "Dravonyx Labs": "Dravonix labs"}


def recording(seconds=5.0, hertz=440):
    return ("call.wav", media("wav", "pcm_s16le", tone(seconds, hertz=hertz)))


class Scripted(FakeRecognizer):
    """Hears `PLAIN`, a word each half second, and mends the listed names of `MISHEARD`.

    While `open` is clear it stays at work, reporting progress.
    """

    name = model = "scripted"

    def __init__(self):
        self.requests, self.open = [], threading.Event()
        self.open.set()

    def recognize_mono(self, recording, request):
        self.requests.append(request)
        samples = recording.read()
        while not self.open.wait(0.01):
            request.progress(1.0, 4.0)
        return self._heard(samples, [term.text for term in request.terms])

    def _heard(self, samples, terms):
        text, corrections = PLAIN, []
        for term, heard in MISHEARD.items():
            if term in terms:
                start = len(PLAIN.partition(heard)[0].split()) / 2
                corrections.append(Correction(term, heard, start, start + len(term.split()) / 2))
                text = text.replace(heard, term)
        words = [Word(word, n / 2, n / 2 + 0.4, 0.9) for n, word in enumerate(text.split())]
        skipped = [SkippedTerm(term, "too short") for term in terms if len(term) == 1]
        return Transcript(text, words, segment(words), corrections, skipped)


class Echo(Scripted):
    """Says the pitch of its recording and the terms that it was given, with no times."""

    concurrency = 4

    def _heard(self, samples, terms):
        hertz = np.abs(np.fft.rfft(samples)).argmax() * 16_000 / len(samples)
        return Transcript("; ".join([f"{hertz:.0f}", *terms]))


class Pitches(Echo):
    """`Echo`, as one timed word."""

    def _heard(self, samples, terms):
        text = super()._heard(samples, terms).text
        return Transcript(text, [Word(text, 0, 1)])


class Dialogue(Scripted):
    """Gives each sentence its own speaker when asked to, and doubts `bought`."""

    def recognize_mono(self, recording, request):
        heard = super().recognize_mono(recording, request)
        words = heard.words
        if request.speakers:
            names = [*(voice.name for voice in request.voices), "Speaker 1", "Speaker 2"]
            words = [replace(word, speaker=names[word.start >= 2.5]) for word in words]
        doubted = [Correction("Bort", "bought", 3.0, 3.4, 0.42)]
        return replace(heard, words=words, segments=segment(words), suggestions=doubted)


class Fixed(Scripted):
    """Always answers with the same transcript."""

    def __init__(self, transcript):
        super().__init__()
        self._transcript = transcript

    def _heard(self, samples, terms):
        return self._transcript


class Held:
    """A user's own system. It makes `began` in its folder, and answers once `go` is there."""

    def __init__(self, folder):
        self._folder = Path(folder)

    def transcribe(self, audio, vocabulary, *, sample_rate):
        (self._folder / "began").touch()
        until((self._folder / "go").exists)
        return Transcript(" ".join(vocabulary))


@contextmanager
def running(system, terms=(), key=None, queue=32, max_bytes=10**7):
    with serving(create_app(WorkQueue(system, queue, max_bytes), Vocabulary(terms), key)) as url:
        try:
            yield url
        finally:
            system.open.set()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
