import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.lab.building.cutting import cut, within
from earmark.lab.building.timing import TimedWord


def spoken(lengths, pause=0.0):
    """Words of these lengths, and an even loudness."""
    words, time = [], 0.0
    for number, length in enumerate(lengths):
        words.append(TimedWord(str(number), "", round(time, 2), round(time + length, 2)))
        time += length + pause
    return words, np.zeros(round(time * 100) + 4, np.float32)


def one(index):
    return range(index, index + 1)


@pytest.mark.parametrize(
    ("mention", "window"), [(100, (42.7, 57.7)), (3, (0, 15)), (198, (85, 100))]
)
def test_a_clip_is_centred_or_else_shifted_inward(mention, window):
    words, loudness = spoken([0.3] * 200, 0.2)
    assert cut(words, [one(mention)], loudness, []) == [pytest.approx(window, abs=0.25)]


def test_one_clip_serves_the_mentions_that_it_covers():
    words, loudness = spoken([0.3] * 200, 0.2)
    assert len(cut(words, map(one, [100, 104, 112]), loudness, [])) == 1
    assert len(cut(words, map(one, [100, 104, 120]), loudness, [])) == 2


def test_an_edge_moves_to_a_nearby_pause():
    words, loudness = spoken([0.3] * 200, 0.2)
    loudness[4330:4350] = -40
    ((start, _),) = cut(words, [one(100)], loudness, [])
    assert 43.3 < start < 43.5


def test_a_reviewed_window_stays_where_it_is():
    words, loudness = spoken([0.3] * 200, 0.2)
    assert cut(words, [one(100)], loudness, [(49.9, 64.4)]) == [(49.9, 64.4)]


@given(st.lists(st.sampled_from([0, 0.08, 0.4, 1.2, 3]), min_size=2, max_size=90), st.data())
def test_every_mention_is_whole_in_a_clip_and_no_word_is_cut(lengths, data):
    words, loudness = spoken(lengths, data.draw(st.sampled_from([0, 0.1])))
    firsts = data.draw(st.sets(st.integers(0, len(words) // 2 - 1), min_size=1))
    windows = cut(words, [range(2 * first, 2 * first + 2) for first in firsts], loudness, [])
    for first in firsts:
        assert any({*words[2 * first : 2 * first + 2]} <= {*within(w, words)} for w in windows)
    for start, end in windows:
        assert 0 <= start < end <= min(start + 15.001, len(loudness) / 100)
        assert not any(
            w.start + 0.011 < edge < w.end - 0.011 for w in words for edge in (start, end)
        )
