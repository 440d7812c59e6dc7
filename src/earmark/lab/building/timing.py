"""Timing each word of a transcript by forced alignment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from typing import Literal

import numpy as np

from earmark.lab.building.alignment import Placement, align
from earmark.lab.building.emissions import Aligner, Emissions
from earmark.language.english.readings import readings
from earmark.language.text import letters
from earmark.scoring.anchors import anchors

# Speakers often drop a word or two. A run this long that does not fit the audio was never said.
_SHORTEST_PASSAGE = 5
_MAX_LETTERS_PER_SECOND = 40

_Status = Literal["aligned", "substituted", "deleted", "unspoken"]


@dataclass(frozen=True, slots=True)
class TimedWord:
    text: str
    said: str
    """The spoken form: `four percent` for `4%`."""
    start: float
    end: float
    status: _Status = "aligned"
    """A word that is not aligned is timed between its neighbours. It is `substituted` if there is
    speech there, `deleted` if not, and `unspoken` if it is in a passage too long to fit."""


def time_words(words: Sequence[str], emissions: Emissions, model: Aligner) -> list[TimedWord]:
    tokenize = cache(model.tokenize)
    phrases = [[each for each in own if tokenize(each)] for own in readings(words)]
    tokens = [[tokenize(each) or () for each in own] for own in phrases]
    placements: list[Placement | None] = []
    for (first, begin), (last, end) in pairwise(_cuts(words, emissions)):
        placements += (
            each and Placement(each.start + begin, each.end + begin, each.reading)
            for each in align(emissions.costs[begin:end], tokens[first:last], model.pieces.blank)
        )
    timed = []
    for text, own, place in zip(words, phrases, placements, strict=True):
        if place:
            start, final = emissions.times[[place.start, place.end - 1]].tolist()
            stop = min(final + model.pieces.frame_seconds, emissions.seconds)
            timed.append(TimedWord(text, own[place.reading], start, stop))
        else:
            timed.append(TimedWord(text, own[0] if own else letters(text), 0, 0, "deleted"))
    return list(_interpolated(timed, emissions))


def _cuts(words: Sequence[str], emissions: Emissions) -> list[tuple[int, int]]:
    """The (word, frame) points at which the alignment is split into independent parts."""
    hypothesis = emissions.hypothesis
    pairs = anchors([letters(word) for word in words], [letters(word.text) for word in hypothesis])
    starts = [hypothesis[index].start - 1e-4 for _, index in pairs]
    frames = np.searchsorted(emissions.times, starts)
    inner = [(word, int(frame)) for (word, _), frame in zip(pairs, frames, strict=True)]
    return [(0, 0), *inner, (len(words), len(emissions.times))]


def _interpolated(words: list[TimedWord], emissions: Emissions) -> Iterator[TimedWord]:
    """Give the words that were not aligned times between their aligned neighbours."""
    middles = np.array([(word.start + word.end) / 2 for word in emissions.hypothesis])
    done = 0
    for aligned, group in groupby(words, lambda word: word.status == "aligned"):
        run = list(group)
        if not aligned:
            earliest = words[done - 1].end if done else 0.0
            following = words[done + len(run) : done + len(run) + 1]
            latest = following[0].start if following else emissions.seconds
            first, last = np.searchsorted(middles, [earliest, latest])
            start = end = min(earliest, latest) if done else latest
            if first < last:
                start = max(earliest, emissions.hypothesis[first].start)
                end = min(latest, emissions.hypothesis[last - 1].end)
            run = _spread(run, start, end)
        done += len(run)
        yield from run


def _spread(run: list[TimedWord], start: float, end: float) -> list[TimedWord]:
    """Divide a stretch of time among words, in proportion to their lengths."""
    sizes = np.cumsum([0, *(len(word.said) + 1 for word in run)])
    edges = (start + (end - start) * sizes / sizes[-1]).tolist()
    status: _Status = "substituted" if end > start else "deleted"
    if len(run) >= _SHORTEST_PASSAGE and sizes[-1] > _MAX_LETTERS_PER_SECOND * (end - start):
        status = "unspoken"
    return [
        TimedWord(word.text, word.said, *span, status)
        for word, span in zip(run, pairwise(edges), strict=True)
    ]
