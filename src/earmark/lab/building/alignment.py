"""CTC forced alignment for real transcripts, which omit some speech and hold words never said.

It is Viterbi over a graph in which a word may be read in several ways or skipped, and in which
speech that matches no word may stand between any two. Both kinds of gap cost more to open than to
extend, so a missing paragraph stays in one piece and takes no words from its neighbours.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from earmark.decoding.pieces import Floats

Costs: TypeAlias = NDArray[np.uint8]
"""Frames by tokens: each log-probability's distance below the frame's best, in 1/8 nats."""
Reading: TypeAlias = tuple[int, ...]
_Scores: TypeAlias = NDArray[np.int32]

_NAT = 8
# Costs are capped, so that a name which the model confidently misspells can still be aligned.
_MAX_TOKEN_COST = 10 * _NAT
GAP_OPENING = 5 * _NAT
EXTRA_FRAME = 2 * _NAT
SKIPPED_TOKEN = 3 * _NAT
_NEVER = 2**30
_MOST_CELLS = 50_000_000  # 200 MB: several minutes of speech with no anchor in it.


@dataclass(frozen=True, slots=True)
class Placement:
    start: int
    end: int
    """The first frame after the word."""
    reading: int


def costs_of(log_probs: Floats) -> Costs:
    behind = (log_probs.max(axis=1, keepdims=True) - log_probs) * _NAT
    costs: Costs = np.ceil(np.minimum(behind, _MAX_TOKEN_COST)).astype(np.uint8)
    return costs


def align(costs: Costs, words: Sequence[Sequence[Reading]], blank: int) -> list[Placement | None]:
    """Where each word is said, given its readings as tokens; `None` if it is not found.

    Time and memory grow as frames times tokens, so cut a long recording with `anchors` first.
    In a stretch too large to search, no word is found.
    """
    graph = _StateGraph(words, blank)
    placements: list[Placement | None] = [None] * len(words)
    if len(costs) * graph.size > _MOST_CELLS:
        return placements
    for frame, state in reversed(list(enumerate(graph.cheapest_path(costs)))):
        if owner := graph.owners.get(state):
            word, reading = owner
            later = placements[word]
            placements[word] = Placement(frame, later.end if later else frame + 1, reading)
    return placements


class _StateGraph:
    """Nodes are a junction before each word and after the last, then the states that use a frame.

    At each junction there is a state for a pause, and one for speech that is not in the text.
    """

    def __init__(self, words: Sequence[Sequence[Reading]], blank: int) -> None:
        self._blank = blank
        self._junctions = count = len(words) + 1
        self.owners: dict[int, tuple[int, int]] = {}
        """The word and the reading that a state belongs to."""
        tokens = [blank] * (2 * count)
        sources = [[each, count + each] for each in range(count)]
        sources += [[each] for each in range(count)]
        exits = [[count + each, 2 * count + each] for each in range(count)]

        def add(token: int, before: list[int], owner: tuple[int, int]) -> int:
            state = count + len(tokens)
            tokens.append(token)
            sources.append([*before, state])
            self.owners[state] = owner
            return state

        for word, readings in enumerate(words):
            for number, reading in enumerate(readings):
                last = add(reading[0], [word], (word, number))
                for token in reading[1:]:
                    repeats = token == tokens[-1]
                    between = add(blank, [last], (word, number))
                    last = add(token, [between] if repeats else [between, last], (word, number))
                exits[word + 1].append(last)

        self.size = count + len(tokens)
        self._tokens = np.array(tokens)
        self._sources, self._exits = _table(sources, 3), _table(exits, max(map(len, exits)))
        self._transitions = np.zeros(self._sources.shape, np.int32)
        self._transitions[:, :count] = GAP_OPENING * (self._sources[:, :count] < count)
        lengths = [min(map(len, readings), default=0) for readings in words]
        self._skipping = SKIPPED_TOKEN * np.cumsum([0, *lengths], dtype=np.int32)

    def cheapest_path(self, costs: Costs) -> list[int]:
        """The best path's state at each frame."""
        scores = self._scores(costs)
        path, node = [], self._junctions - 1
        for frame in range(len(costs), 0, -1):
            if node < self._junctions:
                node = self._state_before(node, scores[frame])
            path.append(node)
            sources = self._sources[:, node - self._junctions]
            transitions = self._transitions[:, node - self._junctions]
            node = int(sources[(scores[frame - 1, sources] + transitions).argmin()])
        return path[::-1]

    def _scores(self, costs: Costs) -> _Scores:
        """The least cost of reaching each node, after each number of frames."""
        count = self._junctions
        scores = np.full((len(costs) + 1, self.size), _NEVER, np.int32)
        scores[0, :count] = GAP_OPENING + self._skipping
        scores[0, 0] = 0
        for frame, before, now in zip(costs, scores, scores[1:], strict=False):
            emitted = frame[self._tokens]
            emitted[:count] = min(frame[self._blank], EXTRA_FRAME)
            now[count:] = (before[self._sources] + self._transitions).min(axis=0) + emitted
            arrived = now[self._exits].min(axis=0)
            skipped = np.minimum.accumulate(arrived - self._skipping) + self._skipping + GAP_OPENING
            now[:count] = np.minimum(arrived, skipped)
        return scores

    def _state_before(self, junction: int, scores: _Scores) -> int:
        exits = self._exits[:, : junction + 1]
        totals = scores[exits] + self._skipping[junction] - self._skipping[: junction + 1]
        totals[:, :junction] += GAP_OPENING
        return int(exits.flat[totals.argmin()])


def _table(columns: list[list[int]], height: int) -> NDArray[np.intp]:
    """Pad each column to `height` by repeating its last node, which changes no minimum."""
    return np.array([each + each[-1:] * (height - len(each)) for each in columns]).T.copy()
