"""Made-up talk: each word's voiceprint is its speaker's, with as much noise as real ones have."""

import numpy as np

from earmark.speakers.voiceprints import Voiceprints
from earmark.transcript import Word

WIDTH, FRAMES = 64, 4
SENTENCE = "We grew in every one of our markets during the year just ended."


def voice(speaker):
    """Two voices lie at a squared distance of 3."""
    return np.eye(WIDTH)[speaker] * 1.5**0.5


def talk(turns, seed=0, distance=3):
    """Words, voiceprints and true speakers, from pairs of a speaker and a text."""
    said = [(speaker, text) for speaker, texts in turns for text in texts.split()]
    words = [Word(text, n * 0.32, (n + 1) * 0.32) for n, (_, text) in enumerate(said)]
    speakers = [speaker for speaker, _ in said]
    voices = {speaker: voice(speaker) * (distance / 3) ** 0.5 for speaker in set(speakers)}
    noise = np.random.default_rng(seed).normal(0, (6.8 / FRAMES / WIDTH) ** 0.5, (len(said), WIDTH))
    means, zeros = np.array([voices[each] for each in speakers]) + noise, np.zeros(len(said))
    return words, Voiceprints(means, zeros + FRAMES, zeros, zeros), speakers


def in_order_heard(labels):
    order = {label: n for n, label in enumerate(dict.fromkeys(labels))}
    return [order[label] for label in labels]
