import pytest

from earmark.decoding.scripts import ScriptFilter
from earmark.decoding.transducer import greedy
from earmark.errors import UsageError
from tests.decoding.toys import ToyTransducer

TOY = ToyTransducer(["▁да", "▁ναι", "▁dá", "5", "."])
PATH = greedy(TOY, TOY.frames({"▁да": 0.5, "▁ναι": 0.3, "▁dá": 0.2}, "5", "."))


@pytest.mark.parametrize(("language", "expected"), [("en", " dá5."), ("el", " ναι5.")])
def test_a_stray_word_is_decoded_again_in_the_languages_script(language, expected):
    assert TOY.pieces.text(ScriptFilter(TOY, language).apply(PATH).tokens) == expected


@pytest.mark.parametrize("language", [None, "uk"])
def test_a_path_that_does_not_stray_is_untouched(language):
    assert ScriptFilter(TOY, language).apply(PATH) is PATH


def test_an_unknown_language_is_refused_with_the_known_ones():
    with pytest.raises(UsageError, match=r"'ja'.*de, el, en"):
        ScriptFilter(TOY, "ja")
