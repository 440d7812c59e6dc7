"""Real words that may have been said, where neither the term nor the model's word was."""

from functools import lru_cache
from heapq import nsmallest

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extract

from earmark.biasing.search.candidates import Candidate
from earmark.language.frequencies import words_by_length

_MOST_RIVALS = 5
_MOST_EDITS = 3
_LETTERS_AN_EDIT = 3


def rivals(candidate: Candidate) -> list[str]:
    """Other real words close to the decoded ones, each as a spelling of the whole span."""
    head, decoded, term, tail = _difference(candidate)
    alike = _nearest_words("".join(decoded), candidate.span.language.code)
    return [head + word + tail for word in alike if word != "".join(term)]


def _difference(candidate: Candidate) -> tuple[str, list[str], list[str], str]:
    """The letters that span and term start with, the words of each, and their shared ending."""
    decoded, term = list(candidate.span.form.words), list(candidate.form.words)
    head = tail = ""
    while min(len(decoded), len(term)) > 1 and decoded[0] == term[0]:
        head += decoded.pop(0)
        term.pop(0)
    while min(len(decoded), len(term)) > 1 and decoded[-1] == term[-1]:
        tail = decoded.pop() + tail
        term.pop()
    return head, decoded, term, tail


@lru_cache(10_000)
def _nearest_words(spelling: str, code: str) -> list[str]:
    most = min(len(spelling) // _LETTERS_AN_EDIT, _MOST_EDITS)
    found, own = [], _letter_sets([spelling])
    for length in range(len(spelling) - most, len(spelling) + most + 1):
        words, theirs = _with_letter_sets(code, length)
        # Each letter that only one side has takes an edit, which rules out nearly all the words.
        apart = np.maximum(np.bitwise_count(own & ~theirs), np.bitwise_count(theirs & ~own))
        ranked = {rank: words[rank] for rank in np.flatnonzero(apart <= most).tolist()}
        near = extract(spelling, ranked, scorer=Levenshtein.distance, score_cutoff=most, limit=6)
        found += [(edits, rank / len(words), word) for word, edits, rank in near if edits]
    return [word for _, _, word in nsmallest(_MOST_RIVALS, found)]


@lru_cache(1000)
def _with_letter_sets(code: str, length: int) -> tuple[list[str], NDArray[np.uint32]]:
    words = words_by_length(code).get(length, [])
    return words, _letter_sets(words)


def _letter_sets(words: list[str]) -> NDArray[np.uint32]:
    """A bit for each letter, which it may share with others. The words are of one length."""
    codes = np.array(words, str)[:, None].view(np.uint32)
    return np.asarray(np.bitwise_or.reduce(np.uint32(1) << codes % 32, axis=1))
