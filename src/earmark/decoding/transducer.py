"""Greedy decoding of a token-and-duration transducer (TDT)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from earmark.decoding.pieces import Floats, Pieces, Token

_MOST_TOKENS_A_FRAME = 10


class Transducer(Protocol):
    pieces: Pieces
    durations: Sequence[int]
    """The jumps, in frames, that the model chooses between."""
    start: Floats
    """The predictor's state before any token."""

    def predict(self, tokens: Sequence[int], states: Floats) -> Floats:
        """Each row of `states` after its token."""

    def join(self, frames: Floats, states: Floats) -> tuple[Floats, Floats]:
        """For each pair of rows, log-probabilities of tokens and of durations."""


@dataclass(frozen=True)
class TokenSequence:
    """The greedy decoding of some frames, with what rescoring needs to branch off it."""

    frames: Floats
    tokens: list[Token]
    states: list[Floats]
    """The predictor's state before each token."""
    capital: list[float]
    """At each token, the probability that the model gave to starting with a capital."""


def greedy(
    model: Transducer, frames: Floats, banned: NDArray[np.intp] | None = None
) -> TokenSequence:
    path = TokenSequence(frames, [], [], [])
    state, frame, emitted_here = model.start, 0, 0
    while frame < len(frames):
        [scores], [jumps] = model.join(frames[frame : frame + 1], state[None])
        if banned is not None:
            scores[banned] = -np.inf
        token, jump = int(scores.argmax()), model.durations[int(jumps.argmax())]
        emitted_here += 1
        if token == model.pieces.blank or emitted_here == _MOST_TOKENS_A_FRAME:
            jump = max(jump, 1)
        if token != model.pieces.blank:
            end = min(frame + max(jump, 1), len(frames))
            path.tokens.append(Token(token, frame, end, float(scores[token])))
            path.states.append(state)
            path.capital.append(float(np.exp(scores[model.pieces.capitals]).sum()))
            state = model.predict([token], state[None])[0]
        if jump:
            frame, emitted_here = frame + jump, 0
    return path
