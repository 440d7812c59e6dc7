"""Calls with a side on each channel: words lost, and how well they are told from stereo.

python -m benchmarks.channels DATA words|detection
"""

import argparse
import io
import logging
import time
from itertools import islice
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

import earmark
from earmark.audio import SAMPLE_RATE, Recording
from earmark.channels.detect import find_sides
from earmark.language.text import letters
from tests.channels.stereo import DIFFERENT, ORDINARY, gain, in_turns, room
from tests.media import media

SECONDS = 45
PAIRS = [
    ("calls/amazon", "panels/one"),
    ("conversations/RES0045", "calls/3m"),
    ("panels/three", "conversations/CAR0002"),
    ("conversations/RES0009", "panels/five-telephone"),
    ("panels/nine", "conversations/RES0116"),
]


def talk(data, name, start):
    blocks = islice(Recording(data / f"{name}.opus").blocks(), start + SECONDS + 2)
    samples = np.concatenate(list(blocks))[start * SAMPLE_RATE :][: SECONDS * SAMPLE_RATE]
    return samples * (0.05 / samples.std())


def words(system, talks):
    """Each side's word errors against the transcript of that talk alone."""

    def said(*channels, **options):
        array = np.stack(channels, 1).astype("f4")
        transcript = system.transcribe(array, sample_rate=SAMPLE_RATE, **options)
        sides = {}
        for word in transcript.words:
            sides.setdefault(word.speaker, []).append(letters(word.text))
        return list(sides.values()) or [[]]

    for a, b in talks:
        first, second = in_turns(a, b)
        at_once, turns = [said(a)[0], said(b)[0]], [said(first)[0], said(second)[0]]
        cases = {
            "at once, mixed": (at_once, said(a, b, channels="mix")),
            "at once": (at_once, said(a, b)),
            "at once, 25 dB": (at_once, said(a + gain(b, -25), b + gain(a, -25))),
            "at once, mix and microphone": (at_once, said(a + b, a)),
            "in turns, 25 dB": (turns, said(first + gain(second, -25), second + gain(first, -25))),
            "in turns, a room at 20 dB": (
                turns,
                said(first + gain(room(second), -20), second + gain(room(first, seed=1), -20)),
            ),
        }
        for name, (alone, found) in cases.items():
            errors = [min(Levenshtein.distance(own, each) for each in found) for own in alone]
            rates = [
                f"{n}/{len(own)} {n / len(own):.1%}" for n, own in zip(errors, alone, strict=True)
            ]
            print(f"{name:28}{len(found)} speakers  {'  '.join(rates)}", flush=True)


def detection(talks):
    seconds = []
    for kinds, expected in ((DIFFERENT, True), (ORDINARY, False)):
        wrong = []
        for kind, make in kinds.items():
            for a, b in talks:
                stereo = np.stack(make(a, b), 1).astype("f4")
                coded = io.BytesIO(media("ogg", "libopus", stereo.clip(-1, 1)))
                for form, recording in (
                    ("", Recording(stereo, SAMPLE_RATE)),
                    (" as Opus", Recording(coded)),
                ):
                    start = time.process_time()
                    if (len(find_sides(recording)) > 1) != expected:
                        wrong.append(kind + form)
                    if form and not expected:
                        seconds.append(time.process_time() - start)
        total = 2 * len(kinds) * len(talks)
        print(f"{'different' if expected else 'ordinary'}: {len(wrong)} of {total} wrong {wrong}")
    print(f"checking ordinary stereo Opus: {60 * np.mean(seconds) / SECONDS:.2f} s a minute")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["words", "detection"])
    parser.add_argument("--start", type=int, default=60, help="seconds into each recording")
    parser.add_argument("--pairs", type=int, default=len(PAIRS))
    arguments = parser.parse_args()
    logging.getLogger("earmark").setLevel(logging.ERROR)
    talks = [
        [talk(arguments.data, name, arguments.start) for name in pair]
        for pair in PAIRS[: arguments.pairs]
    ]
    if arguments.what == "words":
        words(earmark.load(threads=1), talks)
    else:
        detection(talks)


if __name__ == "__main__":
    main()
