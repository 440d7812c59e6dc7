from itertools import groupby, product

import numpy as np
import pytest

from earmark.biasing.search.ctc_scores import cost
from tests.decoding.toys import log_softmax

BLANK = 2


def least_loss(log_probs, tokens):
    losses = log_probs.max(axis=1, keepdims=True) - log_probs
    return min(
        (
            losses[range(start, start + size), path].sum()
            for size in range(1, len(losses) + 1)
            for path in product(range(3), repeat=size)
            if [symbol for symbol, _ in groupby(path) if symbol != BLANK] == tokens
            for start in range(len(losses) - size + 1)
        ),
        default=np.inf,
    )


@pytest.mark.parametrize("seed", range(25))
def test_the_cost_is_that_of_the_best_path_by_brute_force(seed):
    random = np.random.default_rng(seed)
    log_probs = log_softmax(random.normal(0, 2, (random.integers(1, 7), 3)))
    tokens = random.integers(0, 2, random.integers(1, 4)).tolist()
    assert cost(log_probs, tokens, BLANK) == pytest.approx(least_loss(log_probs, tokens), abs=1e-4)
