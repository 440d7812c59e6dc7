from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.transcript import Correction, Word
from earmark.transcript.edits import Edit, edit_at, edited_text, edited_words


def timed(text):
    return [Word(word, n, n + 1, 0.9) for n, word in enumerate(text.split())]


def edit(text, old, new):
    return edit_at(text, text.index(old), text.index(old) + len(old), new, new, 0.5)


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("at Acme ink. Then", "ink", "Inc.", "at Acme Inc. Then"),
        ("at Acme ink, then", "ink", "Inc.", "at Acme Inc., then"),
        ("in c++ today", "c", "C++", "in C++ today"),
        ("on .net now", "net", ".NET", "on .NET now"),
        ("(siffy's)", "siffy", "Sify", "(Sify's)"),
    ],
)
def test_marks_are_kept_and_never_doubled(text, old, new, expected):
    assert edited_text(text, [edit(text, old, new)]) == expected


def test_words_that_are_joined_keep_their_whole_time():
    text = "ask oak on quo, please"
    passage = edited_words(timed(text), [edit(text, "oak on quo", "Okonkwo")])
    assert passage.words == [timed(text)[0], Word("Okonkwo,", 1, 4, 0.5), timed(text)[4]]
    assert passage.corrections == [Correction("Okonkwo", "oak on quo", 1, 4, 0.5)]


def test_a_word_that_is_split_shares_its_time_by_length():
    passage = edited_words(timed("bridana"), [edit("bridana", "bridana", "B Dan")])
    assert passage.words == [Word("B", 0, 0.25, 0.5), Word("Dan", 0.25, 1, 0.5)]


def test_the_word_of_a_phrase_that_was_right_keeps_its_confidence():
    passage = edited_words(timed("Dan Lea"), [edit("Dan Lea", "Dan Lea", "Dan Lee")])
    assert passage.words == [Word("Dan", 0, 1, 0.9), Word("Lee", 1, 2, 0.5)]


def test_two_edits_in_one_word():
    text = "the akme/zenit deal"
    passage = edited_words(timed(text), [edit(text, "akme", "Acme"), edit(text, "zenit", "Zenith")])
    assert [word.text for word in passage.words] == ["the", "Acme/Zenith", "deal"]
    assert [fix.replaced for fix in passage.corrections] == ["akme", "zenit"]


@given(st.lists(st.text("ab,", min_size=1, max_size=4), min_size=1, max_size=8), st.data())
def test_editing_words_and_editing_their_text_agree(texts, data):
    text = " ".join(texts)
    places = st.sampled_from([n for n, char in enumerate(text) if char != " "])
    chosen = sorted(data.draw(st.sets(places, max_size=8)))
    edits = [
        Edit(start, last + 1, data.draw(st.sampled_from(["X", "Y Z"])), "term")
        for start, last in zip(chosen[::2], chosen[1::2], strict=False)
    ]
    passage = edited_words(timed(text), edits)
    assert " ".join(word.text for word in passage.words) == edited_text(text, edits)
    assert [fix.replaced for fix in passage.corrections] == [text[e.start : e.stop] for e in edits]
    assert all(a.end == pytest.approx(b.start) for a, b in pairwise(passage.words))
    assert (passage.words[0].start, passage.words[-1].end) == pytest.approx((0, len(texts)))


@pytest.mark.parametrize("written", ["Dravonyx", "Dravo Nyx"])
def test_edited_words_keep_their_speaker(written):
    passage = edited_words([Word("Dravernix", 0, 1, None, "Ana")], [Edit(0, 9, written, written)])
    assert {word.speaker for word in passage.words} == {"Ana"}
