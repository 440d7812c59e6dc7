"""Systems that a user wrote against the release. They need no model."""

import earmark
from earmark.transcript import Correction, Segment, SkippedTerm, Word


class Minimal:
    """Takes only the arguments that every system must, so any new one that is passed fails."""

    def transcribe(self, audio, vocabulary, *, sample_rate):
        return earmark.Transcript(" ".join([f"{len(audio) / sample_rate:.2f}", *vocabulary]))


class Echo:
    """Writes what it was given, and fills every field of a transcript."""

    def __init__(self, first="Heard", last="today", fails_on=None):
        self.first, self.last, self.fails_on = first, last, fails_on

    def transcribe(self, audio, vocabulary, *, sample_rate, strength=1.0, language=None):
        if self.fails_on in vocabulary:
            raise earmark.EarmarkError(f"cannot hear {self.fails_on}")
        text = " ".join([self.first, *vocabulary, f"x{strength}", f"in-{language}", self.last])
        words = [Word(word, n / 4, (n + 1) / 4, 0.5) for n, word in enumerate(text.split())]
        return earmark.Transcript(
            text,
            words,
            [Segment(text, 0.0, words[-1].end)],
            [Correction(self.first, "Herd", 0.0, 0.25)],
            [SkippedTerm("北京", "not in this alphabet")],
        )
