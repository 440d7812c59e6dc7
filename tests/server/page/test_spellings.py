import pytest

from earmark.server.page.spellings import near_spellings


@pytest.mark.parametrize(
    ("wrong", "right", "text", "expected"),
    [
        (
            "Darren",
            "Darin",
            "Thanks, Daren. During that, ask Derrin's daring team.",
            "Daren|Derrin",
        ),
        ("Osofsky", "Olsavsky", "Mr. Olsofsky is in, and Osavski is not.", "Olsofsky|Osavski"),
        ("Centara", "Zyntara", "Zintara is up, and Zen Tara is in the centre.", "Zintara|Zen Tara"),
        ("Dravonix labs", "Dravonyx Labs", "Buy Dravonics Labs now.", "Dravonics Labs"),
        ("Marck", "Marc", "So Mark met Mike in March, to mark it.", "Mark"),
        ("Kesserin", "Kessaryn", "Two Kessaryns, and a Kessaryn-made tool.", ""),
        ("Bryan", "Brian", "The brain of Brian. Brain scans are next.", ""),
        ("AMS", "AWS", "Both ABS and AWX.", ""),
        ("Corvia", "Quorvia", "", ""),
    ],
)
def test_only_names_that_are_near_are_found(wrong, right, text, expected):
    assert "|".join(near_spellings(text, wrong, right, "", "en")) == expected


def test_a_listed_name_is_no_misspelling_of_another():
    text = "Ask Kristen or Kirstin."
    assert near_spellings(text, "Kristan", "Kristin", "", "en") == ["Kristen", "Kirstin"]
    assert near_spellings(text, "Kristan", "Kristin", "Kristen", "en") == ["Kirstin"]
