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
    return greedy_batch(model, [frames], banned)[0]


def greedy_batch(
    model: Transducer, windows: Sequence[Floats], banned: NDArray[np.intp] | None = None
) -> list[TokenSequence]:
    """Decode several windows in step, so that each step reads the weights once for all."""
    cursors = [_GreedyState(TokenSequence(frames, [], [], []), model.start) for frames in windows]
    while active := [each for each in cursors if each.frame < len(each.path.frames)]:
        scores, jumps = model.join(
            np.array([each.path.frames[each.frame] for each in active]),
            np.array([each.state for each in active]),
        )
        if banned is not None:
            scores[:, banned] = -np.inf
        emitted = [
            cursor
            for cursor, row, jump in zip(active, scores, jumps.argmax(1).tolist(), strict=True)
            if cursor.step(row, model.durations[jump], model.pieces)
        ]
        if emitted:
            tokens = [each.path.tokens[-1].id for each in emitted]
            states = model.predict(tokens, np.array([each.state for each in emitted]))
            for cursor, state in zip(emitted, states, strict=True):
                cursor.state = state
    return [cursor.path for cursor in cursors]


@dataclass
class _GreedyState:
    path: TokenSequence
    state: Floats
    frame: int = 0
    steps_here: int = 0

    def step(self, scores: Floats, jump: int, pieces: Pieces) -> bool:
        """Take the best token, and say whether it was other than a blank."""
        path, token = self.path, int(scores.argmax())
        self.steps_here += 1
        if token == pieces.blank or self.steps_here == _MOST_TOKENS_A_FRAME:
            jump = max(jump, 1)
        if token != pieces.blank:
            end = min(self.frame + max(jump, 1), len(path.frames))
            path.tokens.append(Token(token, self.frame, end, float(scores[token])))
            path.states.append(self.state)
            path.capital.append(float(np.exp(scores[pieces.capitals]).sum()))
        if jump:
            self.frame, self.steps_here = self.frame + jump, 0
        return token != pieces.blank
