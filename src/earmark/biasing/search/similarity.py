"""The edit similarity of a few strings to each of many, in little time however many there are."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

# Comparing with so many strings takes about a twentieth of the encoder's time.
_MOST_COMPARED = 8000
_SHORTLIST, _FEWEST_BIGRAMS = 40, 2


class Strings:
    """If there are very many, only those that share the most bigrams with a query are compared."""

    def __init__(self, strings: list[str]) -> None:
        self._strings = strings
        rows = defaultdict(list)
        for row, string in enumerate(strings if len(strings) > _MOST_COMPARED else ()):
            for bigram in _bigrams(string):
                rows[bigram].append(row)
        self._rows = {bigram: np.array(each, np.int32) for bigram, each in rows.items()}
        self._lengths = np.array([len(each) for each in strings])

    def similarities(self, queries: Sequence[str]) -> NDArray[np.float32]:
        """From 0 to 1, with a row for each query. A string on no query's shortlist gets 0."""
        if not self._rows:
            return _similarities(queries, self._strings)
        rows = sorted({row for query in queries for row in self._shortlist(query)})
        found = np.zeros((len(queries), len(self._strings)), np.float32)
        found[:, rows] = _similarities(queries, [self._strings[row] for row in rows])
        return found

    def _shortlist(self, query: str) -> list[int]:
        having = [self._rows[each] for each in _bigrams(query) if each in self._rows]
        shared = np.bincount(np.concatenate(having)) if having else np.zeros(0)
        rows = np.flatnonzero(shared >= _FEWEST_BIGRAMS)
        shares = shared[rows] / (np.maximum(self._lengths[rows], len(query)) + 1)
        best: list[int] = rows[np.argsort(-shares, kind="stable")[:_SHORTLIST]].tolist()
        return best


def _bigrams(string: str) -> set[tuple[str, str]]:
    return set(pairwise(f" {string} "))


def _similarities(queries: Sequence[str], choices: list[str]) -> NDArray[np.float32]:
    return cdist(queries, choices, scorer=Levenshtein.normalized_similarity, dtype=np.float32)
