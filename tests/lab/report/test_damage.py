import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.lab.report.damage import Damage, compare
from earmark.lab.report.runs import build_report
from earmark.scoring import score
from tests.lab.report.results import row, write_folder

SAID = "Next is Giuliano Bologna from Compass"


@pytest.mark.parametrize(
    ("plain", "listed", "counts"),
    [
        (SAID, "Next is Giuliano. Thank you. Compass", {"broken": 2, "broken_outside": 2}),
        (SAID, "Next is Julian Bologna from Compass", {"broken": 1}),
        ("Next is Julian Bologna of Compass", SAID, {"fixed": 2, "fixed_outside": 1}),
        ("Next is Julian Bologna from Compass", "Next is Juliana Bologna from Compass", {}),
        (SAID, "", {"broken": 6, "broken_outside": 5}),
        (SAID, f"{SAID} Citi Citi", {"added": 2}),
        (SAID, f"Um, {SAID.upper()}!", {}),
    ],
)
def test_words_are_counted_against_the_output_with_no_list(plain, listed, counts):
    assert compare(SAID, plain, listed, ("Giuliano",), "paper").damage == Damage(6, **counts)


@pytest.mark.parametrize("rules", ["paper", "openbench"])
@pytest.mark.parametrize(
    ("said", "plain", "listed", "counts"),
    [
        ("Sify's", "Sify's", "Citi", {"broken": 1}),
        ("Sify's", "Sify's", "Sify", {"broken": 1}),
        ("Sify's", "Sify's", "", {"broken": 1}),
        ("Sify's", "see", "Sify's", {"fixed": 1}),
        ("Sify's", "Siffy's", "Citi", {}),
        ("Sify's", "Sify's", "Sify is", {}),
        ("Sify", "Sify", "Sify's", {"added": 1}),
        ("Sify", "Sify", "Sify Citi's", {"added": 1}),
        ("lows", "lows", "Lowe's", {"broken": 1, "broken_outside": 1}),
        ("O'Brien's", "O'Brien's", "Sify", {"broken": 1, "broken_outside": 1}),
        ("don't", "don't", "Sify", {"broken": 1, "broken_outside": 1}),
    ],
)
def test_a_word_with_an_apostrophe_counts_once(said, plain, listed, counts, rules):
    texts = (f"in {word} view" for word in (said, plain, listed))
    assert compare(*texts, ("Sify",), rules).damage == Damage(3, **counts)


def test_only_the_word_with_the_apostrophe_is_joined():
    said = "Sify’s been up and Sify is up"
    assert compare(said, said, "Sify has been up and up", (), "paper").damage[:2] == (7, 2)


sentences = st.lists(st.sampled_from(["red", "rod", "green", "blue"]), max_size=8).map(" ".join)


@given(sentences, sentences, sentences)
def test_the_counts_explain_the_change_in_word_errors(said, plain, listed):
    change = compare(said, plain, listed, (), "paper")
    gained = score(said, listed).errors - score(said, plain).errors
    removed = compare(said, listed, plain, (), "paper").damage.added
    assert change.damage.broken - change.damage.fixed + change.damage.added - removed == gained
    assert [word.text for word in change.listed if not word.is_dropped] == listed.split()


def test_a_failed_clip_is_no_damage(tmp_path):
    rows = [row(SAID, SAID, context=c, id=n) for c in ("none", "local") for n in "abc"]
    rows[0]["error"] = rows[4]["error"] = "timed out"
    report = build_report([write_folder(tmp_path, rows)], "paper")
    assert report.damage(report.runs[1]) == Damage(words=6)
