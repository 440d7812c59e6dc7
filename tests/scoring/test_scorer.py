import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import EarmarkError, Score, Vocabulary, score

NAMES = ["Dan", "Don", "Exane", "Dan Exane"]
sentences = st.lists(st.sampled_from(["Dan", "Don", "Exane", "we", "met"]), max_size=12).map(
    " ".join
)
rules = st.sampled_from(["paper", "openbench"])


def counts(result):
    return result.tp, result.fp, result.fn


# Where the two sets of rules differ, as docs/reference/scoring.md says, and where they agree.
@pytest.mark.parametrize(
    ("reference", "hypothesis", "terms", "paper", "openbench"),
    [
        ("hi Johan thanks", "hi Julien thanks", ["Johan", "Julien"], (0, 1, 1), (0, 0, 1)),
        ("from Acme Inc. today", "from Acme Inc. today", ["Acme Inc."], (1, 0, 0), (0, 0, 0)),
        ("Oyster Catcher", "Oyster uh Catcher", ["Oyster Catcher"], (0, 0, 1), (1, 0, 0)),
        ("Oyster uh Catcher", "Oyster Catcher", ["Oyster Catcher"], (0, 1, 0), (0, 0, 0)),
        ("ask (Dan) now", "ask Dan now", ["Dan"], (1, 0, 0), (0, 1, 0)),
        ("thanks Dan okay", "thanks okay Dan", ["Dan"], (1, 0, 0), (1, 0, 0)),
        ("we met Dan", "Dan we met", ["Dan"], (0, 1, 1), (0, 1, 1)),
        ("hi Dan", "hi Dan", ["Dan", "dan"], (1, 0, 0), (1, 0, 0)),
        ("hi Dan", "hi Dan", [], (0, 0, 0), (0, 0, 0)),
        ("BRI Danareksa", "BRI Danareksa", ["BRI Danareksa", "Danareksa"], (2, 0, 0), (2, 0, 0)),
        ("Sify's results", "Sify results", ["Sify"], (1, 0, 0), (1, 0, 0)),
        ("thanks López", "thanks Lopez", ["López"], (0, 0, 1), (0, 0, 1)),
    ],
)
def test_keyword_counts(reference, hypothesis, terms, paper, openbench):
    assert counts(score(reference, hypothesis, terms)) == paper
    assert counts(score(reference, hypothesis, terms, rules="openbench")) == openbench


@given(sentences, sentences)
def test_word_errors_equal_jiwers(reference, hypothesis):
    theirs = jiwer.process_words(reference, hypothesis)
    ours = score(reference, hypothesis, NAMES, normalizer="none")
    assert ours.errors == theirs.substitutions + theirs.deletions + theirs.insertions
    assert ours.words == theirs.hits + theirs.substitutions + theirs.deletions


@given(sentences, sentences)
def test_every_occurrence_on_either_side_is_counted_once(reference, hypothesis):
    def occurrences(text):
        return sum(text.count(name) for name in NAMES)

    result = score(reference, hypothesis, NAMES)
    assert result.tp + result.fn == occurrences(reference)
    assert result.tp + result.fp == occurrences(hypothesis)


@given(st.text(), st.lists(st.text()), rules)
def test_any_text_scores_perfectly_against_itself(text, terms, rules):
    result = score(text, text, [*terms, *text.split()], rules=rules)
    assert (result.errors, result.fp, result.fn) == (0, 0, 0)


def test_b_wer_takes_terms_got_wrong_and_terms_inserted():
    result = score("ask Exane to call me back", "ask Exam to call Dan me back soon", NAMES)
    assert (result.b_wer, result.u_wer, result.wer) == (2 / 1, 1 / 5, 3 / 6)


def test_scores_pool_their_counts_and_not_their_rates():
    first, second = score("Dan", "Don", ["Dan"]), score("we met Dan", "we met Dan", ["Dan"])
    assert (first + second).wer == 1 / 4
    assert sum([first, second]).recall == 1 / 2
    assert (first + second).f == 2 / 3


def test_undefined_rates_are_none():
    assert score("", "") == Score()
    assert {Score().wer, Score().precision, Score().recall, Score().f, Score().b_wer} == {None}
    missed = score("Dan", "", ["Dan"])
    assert (missed.precision, missed.recall, missed.f) == (None, 0, 0)


def test_words_written_for_silence_count_in_the_total():
    silence = score("", "thanks Dan", ["Dan"])
    assert (silence.errors, silence.fp, silence.wer) == (2, 1, None)
    assert (silence + score("one fine day today", "one fine day today")).wer == 0.5


def test_both_sides_pass_through_one_normaliser():
    formal, spoken = (
        "We’re up 20% in colour, Mr. Li.",
        "uh we are up twenty percent in color mister li",
    )
    assert score(formal, spoken).wer == score(spoken, formal).wer == 0
    assert score("Hi Dan", "hi dan", ["Dan"], normalizer="none").to_dict()["errors"] == 2


def test_characters_that_nobody_sees_change_nothing():
    result = score("from Hepsi\u00adburada\0\0", "\u200bfrom\u00a0Hepsiburada", ["Hepsiburada"])
    assert (result.errors, result.words, result.tp) == (0, 2, 1)


def test_numbers_are_not_rewritten_for_terms():
    assert counts(
        score("at Capital One two of us", "at Capital One two of us", ["Capital One"])
    ) == (1, 0, 0)
    assert counts(score("at Capital One", "at Capital 1", ["Capital One"])) == (0, 0, 1)


def test_a_term_with_vowel_signs_is_matched_whole():
    assert counts(score("यह दिल्ली है", "यह दाल्ला है", ["दिल्ली"])) == (0, 0, 1)


@pytest.mark.parametrize("terms", [["Nguyen | win"], Vocabulary(["Nguyen | win"]), {" Nguyen "}])
def test_takes_the_lists_that_transcribe_takes(terms):
    assert counts(score("hi Nguyen we win", "hi Nguyen we win", terms)) == (1, 0, 0)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"keywords": "Dan"}, "not one string"),
        ({"keywords": None}, "a list of terms"),
        ({"keywords": [3]}, "must be a string"),
        ({"hypothesis": None}, "hypothesis must be a string"),
        ({"rules": "nemo"}, "paper or openbench"),
        ({"normalizer": "basic"}, "whisper or none"),
    ],
)
def test_wrong_arguments_are_named(mistake, message):
    with pytest.raises(EarmarkError, match=message):
        score(**{"reference": "a", "hypothesis": "a"} | mistake)
