from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import Vocabulary
from earmark.errors import InputError
from tests.vocabulary.reading import notes, written

PROSE = (
    "Good morning, and thank you for joining. This year we completed the purchase of Dravonyx "
    "Labs, which makes sensors.\n\nOur margins rose again in the fourth quarter.\n"
)
PHRASES = [
    *("cash flow from operations", "Cash flow from operations", "pay as you go", "like for like"),
    *("know your customer", "software as a service", "diabetes with complications", "nice to have"),
    *("net cash provided by the operating activities of discontinued operations", "Phase I trial"),
    *("Earnings before interest taxes depreciation and amortization", "last will and testament"),
    *("bring your own device", "Gone with the Wind", "do not resuscitate", "Sen. Warren"),
]


def terms_in_prompt(prompt):
    return [*map(str, Vocabulary.parse(prompt, "prompt", is_prompt=True))]


@pytest.mark.parametrize("phrase", PHRASES)
@pytest.mark.parametrize(
    "form", ["{}", "{}\nExane", "{}, Exane, Sify", "Exane; {}.", "Terms: {}, Exane"]
)
def test_a_phrase_is_a_term_by_every_door(phrase, form):
    text = form.format(phrase)
    assert phrase in terms_in_prompt(text)
    assert sorted(written(text, "a.txt")) == sorted(
        [phrase, *(n for n in ("Exane", "Sify") if n in text)]
    )


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Exane, Sify; churn rate, and Zyntara.", ["Exane", "Sify", "churn rate", "Zyntara"]),
        ("Amazon.com, Inc.", ["Amazon.com, Inc."]),
        ('"Crosby, Stills & Nash"', ["Crosby, Stills & Nash"]),
        ('Exane, Sify, "Crosby, Stills & Nash"', ["Exane", "Sify", "Crosby, Stills & Nash"]),
        ("Exane\nCrosby, Stills & Nash\nSify", ["Exane", "Crosby, Stills & Nash", "Sify"]),
        ("Lee, Ann\nRay, Bob\nFox, Cy", ["Lee, Ann", "Ray, Bob", "Fox, Cy"]),
        ("Exane (a broker), Sify, R&D", ["Exane (a broker)", "Sify", "R&D"]),
        ("| Veltrane | Quorvia |", ["Veltrane", "Quorvia"]),
        ("Nguyen | win, maybe", ["Nguyen | win, maybe"]),
        ("Where is my order\nThis is it", ["Where is my order", "This is it"]),
        ("EBITDA: earnings before interest, taxes, and all the rest", ["EBITDA"]),
        ("D: So what is it that you take?\nP: I think it is called Zyntara.\n" * 3, ["Zyntara"]),
        (PROSE, ["Dravonyx Labs"]),
        (f"{PROSE}Terms: churn rate", ["churn rate", "Dravonyx Labs"]),
    ],
)
def test_typed_text_is_a_term_a_line_or_has_commas_or_is_prose(text, terms):
    assert written(text, "a.txt") == terms


@pytest.mark.parametrize(
    "text", ["Crosby, Stills & Nash", "Lee, Ann\nRay, Bob", "Exane\nEat, Pray, Love\nLee, Ann"]
)
def test_a_comma_in_a_files_line_is_part_of_its_term(text):
    assert written(text, "a.txt") == text.splitlines()


def test_in_a_box_of_text_one_comma_separates():
    typed = Vocabulary.parse("# Firms\nExane, Sify\nQuorvia, Zyntara", "terms")
    assert [*map(str, typed)] == ["Exane", "Sify", "Quorvia", "Zyntara"]


def test_a_line_that_may_be_several_terms_draws_a_warning():
    assert "read as one term" in notes("Dravonyx Labs, Exane", "a.txt")
    assert not notes('"Lee, Ann"', "a.txt") + notes("Amazon.com, Inc.", "a.txt")
    assert "read as one term" in notes("Eat, Pray, Love\nExane\nSify", "a.txt")


@pytest.mark.parametrize(
    ("prompt", "terms"),
    [
        ("", []),
        ("Exane", ["Exane"]),
        ("Exane,BRI Danareksa , kubectl.", ["Exane", "BRI Danareksa", "kubectl"]),
        ("Exane; R&D; Phi-4", ["Exane", "R&D", "Phi-4"]),
        ("Amazon.com, Inc., St. Jude, Vega 1,000", ["Amazon.com, Inc.", "St. Jude", "Vega 1,000"]),
        ("Glossary: Aimee, Shawn, and Zyntara.", ["Aimee", "Shawn", "Zyntara"]),
        ("- Exane\n- Bank of America\n", ["Exane", "Bank of America"]),
        ("1. Exane\n2) Sify\n3M", ["Exane", "Sify", "3M"]),
        ('["Exane", "Sify"]', ["Exane", "Sify"]),
        ("# analysts, by firm\nNguyen | win\nC#", ["Nguyen | win", "C#"]),
        ("Product, Brand, Exane", ["Product", "Brand", "Exane"]),
        ("we are the champions\nExane", ["we are the champions", "Exane"]),
        ("[Exane, Sify]", ["Exane", "Sify"]),
        (
            "Exane, Sify\nZyntara\nNguyen | win, R&D",
            ["Exane", "Sify", "Zyntara", "Nguyen | win", "R&D"],
        ),
        ("Kessaryn earnings call", ["Kessaryn earnings call", "Kessaryn"]),
        (
            "We met Exane. It went well. cash flow from operations",
            ["cash flow from operations", "Exane"],
        ),
        ("## Context\nWe met Exane.\n\n## Terms\n- Sify, R&D", ["Exane", "Sify", "R&D"]),
        ("Hello, welcome to my lecture.", []),
        ("Umm, let me think like, hmm... Okay, here's what I'm, like, thinking.", []),
        ("This is a call with Priya Raghunathan about Zyntara.", ["Priya Raghunathan", "Zyntara"]),
        ("This is a call about billing. Terms: kubectl, Exane", ["kubectl", "Exane"]),
    ],
)
def test_lists_stand_as_written_and_prose_gives_its_names(prompt, terms):
    assert sorted(terms_in_prompt(prompt)) == sorted(terms)


def test_a_list_after_a_sentence_keeps_its_everyday_words():
    prompt = "Please spell these as we do: Chorus, Zyntara, churn rate, Dan, Sify"
    assert {"Chorus", "Zyntara", "churn rate", "Dan", "Sify"} <= set(terms_in_prompt(prompt))


NAME = st.from_regex(r"[A-Z][aeiou][xzq][a-z]{1,6}( [A-Z][a-z]{3,6})?", fullmatch=True)


@given(st.lists(NAME, unique=True), st.sampled_from([",", ", ", "; ", "\n", "\r\n", ",\n"]))
def test_no_listed_name_is_lost(names, separator):
    assert terms_in_prompt(separator.join(names)) == names


@given(st.text())
def test_any_text_gives_a_usable_list_or_a_message(prompt):
    with suppress(InputError):
        assert all(terms_in_prompt(prompt))
