"""Systems that hear the clips of `tests.lab.dataset.samples` without a model."""

import os
import signal
import threading
from pathlib import Path
from typing import ClassVar

from earmark.errors import ModelError
from earmark.recognition.settings import Settings
from earmark.systems.local import LocalRecognizer
from earmark.transcript import Passage, SkippedTerm, Transcript, Word
from tests.lab.dataset.samples import TENTH, TERMS, TEXTS
from tests.systems.fakes import FakeRecognizer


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


class Local:
    """A model."""

    window_seconds, margin_seconds, windows_at_once, skips_silence = 24, 1, 1, False
    download = None
    encoded: ClassVar[list] = []
    failing: ClassVar[set] = set()
    """Of (clip number, length of the list)."""
    languages: ClassVar[set] = set()

    def __init__(self, model, scheduler, device):
        self.checkpoint = model or "fake@1"

    def encode(self, samples, known=0, live=False):
        self.encoded.append(number_of(samples))
        return number_of(samples)


class LocalMethod:
    reports_corrections = True

    def __init__(self, options, settings):
        self._terms, self._bonus = [term.text for term in options.terms], settings.bonus
        Local.languages.add(options.language)
        self.skipped = [SkippedTerm("Citi", "too short")] if "Citi" in self._terms else []

    def decode(self, number):
        if (number, len(self._terms)) in Local.failing:
            raise ModelError("out of order")
        words = heard(number, self._terms, self._bonus).split()
        return Passage([Word(word, 0.0, 0.05) for word in words])


class LocalSystem(LocalRecognizer):
    model_type, settings_type, devices = Local, LocalSettings, ("cpu",)

    def method_for(self, options):
        return LocalMethod(options, self.settings)


class Hosted(FakeRecognizer):
    """Answers only when as many calls as it allows are waiting."""

    concurrency = 3

    def __init__(self, load, settings):
        self.name = load.name
        self._together = threading.Barrier(self.concurrency, timeout=30)

    def recognize_mono(self, recording, options):
        self._together.wait()
        return Transcript(heard(number_of(recording.read()), [t.text for t in options.terms]))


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
