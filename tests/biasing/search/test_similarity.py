import random

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from wordfreq import top_n_list

from earmark.biasing.search.similarity import Strings

WORDS = [word for word in top_n_list("en", 40_000)[20_000:] if word.isalpha()]


def exactly(queries, strings):
    return cdist(queries, strings, scorer=Levenshtein.normalized_similarity, dtype=np.float32)


def test_a_short_list_is_compared_whole():
    queries = ["kessarin", "a", ""]
    assert np.array_equal(Strings(WORDS[:500]).similarities(queries), exactly(queries, WORDS[:500]))


def test_a_long_list_gives_the_best_match_of_a_misspelt_word():
    dice, strings = random.Random(0), Strings(WORDS)
    for word in dice.sample([word for word in WORDS if len(word) > 4], 200):
        at = dice.randrange(len(word))
        query = word[:at] + dice.choice(["", "e", "kh"]) + word[at + 1 :]
        [found], [exact] = strings.similarities([query]), exactly([query], WORDS)
        assert found.max() == exact.max()
        assert np.all((found == exact) | (found == 0))


def test_a_query_like_nothing_in_a_long_list_matches_nothing():
    assert not Strings(WORDS).similarities(["", "中文"]).any()
