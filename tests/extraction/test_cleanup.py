import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.extraction.cleanup import clean
from earmark.extraction.names import Name


def cleaned(names, source):
    return [name.text for name in clean(map(Name, names), source)]


@pytest.mark.parametrize(
    ("proposed", "source", "expected"),
    [
        (" “Zentiva\n Labs,” ", "at Zentiva\nLabs today", "Zentiva Labs"),
        ("Dr. O’Neill", "Dr. O’Neill said", "O'Neill"),
        ("Amazon.com, Inc.", "Amazon.com, Inc. said", "Amazon.com"),
        ("Zentiva Labs (ZL)", "Zentiva Labs (ZL) said", "Zentiva Labs"),
        ("Paciﬁca™", "the Paciﬁca™ van", "Pacifica"),
        ("C++", "in C++ code", "C++"),
        ("Michal", "thanks, Michał", "Michał"),
        ("Steam", "sold on steam", "Steam"),
        ("Moody's", "rated by Moody's", "Moody's"),
        ("John F Kennedy", "John F. Kennedy said", "John F. Kennedy"),
    ],
)
def test_a_name_is_tidied_and_spelled_as_in_the_source(proposed, source, expected):
    assert cleaned([proposed], source) == [expected]


@pytest.mark.parametrize(
    "text", ["Chief Financial Officer", "Q3 2021", "U.S.", "COVID-19", "non-GAAP", "KPIs", "X", "?"]
)
def test_generic_strings_are_dropped(text):
    assert cleaned([text], text) == []


def test_a_name_that_is_not_in_the_source_is_dropped():
    assert cleaned(["Dan Smith", "Mith", "Exane", "Dan"], "Thanks, Dan. Smith is next.") == ["Dan"]


def test_forms_merge_into_the_usual_one_in_order_of_first_mention():
    source = "ZEN PAY. ZEN PAY. Exane's view of Zenpay, ZenPay and ZenPay, says Exane."
    names = [Name("Exane's"), Name("Exane"), Name("Zen Pay"), Name("zenpay", "product")]
    assert clean(names, source) == [Name("ZenPay", "product"), Name("Exane")]


def test_symbols_tell_names_apart():
    assert cleaned(["C++", "C#"], "C# and C++") == ["C#", "C++"]


SCRAPS = st.sampled_from([*" ,.|#\n-(", "Ann", "ann", "Lée", "'s", "Inc", "Q3", "Mr"])
TEXT = st.lists(SCRAPS, max_size=6).map("".join)


@given(st.lists(TEXT, max_size=5))
def test_the_result_can_be_saved_as_a_vocabulary_file(names):
    terms = cleaned(names, " ".join(names))
    assert len({term.casefold() for term in terms}) == len(terms)
    for term in terms:
        assert term[0].isalnum()
        assert term == " ".join(term.replace("|", "").split())
