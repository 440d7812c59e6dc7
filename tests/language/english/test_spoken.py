import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.language.english.numbers import number_readings
from earmark.language.english.spoken import short_forms, spoken_forms
from earmark.language.text import letters


@pytest.mark.parametrize(
    ("term", "said"),
    [
        ("R&D", "R and D"),
        ("Phi-4", "Phi four"),
        ("3M", "three M"),
        ("Ready4Work", "Ready for Work"),
        ("C++", "C plus plus"),
        ("C#", "C sharp"),
        (".NET", "dot NET"),
        ("Amazon.com", "Amazon dot com"),
        ("Web 2.0", "Web two point zero"),
        ("S&P 500", "S and P five hundred"),
        ("1,000 Islands", "one thousand Islands"),
        ("21st Century", "twenty first Century"),
        ("20TH", "twentieth"),
        ("5th", "fifth"),
        ("1990s", "nineteen nineties"),
        ("80s", "eighties"),
        ("2000s", "two thousands"),
        ("5star", "five star"),
        ("St. Jude", "saint Jude"),
        ("Main St", "Main street"),
        ("Henry VIII", "Henry eight"),
        ("H₂O", "H two O"),
        ("PlayStation", "Play Station"),
    ],
)
def test_a_term_has_the_reading_that_people_give_it(term, said):
    assert said in spoken_forms(term)


@pytest.mark.parametrize(
    ("term", "only"),
    [
        ("McRae", "McRae"),
        ("O’Neil", "O'Neil"),
        ("A.W.S.", "A W S"),
        ("Acme™", "Acme"),
        ("ST", "ST"),
    ],
)
def test_some_terms_have_one_reading(term, only):
    assert spoken_forms(term) == [only]


def test_a_term_full_of_numbers_has_few_readings_and_one_of_them_is_all_words():
    forms = spoken_forms("1 2 3 4 5 6 7 8 9 " * 10)
    assert len(forms) <= 12
    assert letters(forms[-1]).isalpha()


@pytest.mark.parametrize(
    ("digits", "expected"),
    [
        ("7", ["seven"]),
        ("007", ["zero zero seven"]),
        ("365", ["three hundred sixty five", "three sixty five", "three six five"]),
        ("1900", ["one thousand nine hundred", "nineteen hundred", "one nine zero zero"]),
        ("2005", ["two thousand five", "twenty oh five", "two zero zero five"]),
        ("2000", ["two thousand", "two zero zero zero"]),
        ("1234567", ["one two three four five six seven"]),
    ],
)
def test_numbers(digits, expected):
    assert number_readings(digits) == expected


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("Acme, Inc.", ["Acme"]),
        ("Acme Co., Ltd.", ["Acme"]),
        ("Tiffany & Co.", ["Tiffany"]),
        ("Acme Labs (AL)", ["Acme Labs", "AL"]),
        ("Acme Inc. (ACM)", ["Acme Inc.", "ACM", "Acme"]),
        ("Cisco", []),
        ("Inc.", []),
    ],
)
def test_short_forms(term, expected):
    assert short_forms(term) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Phi-4", "phi4"), ("Nestlé™", "nestle"), ("Łódź", "lodz"), ("Straße", "strasse")],
)
def test_letters_leave_out_what_cannot_be_heard(text, expected):
    assert letters(text) == expected


@given(st.text(max_size=30) | st.text("019٣sſtndh.,&'Aa ", max_size=12))
def test_any_text_gives_distinct_readings_with_something_to_hear(text):
    forms = spoken_forms(text)
    assert len(set(forms)) == len(forms) <= 12
    assert all(map(letters, forms))
