import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark import Term
from earmark.biasing.search.matches import changes
from tests.biasing.search.searching import MODEL, searched, suggested, written
from tests.decoding.toys import spelled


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
    plain, (matches, _) = searched(" ".join(words), terms, 20, strength)
    done = 0
    for edit in changes(plain.text, matches):
        assert done <= edit.start < edit.stop
        assert edit.text.strip().lower().removesuffix("s").removesuffix("'") in edit.term.lower()
        done = edit.stop
    for span in (match.candidate.span for match in matches):
        around = plain.text[: span.start][-1:] + plain.text[span.stop :][:1]
        assert not any(map(str.isalnum, around))


SAID = st.lists(WORDS | st.sampled_from(["G[aA]p", "gap", "Jeff", "G[AE]AP"]), max_size=6)
NAMES = st.sampled_from(["Brian Olsavsky", "Sify", "Don", "AWS", "GAAP", "Geoff"])
ALIASES = st.sampled_from(["gap", "Jeff", "old sofsky", "sigh fee", "dawn", "we", "ran"])


@settings(max_examples=150)
@given(SAID, NAMES, ALIASES, st.floats(0.3, 3), st.floats(1, 5))
def test_an_alias_a_weight_or_the_strength_never_removes_a_find(words, name, alias, low, factor):
    script, others = " ".join(words), [Term("Met Life"), Term("CRAN")]
    plain, (matches, _) = searched(script, [Term(name), *others], 20, low)
    before = [m.candidate.span for m in matches if m.edits[0].term == name]
    for term, strength in (
        (Term(name, (alias,)), low),
        (Term(name, weight=factor), low),
        (Term(name), low * factor),
    ):
        _, (matches, _) = searched(script, [term, *others], 20, strength)
        after = [m.candidate.span for m in matches if m.edits[0].term == name]
        assert all(any(map(span.overlaps, after)) for span in before), plain.text


@pytest.mark.parametrize(
    ("script", "term"),
    [
        ("He takes prednisone daily", "prednisolone"),
        ("She has hyp[oe]glycemia", "hyperglycemia"),
        ("Ask Kowals[kt]i now", "Kowalczyk"),
    ],
)
def test_a_real_word_is_not_given_up_for_its_listed_neighbour(script, term):
    assert term not in written(script, term, odds=1e4)


def test_a_doubtful_term_is_suggested_and_a_higher_strength_writes_it():
    script = "Ask Ols[oa]vsky"
    strengths = [2 ** (-step / 2) for step in range(12)]
    weak = next(
        each for each in strengths if "Olsavsky" not in written(script, "Olsavsky", strength=each)
    )
    [edit] = suggested(script, "Olsavsky", strength=weak)
    assert edit.text == "Olsavsky"
    assert suggested(script, "Olsavsky") == []
    assert suggested(script, "Olsavsky", strength=weak / 10) == []


def test_confidence_falls_with_the_evidence_and_ignores_the_strength():
    def confidence(odds, strength):
        plain, (matches, _) = searched("Ask Ols[oa]vsky", ["Olsavsky"], odds, strength)
        return changes(plain.text, matches)[0].confidence

    assert 0 < confidence(1e7, 5) < confidence(2, 5) == confidence(2, 1) < 1


@pytest.mark.parametrize(
    ("script", "terms", "expected"),
    [
        ("Jeff wrote it", ["Geoff | Jeff"], "Geoff wrote it"),
        ("Ask Jon. Sarah knows", ["Sara | Sarah"], "Ask Jon. Sara knows"),
        ("Our EPS rose", ["EP"], "Our EPS rose"),
        ("The gate had rust on it", ["Rust"], "The gate had rust on it"),
        ("Fill a tumbl[er]r now", ["Tumblr"], "Fill a tumbler now"),
        ("I met Laura today", ["LoRA"], "I met Laura today"),
        ("It runs in the cloud now", ["Claude"], "It runs in the cloud now"),
        ("Our ebit da rose", ["EBITDA", "GOLDMAN SACHS"], "Our EBITDA rose"),
        ("Our OIB DA rose", ["OIBDA", "GOLDMAN SACHS"], "Our OIBDA rose"),
        ("Ask Kessarin now", ["Kessarin", "Kessaryn | Kessarin"], "Ask Kessarin now"),
    ],
)
def test_a_list_does_what_its_author_expects(script, terms, expected):
    assert written(script, *terms) == expected


def test_the_last_e_of_a_rare_name_may_be_said():
    assert written("Ask Ing[ae] now", "Inge") == "Ask Inge now"


@pytest.mark.parametrize("terms", [["Zorv++"], ["Zorv", "Zorv++"]])
def test_symbols_that_the_model_leaves_out_are_written_only_where_they_were_said(terms):
    skipped = [{"": 0.51, piece: 0.49} for piece in spelled("plus plus")]
    frames = MODEL.frames(*spelled("Use Zorv"), *skipped, *spelled("and not Zorv today"))
    assert written(frames) == "Use Zorv and not Zorv today"
    assert written(frames, *terms) == "Use Zorv++ and not Zorv today"
