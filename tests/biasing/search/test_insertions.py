import pytest

from earmark import Vocabulary
from earmark.biasing.search.insertions import inserted, insertions
from earmark.biasing.search.lexicon import Lexicon
from earmark.language.english.language import ENGLISH
from earmark.transcript import Passage, Word
from tests.biasing.search.searching import phone_logits

WORDS = [Word("We", 0, 0.16), Word("today.", 2.4, 2.8)]


def with_skipped(skipped, terms, words=WORDS, strength=1):
    sounds = "wi" + "_".join(map(ENGLISH.phones, skipped.split())).center(28, "_") + "təde_"
    found = insertions(words, phone_logits(sounds), 0.08, Lexicon(Vocabulary(terms), ENGLISH))
    return inserted(Passage(words), found, strength, dilution=1)


def test_a_term_in_skipped_speech_is_added_where_it_was_said():
    passage = with_skipped("met Zentara Labs", ["Zentara Labs", "Quorvia"])
    assert passage.text == "We Zentara Labs today."
    [fix] = passage.corrections
    assert (fix.term, fix.replaced) == ("Zentara Labs", "")
    assert 0.5 < fix.start < fix.end < 2.4
    assert (passage.words[1].start, passage.words[2].end) == pytest.approx((fix.start, fix.end))


@pytest.mark.parametrize(
    ("skipped", "term"),
    [
        ("", "Zentara"),
        ("met the others", "Zentara"),
        ("in August", "Gus"),
        ("form twenty", "Form 20"),
    ],
)
def test_nothing_is_added_for_silence_other_speech_a_short_name_or_a_figure(skipped, term):
    assert with_skipped(skipped, [term]).words == WORDS


def test_speech_that_has_words_gets_no_more():
    words = [WORDS[0], Word("Sentara", 0.3, 2.3), WORDS[1]]
    assert with_skipped("Zentara", ["Zentara"], words).words == words


def test_the_strength_counts():
    assert with_skipped("Zentara", ["Zentara"], strength=0.05).words == WORDS
