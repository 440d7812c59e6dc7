"""The edit similarity of a few strings to each of many, in little time however many there are."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

# Comparing with so many strings takes about a twentieth of the encoder's time.
_MOST_COMPARED = 8000
_SHORTLIST, _FEWEST_BIGRAMS = 40, 2
_BUCKETS = 1021


def similarities(
    queries: Sequence[str], strings: Sequence[str], rows: NDArray[np.intp]
) -> NDArray[np.float32]:
    """From 0 to 1, with a row for each query and a column for each of these rows of `strings`."""
    choices = [strings[row] for row in rows.tolist()]
    return cdist(queries, choices, scorer=Levenshtein.normalized_similarity, dtype=np.float32)


class Shortlist:
    """All the strings or, if there are very many, those that share most bigrams with a query."""

    def __init__(self, strings: list[str]) -> None:
        self._lengths = np.array([len(each) for each in strings], np.float32)
        self._having = _bit_table(strings) if len(strings) > _MOST_COMPARED else None

    def __call__(self, queries: Sequence[str]) -> NDArray[np.intp]:
        is_listed = np.full(len(self._lengths), self._having is None)
        if self._having is not None:
            for query in set(queries):
                bits = np.unpackbits(self._having[_bigrams(query)], axis=1)
                is_listed[self._nearest(bits.sum(axis=0, dtype=np.uint8), len(query))] = True
        return np.flatnonzero(is_listed)

    def _nearest(self, shared: NDArray[np.uint8], length: int) -> NDArray[np.intp]:
        # One that shares under half as many as the best is seldom near, and most are such.
        rows = np.flatnonzero(shared >= max(_FEWEST_BIGRAMS, int(shared.max()) // 2))
        shares = shared[rows] / (np.maximum(self._lengths[rows], length) + 1)
        if len(rows) > _SHORTLIST:  # Sorting them all would take most of the time.
            is_near = shares >= np.partition(shares, -_SHORTLIST)[-_SHORTLIST]
            rows, shares = rows[is_near], shares[is_near]
        return rows[np.argsort(-shares, kind="stable")[:_SHORTLIST]]


def _bigrams(string: str) -> list[int]:
    """Hashed, so that the table stays small whatever the script."""
    return list({(ord(a) * 37 + ord(b)) % _BUCKETS for a, b in pairwise(f" {string} ")})


def _bit_table(strings: list[str]) -> NDArray[np.uint8]:
    """A row for each bigram, with a bit for each string that is set if the string has it."""
    table = np.zeros((_BUCKETS, -(-len(strings) // 8)), np.uint8)
    for at, string in enumerate(strings):
        table[_bigrams(string), at // 8] |= 128 >> at % 8
    return table
