from itertools import chain

import pytest
from rapidfuzz.distance import Levenshtein

from earmark import Vocabulary
from earmark.biasing.search.candidates import spelt_alike
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.rivals import _nearest_words, rivals
from earmark.biasing.search.term_search import TermSearch
from earmark.language.english.language import ENGLISH
from earmark.language.frequencies import words_by_length
from tests.biasing.search.searching import MODEL


def candidate(text, term):
    lexicon = Lexicon(Vocabulary([term]), ENGLISH)
    runs = TermSearch(MODEL, lexicon).spans(text)
    found = spelt_alike(runs, [1.0] * len(runs), lexicon)
    return next(each for each in found if " ".join(each.span.words) == text)


@pytest.mark.parametrize(
    ("text", "term", "rival"),
    [
        ("pridenisone", "prednisolone", "prednisone"),
        ("oral pridenisone dose", "oral prednisolone dose", "oralprednisonedose"),
        ("hycotension", "hypertension", "hypotension"),
        ("mild hycotension", "mild hypertension", "mildhypotension"),
    ],
)
def test_a_real_word_near_the_decoded_one_is_a_rival(text, term, rival):
    assert rival in rivals(candidate(text, term))


@pytest.mark.parametrize("spelling", ["kessarin", "hycotension", "abc", "ab", "zz9zzz", "x" * 40])
def test_the_nearest_words_are_as_near_as_a_full_search_finds(spelling):
    most, every = min(len(spelling) // 3, 3), chain(*words_by_length("en").values())
    edits = (Levenshtein.distance(spelling, word) for word in every)
    found = [Levenshtein.distance(spelling, word) for word in _nearest_words(spelling, "en")]
    assert found == sorted(each for each in edits if 0 < each <= most)[:5]
