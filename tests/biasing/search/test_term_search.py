import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark import Term, Vocabulary
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.term_search import TermSearch, changes
from earmark.decoding.transducer import greedy
from earmark.language.english.language import ENGLISH
from earmark.transcript.edits import edited_text
from tests.decoding.toys import ToyTransducer, spelled

MODEL = ToyTransducer()


def sound(script, odds):
    """In `Ta[io]ler` the model hears `i`, and `o` at these odds against. All else is sure."""
    sure, other = (spelled(re.sub(r"\[(.)(.)\]", side, script)) for side in (r"\1", r"\2"))
    frames = MODEL.frames(
        *(a if a == b else {a: 1, b: 1 / odds} for a, b in zip(sure, other, strict=True))
    )
    frames[frames < -19] = -60
    return frames


def written(script, *terms, odds=100, strength=1.0):
    plain = GreedyResult(greedy(MODEL, sound(script, odds)), MODEL.pieces)
    matches = TermSearch(MODEL, Lexicon(Vocabulary(terms), ENGLISH), strength).matches(plain)
    return edited_text(plain.text, changes(plain.text, matches))


@pytest.mark.parametrize(
    ("script", "term", "expected"),
    [
        ("Ask Ols[oa][fv]sky, please.", "Olsavsky", "Ask Olsavsky, please."),
        ("Ask Mr. Ols[oa]vsky now", "Brian Olsavsky", "Ask Mr. Olsavsky now"),
        ("Ask Br[yi]an Ols[oa]vsky", "Brian Olsavsky", "Ask Brian Olsavsky"),
        ("It is S[yi]fy's turn", "Sify", "It is Sify's turn"),
        ("Two Zent[ea]ras left", "Zentara", "Two Zentaras left"),
        ("We use Dravo n[iy]x daily", "Dravonyx", "We use Dravonyx daily"),
        ("We met Nestle today", "Nestlé", "We met Nestlé today"),
        ("Our R and D budget", "R&D", "Our R&D budget"),
        ("Try Phi four today", "Phi-4", "Try Phi-4 today"),
        ("Ask Mr. Win about it", "Nguyen | win", "Ask Mr. Nguyen about it"),
        ("We pay Acme Inc.", "Acme, Inc.", "We pay Acme, Inc."),
        ("[ZX]ylitol is sweet", "xylitol", "Xylitol is sweet"),
    ],
)
def test_a_term_that_was_said_is_written_as_listed(script, term, expected):
    assert written(script, term) == expected


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Ask Olsofsky now", "Olsavsky"),
        ("She is in command of it", "Command"),
        ("We hope to win it", "Nguyen | win"),
        ("It is a modern thing", "ERN"),
        ("Ask Brian now", "Brian Olsavsky"),
    ],
)
def test_nothing_is_written_that_the_audio_does_not_support(text, term):
    assert written(text, term) == text


def test_a_name_that_the_model_doubts_may_replace_a_rare_word_but_not_an_everyday_one():
    assert written("We saw [KC]ranz there", "Cranz", odds=1e4) == "We saw Cranz there"
    assert written("We [rc]an there", "CAN", odds=1e4) == "We ran there"


def test_a_misspelling_that_the_model_repeats_with_certainty_is_mended_each_time():
    assert written("Ols[oa]vsky met Olsovsky", "Olsavsky") == "Olsavsky met Olsavsky"


def test_words_that_spell_one_term_are_not_given_to_another():
    assert written("Ask Dar[ie]n now", "Daren", "Darin", odds=2) == "Ask Darin now"


def test_two_names_heard_as_one_word_are_parted():
    assert written("Ask Ing[ae]bjorn now", "Inge", "Bjorn", odds=2) == "Ask Inge Bjorn now"


def test_a_list_in_capitals_keeps_the_models_case_and_title_cases_replacements():
    terms = "OLSAVSKY", "GOLDMAN SACHS"
    assert written("Ols[oa]vsky of Goldman Sachs", *terms) == "Olsavsky of Goldman Sachs"


def test_strength_and_weight_both_scale_what_is_allowed():
    script = "Ask Ols[oa]vsky"
    assert written(script, "Olsavsky", strength=0.05) == "Ask Olsovsky"
    assert written(script, Term("Olsavsky", weight=0.05)) == "Ask Olsovsky"
    assert written(script, Term("Olsavsky", weight=0.05), strength=20) == "Ask Olsavsky"


WORDS = st.sampled_from(
    ["we", "met", "Ols[oa]vsky", "S[yi]fy's", "D[ao]n,", "ran.", "A.W.S.", "co-op", "Br[yi]an"]
)
TERMS = st.sampled_from(
    ["Brian Olsavsky", "Sify", "Don", "AWS", "CRAN", "Coop", "Met Life", "we | wee", "R&D", "3M"]
)


@settings(max_examples=60)
@given(st.lists(WORDS, max_size=6), st.lists(TERMS, max_size=5, unique=True), st.floats(0.1, 9))
def test_findings_are_in_order_apart_and_write_only_whole_listed_words(words, terms, strength):
    plain = GreedyResult(greedy(MODEL, sound(" ".join(words), 20)), MODEL.pieces)
    matches = TermSearch(MODEL, Lexicon(Vocabulary(terms), ENGLISH), strength).matches(plain)
    done = 0
    for edit in changes(plain.text, matches):
        assert done <= edit.start < edit.stop
        assert edit.text.strip().lower().removesuffix("s").removesuffix("'") in edit.term.lower()
        done = edit.stop
    for span in (match.candidate.span for match in matches):
        around = plain.text[: span.start][-1:] + plain.text[span.stop :][:1]
        assert not any(map(str.isalnum, around))
