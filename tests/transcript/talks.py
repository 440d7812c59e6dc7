"""Transcripts with made-up times."""

from earmark import Transcript
from earmark.transcript import Word, segment


def talk(*turns, **fields):
    """Each turn is a speaker, a start and a text. A word takes half a second."""
    words = [
        Word(word, start + n / 2, start + (n + 1) / 2, 0.9, speaker)
        for speaker, start, text in turns
        for n, word in enumerate(text.split())
    ]
    return Transcript(" ".join(word.text for word in words), words, segment(words), **fields)


def interview(first="Speaker 1", second="Speaker 2", **fields):
    turns = (first, 0, "Hello there. Sales grew?"), (second, 2, "They did."), (first, 4, "Good.")
    return talk(*turns, **fields)
