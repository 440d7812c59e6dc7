import random

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from wordfreq import top_n_list

from earmark.biasing.search.similarity import Shortlist, similarities

WORDS = [word for word in top_n_list("en", 40_000)[20_000:] if word.isalpha()]


def exactly(queries, strings):
    return cdist(queries, strings, scorer=Levenshtein.normalized_similarity, dtype=np.float32)


def test_a_short_list_is_compared_whole():
    queries, words = ["kessarin", "a", ""], WORDS[:500]
    found = similarities(queries, words, Shortlist(words)(queries))
    assert np.array_equal(found, exactly(queries, words))


def test_a_long_list_gives_the_best_match_of_a_misspelt_word():
    dice, shortlist = random.Random(0), Shortlist(WORDS)
    for word in dice.sample([word for word in WORDS if len(word) > 4], 200):
        at = dice.randrange(len(word))
        query = word[:at] + dice.choice(["", "e", "kh"]) + word[at + 1 :]
        [found] = similarities([query], WORDS, shortlist([query]))
        assert found.max() == exactly([query], WORDS).max()
        assert len(found) < len(WORDS) / 100


def test_a_query_like_nothing_in_a_long_list_matches_nothing():
    for query in ("", "中文"):
        assert not similarities([query], WORDS, Shortlist(WORDS)([query])).max(initial=0)
