"""Systems that hear the clips of `tests.lab.dataset.samples` without a model."""

import os
import signal
import threading
from pathlib import Path
from typing import ClassVar

from earmark.decoding.windows import Passage
from earmark.errors import ModelError
from earmark.systems.base import Settings, System
from earmark.systems.windowed import WindowedSystem
from earmark.transcript import SkippedTerm, Transcript, Word
from tests.lab.dataset.samples import TENTH, TERMS, TEXTS


def number_of(samples):
    return round(len(samples) / TENTH) - 1


def heard(number, terms, bonus=2):
    """A name needs the list and a bonus of 2. From 3, the list's last term is inserted too."""
    text = TEXTS[number]
    if TERMS[number] not in terms or bonus < 2:
        text = text.replace(TERMS[number], "something")
    return f"{text} {terms[-1]}" if terms and bonus >= 3 else text


class LocalSettings(Settings):
    bonus: float = 2
    beam: int = 1
    grid: ClassVar = {"bonus": [3, 2, 1], "beam": [1, 2]}


class Local(WindowedSystem):
    settings_type = LocalSettings
    model = "fake@1"
    encoded: ClassVar[list] = []
    failing: ClassVar[set] = set()
    """Of (clip number, length of the list)."""

    def _load(self, setup):
        self.model = setup.model or self.model

    def _encode(self, samples):
        self.encoded.append(number_of(samples))
        return number_of(samples)

    def _decoder(self, request):
        terms = [term.text for term in request.terms]

        def decode(number):
            if (number, len(terms)) in self.failing:
                raise ModelError("out of order")
            words = heard(number, terms, self.settings.bonus).split()
            return Passage([Word(word, 0.0, 0.05) for word in words])

        return decode, [SkippedTerm("Citi", "too short")] if "Citi" in terms else []


class Hosted(System):
    """Answers only when as many calls as it allows are waiting."""

    settings_type = Settings
    model = "fake"
    concurrency = 3

    def _load(self, setup):
        self._together = threading.Barrier(self.concurrency, timeout=30)

    def _transcribe(self, recording, request):
        self._together.wait()
        return Transcript(heard(number_of(recording.read()), [t.text for t in request.terms]))


class Own:
    """A user's own. It logs its calls, and kills its process on the call that DIE_AT counts."""

    def __init__(self, bonus=2):
        self._bonus, self._calls = bonus, 0

    def transcribe(self, audio, vocabulary, *, sample_rate):
        self._calls += 1
        if str(self._calls) == os.environ.get("DIE_AT"):
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        if "CALL_LOG" in os.environ:
            with Path(os.environ["CALL_LOG"]).open("a") as log:
                print(number_of(audio), len(vocabulary), file=log)
        return Transcript(heard(number_of(audio), vocabulary, self._bonus))
