"""Decoding again the speech for which a transducer emitted no tokens."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from typing import Protocol

import numpy as np

from earmark.audio import SAMPLE_RATE, Samples
from earmark.audio.levels import loudness, quietest
from earmark.decoding.pieces import Floats, Pieces
from earmark.decoding.transducer import TokenSequence, Transducer, greedy

# On real calls, breaths, fillers and the edges of words are loud for up to 0.75 s between tokens.
_LEAST_LOUD_SECONDS = 1.0
_SPEECH_RANGE_DECIBELS = 15
_STEADY_DECIBELS = 6  # Noise and tones vary by less.
# A retry of a cough or music gives a word or two, with low probability.
_FEWEST_TOKENS = 4
_LEAST_MEAN_LOG_PROB = -0.4
_MARKS = frozenset(".,?!")


class TransducerModel(Transducer, Protocol):
    def encode(self, samples: Samples) -> Floats: ...


def decode_with_retries(model: TransducerModel, samples: Samples) -> TokenSequence:
    """The greedy decoding, with each loud stretch that has no tokens tried again on its own."""
    path = greedy(model, model.encode(samples))
    hop = round(model.pieces.frame_seconds * SAMPLE_RATE)
    for gap in _loud_gaps(path, loudness(samples), model.pieces.frame_seconds):
        cuts = [gap.start, gap.stop]
        if not path.tokens:  # Encoding the same audio again would give the same result.
            third = len(samples) // 3
            cuts.insert(1, (third + quietest(samples[third : 2 * third])) // hop)
        for start, stop in pairwise(cuts):
            again = greedy(model, model.encode(samples[start * hop : stop * hop])[: stop - start])
            if _is_speech(again):
                path = _spliced(path, again, start, model.pieces)
    return path


def _loud_gaps(path: TokenSequence, decibels: Samples, frame_seconds: float) -> Iterator[range]:
    hops = round(frame_seconds * 100)
    starts = [0, *(token.end for token in path.tokens)]
    stops = [*(token.frame for token in path.tokens), len(path.frames)]
    for start, stop in zip(starts, stops, strict=True):
        gap = decibels[start * hops : stop * hops]
        if len(gap) >= _LEAST_LOUD_SECONDS * 100:
            # Measured against the gap itself, so that a quiet speaker after a loud one counts.
            floor, peak = np.percentile(gap, [5, 95])
            loud = gap > max(peak - _SPEECH_RANGE_DECIBELS, floor + _STEADY_DECIBELS)
            if loud.sum() >= _LEAST_LOUD_SECONDS * 100:
                yield range(start, stop)


def _is_speech(path: TokenSequence) -> bool:
    scores = [token.log_prob for token in path.tokens]
    return len(scores) >= _FEWEST_TOKENS and fmean(scores) >= _LEAST_MEAN_LOG_PROB


def _spliced(path: TokenSequence, part: TokenSequence, start: int, pieces: Pieces) -> TokenSequence:
    frames = path.frames.copy()
    frames[start : start + len(part.frames)] = part.frames
    moved = [replace(t, frame=t.frame + start, end=t.end + start) for t in part.tokens]
    at = sum(token.frame < start for token in path.tokens)
    # Do not double a final mark that the first pass emitted after the gap.
    if pieces.text(moved[-1:]) in _MARKS and pieces.text(path.tokens[at : at + 1]) in _MARKS:
        moved.pop()
    return TokenSequence(
        frames,
        [*path.tokens[:at], *moved, *path.tokens[at:]],
        [*path.states[:at], *part.states[: len(moved)], *path.states[at:]],
        [*path.capital[:at], *part.capital[: len(moved)], *path.capital[at:]],
    )
