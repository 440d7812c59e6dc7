import pytest

from earmark.biasing.spotter.merge import merge
from earmark.biasing.spotter.spotter import Detection
from earmark.transcript import Correction, Word


def merged(text, *finds):
    """Word n takes the ten frames from 20 n on, and a frame is a second."""
    words = [Word(word, 20 * n, 20 * n + 10, 0.9) for n, word in enumerate(text.split())]
    return merge(words, [Detection(term, 1.0, range(*frames)) for term, *frames in finds], 1.0)


def text_of(passage):
    return " ".join(word.text for word in passage.words)


def test_with_no_finds_every_character_stays():
    passage = merged("Hello there, world.")
    assert (text_of(passage), passage.corrections) == ("Hello there, world.", [])


def test_a_find_replaces_the_words_it_covers_and_takes_their_time():
    passage = merged("we met oak on quo today", ("Okonkwo", 41, 88))
    assert text_of(passage) == "we met Okonkwo today"
    assert passage.words[2] == Word("Okonkwo", 40, 90, None)
    assert passage.corrections == [Correction("Okonkwo", "oak on quo", 40, 90)]


@pytest.mark.parametrize(("start", "expected"), [(7, "for Quorvia"), (6, "Quorvia")])
def test_a_neighbour_goes_only_when_over_three_tenths_are_covered(start, expected):
    assert text_of(merged("for corvia", ("Quorvia", start, 30))) == expected


@pytest.mark.parametrize(
    ("old", "term", "expected"),
    [
        ("“siffy,”", "Sify", "“Sify,”"),
        ("siffy's.", "Sify", "Sify's."),
        ("ross's", "Ross", "Ross's"),
        ("lab's", "Labs", "Labs"),
        ("macy's", "Macy's", "Macy's"),
        ("jones's", "Jones's", "Jones's"),
        ("ink.", "Inc.", "Inc."),
        ("ink,", "Inc.", "Inc.,"),
        ("c++,", "C++", "C++,"),
        ("yahoo!", "Yahoo!", "Yahoo!"),
        (".net", ".NET", ".NET"),
        ("5%", "Fives", "Fives%"),
    ],
)
def test_punctuation_and_possessives_survive_and_are_not_doubled(old, term, expected):
    assert text_of(merged(old, (term, 0, 10))) == expected


def test_a_word_that_is_already_right_is_no_correction():
    passage = merged("Sify,", ("Sify", 0, 10))
    assert (passage.words, passage.corrections) == ([Word("Sify,", 0, 10, 0.9)], [])


def test_a_find_that_covers_no_word_goes_between_two():
    passage = merged("thanks again", ("Dan", 8, 22))
    assert text_of(passage) == "thanks Dan again"
    assert passage.corrections == [Correction("Dan", "", 10, 20)]


def test_a_find_stands_alone_in_an_empty_transcript_and_never_starts_before_zero():
    assert merged("", ("Dan", -1, 4)).words == [Word("Dan", 0, 4)]


def test_each_find_is_written_once():
    passage = merged("ann and dann", ("Anne", 0, 10), ("Dan", 40, 45), ("Lee", 45, 55))
    assert text_of(passage) == "Anne and Dan Lee"
