import pytest

from earmark.lab.dataset.workspace.mentions import find_mentions, terms_in


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Our Command products", ["Command"]),
        ("They command a premium", []),
        ("Thanks to exane today", ["Exane"]),
        ("our command products", ["Command"]),
        ("Exane's view (AT&T)", ["Exane", "AT&T"]),
        ("Exanes and AT", []),
    ],
)
def test_finds_whole_names_but_not_everyday_words(text, found):
    assert terms_in(text, ["AT&T", "Command", "Exane"]) == found


def test_gives_the_words_of_nested_and_joined_terms():
    words = "From BRI Danareksa/Exane, hello".split()
    assert find_mentions(words, ["Exane", "BRI Danareksa", "BRI"]) == [
        ("BRI", range(1, 2)),
        ("BRI Danareksa", range(1, 3)),
        ("Exane", range(2, 3)),
    ]
