"""A second opinion on each candidate, from a CTC model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from earmark.biasing.search.candidates import Candidate
from earmark.biasing.search.features import Features
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.decoding.pieces import Floats, Tokenize
from earmark.language.text import fold
from earmark.language.words import words_in

_MARGIN_FRAMES = 10  # Room for a neighbouring word, and for the two models' clocks to differ.
_MOST_COST = 30.0


@dataclass(frozen=True)
class CtcScorer:
    log_probs: Floats
    blank: int
    tokenize: Tokenize

    def with_scores(
        self, result: GreedyResult, candidate: Candidate, features: Features
    ) -> Features:
        """Add the CTC features.

        The term and the decoded words are each scored between their neighbours, so that they must
        fill the gap.
        """
        span, frames = candidate.span, result.frames(candidate.span)
        before = [word[0] for word in words_in(result.text[: span.start])[-1:]]
        after = [word[0] for word in words_in(result.text[span.stop - 1 :]) if word.start()][:1]
        rows = self.log_probs[max(0, frames.start - _MARGIN_FRAMES) : frames.stop + _MARGIN_FRAMES]

        def loss(words: Sequence[str]) -> float:
            text = " ".join([*before, *words, *after]).replace(" '", "'")
            forms = span.language.spoken_forms(text)
            spellings = filter(None, (self.tokenize(fold(form)) for form in forms))
            return min([_MOST_COST, *(cost(rows, tokens, self.blank) for tokens in spellings)])

        term = loss(candidate.form.words)
        return features._replace(ctc_term_loss=term, ctc_margin=term - loss(span.words))


def cost(log_probs: Floats, tokens: Sequence[int], blank: int) -> float:
    """In nats, how much the best path through `tokens` loses to the best path of all.

    The tokens may start and end at any frame. Infinite if they cannot fit.
    """
    states = np.full(2 * len(tokens) - 1, blank)
    states[::2] = tokens
    losses = log_probs.max(axis=1, keepdims=True) - log_probs[:, states]
    # A blank may be passed over unless it parts two tokens that are the same.
    skip = np.where(states[2:] == states[:-2], np.inf, 0)
    costs, best = np.full(len(states), np.inf), np.inf
    for row in losses:
        arriving = costs.copy()
        arriving[0] = 0
        arriving[1:] = np.minimum(arriving[1:], costs[:-1])
        arriving[2:] = np.minimum(arriving[2:], costs[:-2] + skip)
        costs = arriving + row
        best = min(best, costs[-1])
    return float(best)
