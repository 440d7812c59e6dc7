"""A stand-in for speech and for a model: each word is a tone, and its pitch says which."""

import numpy as np

from earmark.recognition.settings import Settings
from earmark.systems.local import LocalRecognizer
from earmark.systems.recognizer import LoadOptions
from earmark.transcript import Passage, Word
from earmark.transcript.edits import Edit, edited_words

LEXICON = (
    "we sell boats and cars to people in the north. who like um twenty five percent of them. "
    "acme global widget holdings group kessarin comma period. new line"
).split()
WORD_SECONDS, GAP_SECONDS = 0.3, 0.1
RATE, HOP = 16_000, 160


def pitch(index):
    return 300 + 100 * index


def speech(text, rate=RATE, gain=0.3):
    """A number in the text is that many seconds of silence."""
    parts, time = [], np.arange(round(WORD_SECONDS * rate)) / rate
    for word in text.split():
        if word[0].isdigit():
            parts.append(np.zeros(round(float(word) * rate)))
        else:
            tone = gain * np.sin(2 * np.pi * pitch(LEXICON.index(word)) * time)
            parts += tone, np.zeros(round(GAP_SECONDS * rate))
    return np.concatenate(parts).astype(np.float32)


def said(text):
    return " ".join(word for word in text.split() if not word[0].isdigit())


class ToneModel:
    """As a real one does, it misreads a word that the end of its window cuts short."""

    window_seconds, margin_seconds, windows_at_once, skips_silence = 24, 1, 1, True
    checkpoint = "tones"

    def __init__(self):
        self.seconds_encoded, self.passes, self.fails_on = 0.0, 0, ()

    def encode(self, samples, known=0.0, live=False):
        self.seconds_encoded += len(samples) / RATE
        self.passes += 1
        if self.passes in self.fails_on:
            return []
        levels = samples[: len(samples) // HOP * HOP].reshape(-1, HOP).std(axis=1)
        edges = np.flatnonzero(np.diff(np.r_[0, levels > 1e-3, 0]))
        words = []
        for start, stop in edges.reshape(-1, 2).tolist():
            hertz = np.abs(np.fft.rfft(samples[start * HOP : stop * HOP], RATE // 10)).argmax() * 10
            text = LEXICON[round((hertz - pitch(0)) / 100) % len(LEXICON)]
            is_whole = stop - start >= 100 * WORD_SECONDS - 2
            if is_whole or stop == len(levels):
                words.append(Word(text if is_whole else "guess", start / 100, stop / 100, 0.9))
        return words


class Respelling:
    """Writes a term wherever its words, or those of its first sounds-like, are all there."""

    reports_corrections = True

    def __init__(self, options):
        self.terms, self.skipped = options.terms, []

    def decode(self, words):
        text, edits = " ".join(word.text for word in words), []
        for term in self.terms:
            heard = (*term.sounds_like, term.text)[0].lower()
            at = text.find(heard)
            while at >= 0:
                edits.append(Edit(at, at + len(heard), term.text, term.text))
                at = text.find(heard, at + 1)
        return (
            edited_words(words, sorted(edits, key=lambda e: e.start)) if edits else Passage(words)
        )


class ToneRecognizer(LocalRecognizer):
    model_type = staticmethod(lambda model, scheduler, device: ToneModel())

    def method_for(self, options):
        return Respelling(options)


def tone_system():
    return ToneRecognizer(LoadOptions("tones"), Settings())
