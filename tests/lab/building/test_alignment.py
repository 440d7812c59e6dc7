from itertools import groupby, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from earmark.lab.building import alignment
from earmark.lab.building.alignment import (
    EXTRA_FRAME,
    GAP_OPENING,
    SKIPPED_TOKEN,
    Placement,
    align,
    costs_of,
)

BLANK = 0


def word_cost(frames, reading):
    """Of the cheapest labelling that CTC collapses to `reading`, with no blank at either end."""
    return min(
        (
            sum(frame[label] for frame, label in zip(frames, labels, strict=True))
            for labels in product({BLANK, *reading}, repeat=len(frames))
            if BLANK not in (labels[0], labels[-1])
            and tuple(label for label, _ in groupby(labels) if label != BLANK) == reading
        ),
        default=np.inf,
    )


def gap_cost(frames):
    """Each frame is a pause, or part of a stretch of speech that the text does not have."""
    return min(
        GAP_OPENING * sum(is_extra for is_extra, _ in groupby(extra))
        + sum(
            min(frame[BLANK], EXTRA_FRAME) if is_extra else frame[BLANK]
            for frame, is_extra in zip(frames, extra, strict=True)
        )
        for extra in product([False, True], repeat=len(frames))
    )


def total_cost(frames, words, placements):
    total = GAP_OPENING * sum(not is_placed for is_placed, _ in groupby(placements, bool))
    done = 0
    for readings, place in zip(words, placements, strict=True):
        if place is None:
            total += SKIPPED_TOKEN * min(map(len, readings), default=0)
        else:
            assert done <= place.start < place.end <= len(frames)
            total += gap_cost(frames[done : place.start])
            total += word_cost(frames[place.start : place.end], readings[place.reading])
            done = place.end
    return total + gap_cost(frames[done:])


def every_alignment(words, begin, end):
    if not words:
        yield []
        return
    for rest in every_alignment(words[1:], begin, end):
        yield [None, *rest]
    for start, reading in product(range(begin, end), range(len(words[0]))):
        for stop in range(start + 1, end + 1):
            for rest in every_alignment(words[1:], stop, end):
                yield [Placement(start, stop, reading), *rest]


readings = st.lists(st.integers(1, 3), min_size=1, max_size=3).map(tuple)
rows = st.lists(st.sampled_from([0, 3, 17, 41, 80]), min_size=4, max_size=4)


@given(st.lists(rows, max_size=5), st.lists(st.lists(readings, max_size=2), max_size=3))
def test_no_alignment_is_cheaper_than_the_one_found(frames, words):
    found = align(np.array(frames, np.uint8).reshape(-1, 4), words, BLANK)
    least = min(total_cost(frames, words, each) for each in every_alignment(words, 0, len(frames)))
    assert total_cost(frames, words, found) == least


def certain(*tokens):
    return costs_of(np.log(np.eye(10, dtype=np.float32)[list(tokens)] + 1e-9))


def test_takes_the_reading_that_was_said():
    found = align(certain(0, 1, 0, 4, 4, 5, 0), [[(1,)], [(2, 3), (4, 5)]], BLANK)
    assert found == [Placement(1, 2, 0), Placement(3, 6, 1)]


def test_speech_that_the_text_omits_takes_no_words_from_its_neighbours():
    omitted = [7, 0, 8, 3, 0, 9] * 10  # It even holds the first token of the next word.
    found = align(certain(1, 2, *omitted, 3, 4), [[(1, 2)], [(3, 4)]], BLANK)
    assert found == [Placement(0, 2, 0), Placement(62, 64, 0)]


def test_a_passage_that_was_never_said_is_skipped_whole():
    words = [[(1, 2)], *[[(7, 8)], [(3, 9)]] * 5, [(3, 4)]]
    found = align(certain(1, 2, 0, 0, 3, 4), words, BLANK)
    assert found == [Placement(0, 2, 0), *[None] * 10, Placement(4, 6, 0)]


def test_gives_up_on_a_stretch_too_large_for_memory(monkeypatch):
    monkeypatch.setattr(alignment, "_MOST_CELLS", 10)
    assert align(certain(1, 2, 0), [[(1, 2)]], BLANK) == [None]
