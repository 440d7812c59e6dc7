"""Force-align: a time for each word of a transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from typing import Literal

import numpy as np

from earmark.lab.building.alignment import Placement, align
from earmark.lab.building.listening import CtcModel, Hearing
from earmark.language.english.readings import readings
from earmark.language.text import letters
from earmark.scoring.anchors import anchors

# People swallow a word or two. A passage this long, with no speech to hold it, was not said.
_SHORTEST_PASSAGE = 5
_FASTEST_LETTERS_A_SECOND = 40


@dataclass(frozen=True, slots=True)
class TimedWord:
    text: str
    said: str
    """In letters: `four percent` for `4%`."""
    start: float
    end: float
    evidence: Literal["found", "misheard", "silent", "unsaid"] = "found"
    """A word that is not found lies between its neighbours: on other speech, or on none.
    `unsaid` words make a whole passage for which the recording has no room."""


def time_words(words: Sequence[str], hearing: Hearing, model: CtcModel) -> list[TimedWord]:
    tokenize = cache(model.tokenize)
    phrases = [[each for each in own if tokenize(each)] for own in readings(words)]
    tokens = [[tokenize(each) or () for each in own] for own in phrases]
    placements: list[Placement | None] = []
    for (first, begin), (last, end) in pairwise(_cuts(words, hearing)):
        placements += (
            each and Placement(each.start + begin, each.end + begin, each.reading)
            for each in align(hearing.costs[begin:end], tokens[first:last], model.pieces.blank)
        )
    timed = []
    for text, own, place in zip(words, phrases, placements, strict=True):
        if place:
            start, final = hearing.times[[place.start, place.end - 1]].tolist()
            stop = min(final + model.pieces.frame_seconds, hearing.seconds)
            timed.append(TimedWord(text, own[place.reading], start, stop))
        else:
            timed.append(TimedWord(text, own[0] if own else letters(text), 0, 0, "silent"))
    return list(_with_lost_words_placed(timed, hearing))


def _cuts(words: Sequence[str], hearing: Hearing) -> list[tuple[int, int]]:
    """Words and frames at which the search may stop and begin again."""
    heard = hearing.words
    pairs = anchors([letters(word) for word in words], [letters(word.text) for word in heard])
    frames = np.searchsorted(hearing.times, [heard[index].start - 1e-4 for _, index in pairs])
    inner = [(word, int(frame)) for (word, _), frame in zip(pairs, frames, strict=True)]
    return [(0, 0), *inner, (len(words), len(hearing.times))]


def _with_lost_words_placed(words: list[TimedWord], hearing: Hearing) -> Iterator[TimedWord]:
    middles = np.array([(word.start + word.end) / 2 for word in hearing.words])
    done = 0
    for found, group in groupby(words, lambda word: word.evidence == "found"):
        run = list(group)
        if not found:
            earliest = words[done - 1].end if done else 0.0
            following = words[done + len(run) : done + len(run) + 1]
            latest = following[0].start if following else hearing.seconds
            first, last = np.searchsorted(middles, [earliest, latest])
            start = end = min(earliest, latest) if done else latest
            if first < last:
                start = max(earliest, hearing.words[first].start)
                end = min(latest, hearing.words[last - 1].end)
            run = _spread(run, start, end)
        done += len(run)
        yield from run


def _spread(run: list[TimedWord], start: float, end: float) -> list[TimedWord]:
    """Share out a stretch of speech among words, by their lengths."""
    sizes = np.cumsum([0, *(len(word.said) + 1 for word in run)])
    edges = (start + (end - start) * sizes / sizes[-1]).tolist()
    evidence: Literal["misheard", "silent", "unsaid"] = "misheard" if end > start else "silent"
    if len(run) >= _SHORTEST_PASSAGE and sizes[-1] > _FASTEST_LETTERS_A_SECOND * (end - start):
        evidence = "unsaid"
    return [
        TimedWord(word.text, word.said, *span, evidence)
        for word, span in zip(run, pairwise(edges), strict=True)
    ]
