"""Greedy decoding of a CTC model."""

from itertools import pairwise

import numpy as np

from earmark.decoding.pieces import Floats, Token


def greedy_tokens(log_probs: Floats, blank: int) -> list[Token]:
    """The likeliest symbol of each frame, with repeats made one and blanks left out."""
    best, scores = log_probs.argmax(axis=1), log_probs.max(axis=1)
    edges = [0, *(np.flatnonzero(np.diff(best)) + 1).tolist(), len(best)]
    return [
        Token(int(best[start]), start, stop, float(scores[start:stop].sum()))
        for start, stop in pairwise(edges)
        if start < stop and best[start] != blank
    ]
