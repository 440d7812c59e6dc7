"""Removing the words that a transducer writes for speech that is not there."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from earmark.decoding.pieces import Pieces
from earmark.decoding.transducer import TokenSequence
from earmark.language.text import letters
from earmark.transcript import Word

# Where audio stops in mid-sentence, the model may finish the sentence in the last few frames.
_EDGE_FRAMES = 3
_GUESS_LOG_PROB = -0.7
# Nobody starts four words within three frames, 0.24 s.
_BURST_WORDS, _BURST_FRAMES = 4, 3
# What Parakeet wrote for generated noise, with a mean probability of up to 0.68.
_INTERJECTIONS = re.compile(r"(?:(?:yeah|[aou]h|um|ha|a|h?m+)\b\W*)+", re.IGNORECASE)
_SURE_PROBABILITY = 0.7
# Beeps have a pitch as a voice does, and most gave less than this.
_LEAST_PROBABILITY = 0.3
# A breath or a knock passes for a voice for less time than this.
WORD_VOICED_SECONDS = 0.06
# Words this far from any others are judged on their own.
_APART_SECONDS = 1.0


def without_guessed_ending(path: TokenSequence, pieces: Pieces, frames: int) -> TokenSequence:
    """Drop the words that are crowded into the last of `frames`, from the first doubtful one on.

    A single such word stays, since it is the model's reading of a word that was cut short.
    """
    late = [i for i in _word_starts(path, pieces) if path.tokens[i].frame >= frames - _EDGE_FRAMES]
    for start, stop in pairwise(late):
        if sum(token.log_prob for token in path.tokens[start:stop]) < _GUESS_LOG_PROB:
            return _without(path, range(start, len(path.tokens)))
    return path


def without_bursts(path: TokenSequence, pieces: Pieces) -> TokenSequence:
    """Drop each doubtful run of words that come faster than anyone speaks."""
    starts, bursts = _word_starts(path, pieces), list[range]()
    stops = [*starts[1:], len(path.tokens)]
    last = _BURST_WORDS - 1
    for start, latest, stop in zip(starts, starts[last:], stops[last:], strict=False):
        if path.tokens[latest].frame - path.tokens[start].frame < _BURST_FRAMES:
            joins = bursts and start < bursts[-1].stop
            bursts.append(range(bursts.pop().start if joins else start, stop))
    for burst in reversed(bursts):
        if fmean(path.tokens[index].log_prob for index in burst) < _GUESS_LOG_PROB:
            path = _without(path, burst)
    return path


def without_noise(
    path: TokenSequence, pieces: Pieces, voice: Callable[[slice], NDArray[np.bool_]]
) -> TokenSequence:
    """Drop lone, doubtful interjections, unless `voice`, which flags 10 ms hops, bears them out."""
    for run in reversed(list(_utterances(path, pieces))):
        words = pieces.words(path.tokens[run.start : run.stop])
        if not may_be_noise(words):
            continue
        start, stop = words[0].start - _APART_SECONDS / 2, words[-1].end + _APART_SECONDS / 2
        heard = voice(slice(max(0, round(start * 100)), round(stop * 100))).sum() / 100
        if heard < WORD_VOICED_SECONDS or _confidence(words) < _LEAST_PROBABILITY:
            path = _without(path, run)
    return path


def without_echo(path: TokenSequence, pieces: Pieces, previous: Word) -> TokenSequence:
    """Drop an opening word that is the drawn-out end of `previous`, which came just before."""
    if path.tokens and path.tokens[0].frame < _EDGE_FRAMES:
        first = range([*_word_starts(path, pieces), len(path.tokens)][1])
        if letters(pieces.text(path.tokens[: first.stop])) == letters(previous.text):
            return _without(path, first)
    return path


def may_be_noise(words: Sequence[Word]) -> bool:
    """Whether the words are all of the kind that noise gives, and the model doubted them."""
    return (
        _INTERJECTIONS.fullmatch(" ".join(word.text for word in words)) is not None
        and _confidence(words) < _SURE_PROBABILITY
    )


def _confidence(words: Sequence[Word]) -> float:
    return fmean(word.confidence or 0 for word in words)


def _word_starts(path: TokenSequence, pieces: Pieces) -> list[int]:
    return [i for i, token in enumerate(path.tokens) if not i or pieces.texts[token.id][:1] == " "]


def _utterances(path: TokenSequence, pieces: Pieces) -> Iterator[range]:
    """The indices of each run of tokens between pauses."""
    apart = _APART_SECONDS / pieces.frame_seconds
    starts = [
        i
        for i in _word_starts(path, pieces)
        if not i or path.tokens[i].frame - path.tokens[i - 1].end >= apart
    ]
    return (range(*bounds) for bounds in pairwise([*starts, len(path.tokens)]))


def _without(path: TokenSequence, run: range) -> TokenSequence:
    return TokenSequence(
        path.frames,
        path.tokens[: run.start] + path.tokens[run.stop :],
        path.states[: run.start] + path.states[run.stop :],
        path.capital[: run.start] + path.capital[run.stop :],
    )
