from earmark import Term, Vocabulary
from earmark.biasing.search.lexicon import Lexicon
from earmark.language.english.language import ENGLISH
from earmark.language.english.sounds import phones
from earmark.language.phones import distance


def entries(*terms):
    return {entry.written: entry.term.text for entry in Lexicon(Vocabulary(terms), ENGLISH).entries}


def test_the_rare_words_of_a_name_and_its_short_form_stand_alone_too():
    assert entries("Brian Olsavsky", "Acme, Inc.") == {
        "Brian Olsavsky": "Brian Olsavsky",
        "Olsavsky": "Brian Olsavsky",
        "Acme, Inc.": "Acme, Inc.",
        "Acme": "Acme, Inc.",
    }


def test_a_term_that_is_turned_off_stays_off_as_a_part_of_another():
    assert list(entries("Brian Olsavsky", Term("Olsavsky", weight=0))) == ["Brian Olsavsky"]


def test_an_acronym_may_be_said_as_a_word_or_letter_by_letter():
    entry, _ = Lexicon(Vocabulary(["NASA", "Sify"]), ENGLISH).entries
    assert {form.phones for form in entry.forms} == {"næsə", "ɛneɛse"}


def test_homophones_are_no_distance_apart_and_near_phones_less_than_far_ones():
    assert distance(phones("Tayler"), phones("Taylor")) == 0
    assert 0 < distance(phones("fan"), phones("van")) < distance(phones("fan"), phones("man"))
