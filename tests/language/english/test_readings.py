import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.language.english.readings import readings


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("4.6%,", "four point six percent"),
        ("0.4", "point four"),
        ("2017.", "twenty seventeen"),
        ("2016", "two thousand and sixteen"),
        ("1,250", "one thousand two hundred fifty"),
        ("3,000,000", "three million"),
        ("$0.55", "fifty five cents"),
        ("$2.16", "two dollars and sixteen cents"),
        ("€40", "forty euros"),
        ("21st", "twenty first"),
        ("1990s", "nineteen nineties"),
        ("Q1", "q one"),
        ("10-K", "ten k"),
        ("R&D", "r and d"),
        ("AWS", "a w s"),
        ("Nestlé’s", "nestle's"),
    ],
)
def test_offers_what_people_say(written, said):
    assert said in readings([written])[0]


def test_the_currency_follows_its_scale():
    assert readings(["$4", "billion.", "billion"])[1:] == [
        ["billion", "billion dollars"],
        ["billion"],
    ]


@given(st.text("0123456789.,$%sth'’-Q٣²½é", max_size=80) | st.text(max_size=20))
def test_any_word_has_only_a_few_readings(word):
    (own,) = readings([word])
    assert len(own) <= 12
