import itertools
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import Term, Vocabulary
from earmark.errors import InputError, UsageError


def texts(vocabulary):
    return [term.text for term in vocabulary]


def test_symbols_accents_and_case_are_kept_as_written():
    written = ["R&D", "I'm", "Phi-4", "3M", "C#", "#MeToo", "Zürich", "Amazon.com, Inc.", "iPhone"]
    assert texts(Vocabulary(written)) == written


def test_ways_of_saying_follow_a_bar():
    (term,) = Vocabulary([" Nguyen|win |  noo-yen | "])
    assert term == Term("Nguyen", ["win", "noo-yen"])
    assert str(term) == "Nguyen | win | noo-yen"


def test_what_looks_the_same_is_one_term():
    vocabulary = Vocabulary(["Nestlé SA", "Nestle\u0301\xa0SA", "\ufeffNest\xadlé SA\u200b\n", " "])
    assert (texts(vocabulary), vocabulary.skipped) == (["Nestlé SA"], ())


def test_the_first_spelling_wins_and_gains_the_sounds_of_the_second():
    vocabulary = Vocabulary([Term("Sify", weight=2), "SIFY | siffy"])
    assert vocabulary.terms == (Term("Sify", ("siffy",), 2),)
    assert [(s.term, s.reason) for s in vocabulary.skipped] == [("SIFY", "already listed as Sify")]


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("***", "no letter or digit"),
        ("| win", "not how it is written"),
        ("x" * 201, "longer than 200"),
        ("Nestl\ufffd", "encoding"),
        ("Z\udcfcrich", "encoding"),
        ("\x1b[31mExane", "control character"),
        ("Sify|" + "|".join(map(str, range(51))), "more than 50"),
    ],
)
def test_an_unusable_entry_is_reported_and_the_rest_kept(entry, reason):
    vocabulary = Vocabulary([entry, "Exane"])
    assert texts(vocabulary) == ["Exane"]
    (skipped,) = vocabulary.skipped
    assert reason in skipped.reason
    skipped.term.encode()


@pytest.mark.parametrize("given", ["Exane", b"Exane", Path("a.txt"), {"Exane": 2}, 3, [3], [None]])
def test_what_is_not_a_list_of_terms_is_refused(given):
    with pytest.raises(UsageError, match="term"):
        Vocabulary(given)


@pytest.mark.parametrize("weight", [-1, float("nan"), float("inf"), "2", None, True])
def test_a_bad_weight_names_its_term(weight):
    with pytest.raises(UsageError, match="weight of 'Exane'"):
        Term("Exane", weight=weight)


def test_sounds_like_is_not_taken_letter_by_letter():
    with pytest.raises(UsageError, match="list of strings"):
        Term("Nguyen", "win")


def test_an_endless_list_is_refused():
    with pytest.raises(InputError, match="more than 50,000 terms"):
        Vocabulary(itertools.repeat("Exane"))


def test_sums_keep_the_order_and_what_was_skipped():
    total = ["Sify"] + Vocabulary(["Exane", "?"]) + Vocabulary(["!", "Sify"]) + ["Zürich"]  # noqa: RUF005
    assert texts(total) == ["Sify", "Exane", "Zürich"]
    assert [each.term for each in total.skipped] == ["?", "!"]


def test_a_cache_tells_vocabularies_apart_by_all_their_contents():
    lists = [["a"], ["A"], ["a|b"], ["a", "b"], ["b", "a"], [Term("a", weight=2)], ["a", "?"]]
    cache = {Vocabulary(terms): terms for terms in lists}
    assert [cache[pickle.loads(pickle.dumps(Vocabulary(terms)))] for terms in lists] == lists


@given(st.lists(st.text(max_size=12), max_size=8))
def test_every_entry_is_kept_or_reported(entries):
    vocabulary = Vocabulary(entries)
    accounted = {*texts(vocabulary), *(each.term for each in vocabulary.skipped)}
    assert {Term.parse(entry).text for entry in entries} - {""} <= accounted
    assert Vocabulary(vocabulary) == vocabulary


@pytest.mark.parametrize("other", ["Kessarin", "Kesserin | kessarin"])
def test_an_alias_that_another_entry_claims_gets_a_note(other):
    vocabulary = Vocabulary([other, "Kessaryn | Kessarin | kessa rin"])
    [note] = vocabulary.skipped
    assert note.term == "Kessaryn | Kessarin"
    assert f'conflicts with "{other}"' in note.reason
    assert (vocabulary + ["Citi"]).skipped == (note,)  # noqa: RUF005


def test_an_alias_does_not_conflict_with_its_own_term_or_one_that_is_off():
    assert Vocabulary(["GAAP | gaap | gap", Term("gap", weight=0)]).skipped == ()
