"""Ways of putting two talks of the same length on two channels."""

from functools import cache
from pathlib import Path

import numpy as np

from earmark.audio import SAMPLE_RATE, Recording
from tests.audio.sounds import clock, fan, harmonics, hiss, knock


def seconds(talk):
    return len(talk) / SAMPLE_RATE


def gain(talk, decibels):
    return talk * 10 ** (decibels / 20)


def delayed(talk, delay):
    return np.pad(talk, (round(delay * SAMPLE_RATE), 0))[: len(talk)]


def room(talk, decay=0.6, seed=0):
    """All echo and no direct sound, which falls by 60 dB in `decay` seconds."""
    response = hiss(decay, seed) * 10 ** (-3 * clock(decay) / decay)
    size = 1 << (len(talk) + len(response)).bit_length()
    spectrum = np.fft.rfft(talk, size) * np.fft.rfft(response / np.linalg.norm(response), size)
    return np.fft.irfft(spectrum)[: len(talk)]


def in_turns(a, b):
    is_first = clock(seconds(a)) % 14 < 7
    return a * is_first, b * ~is_first


def leaking(a, b, decibels):
    return a + gain(b, decibels), b + gain(a, decibels)


def tune(like, seed):
    """Two notes a second, as loud as `like`."""
    pitches = 220 * 2 ** (np.random.default_rng(seed).integers(18, size=len(like) // 8000 + 1) / 12)
    time = clock(0.5)
    notes = np.concatenate(
        [harmonics(2 * np.pi * hertz * time, 5) * np.exp(-2 * time) for hertz in pitches]
    )
    return notes[: len(like)] * like.std() / notes.std()


def filtered(talk, lowest, highest):
    hertz = np.fft.rfftfreq(len(talk), 1 / SAMPLE_RATE)
    return np.fft.irfft(np.fft.rfft(talk) * ((lowest <= hertz) & (hertz <= highest)), len(talk))


def microphones(talks, decibels):
    """One for each talk, which also hears the others, a little late and with the room's echoes."""
    heard = [gain(delayed(x, 0.004) + room(x, 0.4, n) / 2, decibels) for n, x in enumerate(talks)]
    return [x + sum(heard) - heard[n] + hiss(seconds(x), n) / 30 for n, x in enumerate(talks)]


def _echoing(a, b):
    first, second = in_turns(a, b)
    return first, second + gain(delayed(first, 0.3), -20)


def _one_room(a, b):
    first, second = in_turns(a, b)
    return first + gain(room(second), -20), second + gain(room(first, seed=1), -20)


DIFFERENT = {
    "at once": lambda a, b: (a, b),
    "at once, leaking": lambda a, b: leaking(a, b, -25),
    "one side quiet": lambda a, b: (a, gain(b, -25)),
    "in turns": in_turns,
    "in turns, leaking": lambda a, b: leaking(*in_turns(a, b), -15),
    "in turns, noisy": lambda a, b: [x + fan(seconds(a), n) for n, x in enumerate(in_turns(a, b))],
    "an echo on the line": _echoing,
    "two microphones in a room": _one_room,
    "alike until the last 5 s": lambda a, b: (a, np.concatenate([a[:-80_000], b[-80_000:]])),
    "silent until the last 3 s": lambda a, b: (a, b * (clock(seconds(a)) > seconds(a) - 3)),
    "mono for the first 5 s": lambda a, b: (a, np.concatenate([a[:80_000], b[80_000:]])),
    "a mix and its microphone": lambda a, b: (a + b, a),
    "a mix and its microphone, in turns": lambda a, b: (sum(in_turns(a, b)), in_turns(a, b)[0]),
    "a mix and its faint microphone": lambda a, b: (a + b, gain(a, -20)),
    "a microphone and a later mix": lambda a, b: (a, gain(delayed(a, 0.047), -10) + b),
}
ORDINARY = {
    "the same": lambda a, b: (a, a),
    "one quieter": lambda a, b: (a, gain(a, -15) + hiss(seconds(a)) / 20),
    "antiphase": lambda a, b: (a, hiss(seconds(a)) / 5 - a),
    "delayed 20 ms": lambda a, b: (a, delayed(a, 0.02)),
    "delayed 500 ms": lambda a, b: (a, delayed(a, 0.5)),
    "delayed 4 s": lambda a, b: (a, delayed(a, 4)),
    "delayed, inverted and filtered": lambda a, b: (-filtered(delayed(a, 2.5), 300, 3400) / 3, a),
    "one without bass": lambda a, b: (a, filtered(a, 1000, 8000) + hiss(seconds(a)) / 100),
    "one clipped": lambda a, b: (np.clip(30 * a, -1, 1), a),
    "dry and reverberant": lambda a, b: (a, room(a, 1.5)),
    "both reverberant": lambda a, b: (room(a), room(a, seed=1)),
    "panned by 6 dB": lambda a, b: leaking(*in_turns(a, b), -6),
    "one silent": lambda a, b: (a, 0 * a),
    "one humming": lambda a, b: (a, 0.05 * harmonics(2 * np.pi * 50 * clock(seconds(a)), 9)),
    "one hissing": lambda a, b: (a, 5 * hiss(seconds(a))),
    "one with a knock": lambda a, b: (a, knock(seconds(a))),
    "both noisy": lambda a, b: (a + 2 * hiss(seconds(a)), a + 2 * hiss(seconds(a), 1)),
    "one with music": lambda a, b: (a, tune(a, 0)),
    "over stereo music": lambda a, b: (a + tune(a, 0) / 5, a + tune(a, 1) / 5),
}


@cache
def talks():
    """The two samples, cut to the 12 s of the shorter. Each has a voice from start to end."""
    folder = Path(__file__).parents[2] / "examples"
    both = [
        Recording(folder / name).read()[: 12 * SAMPLE_RATE]
        for name in ("sample.opus", "dialogue.opus")
    ]
    return [talk * (0.05 / talk.std()) for talk in both]


def array(*channels):
    return Recording(stacked(*channels), SAMPLE_RATE)


def stacked(*channels):
    return np.stack(channels, axis=1).astype(np.float32)
