"""How likely a transducer finds it that given letters were said in place of its own words.

The search leaves the greedy path before one token, follows a trie of spellings with a beam, and
rejoins the path at a later token. Probabilities are summed over all alignments in between.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise

import numpy as np

from earmark.decoding.pieces import Floats, Pieces
from earmark.decoding.transducer import TokenSequence, Transducer

_WIDTH = 2  # Tokenisations kept at each node of the trie.
_FRAME_BEAM = math.exp(-5)  # Frames less likely than this, against a prefix's best, are not tried.
# Nats. A prefix this far behind a longer one of its spelling is dropped. That halves the time, and
# changes a loss by 0.04 nats on average.
_SPELLING_BEAM = 4.0
_EARLY_FRAMES = 4  # How long before the greedy token another first token may come.
_SLACK_FRAMES = 2  # How far the token at which a prefix rejoins may move.


class _Trie:
    """A node is the letters spelled so far, so any tokenisation, case or spacing reaches it."""

    def __init__(self, floors: Mapping[str, float], pieces: Pieces) -> None:
        """`floors` gives each spelling the lowest log-probability at which it is of use."""
        self._floors = {spelling: [at] * (len(spelling) + 1) for spelling, at in floors.items()}
        """For each spelling, the floor at each depth."""
        self._under: dict[str, list[str]] = {}
        self.arcs: dict[str, dict[str, list[int]]] = {}
        """From each node, the tokens that lead to each other node."""
        for spelling in floors:
            for depth in range(len(spelling) + 1):
                node = spelling[:depth]
                self._under.setdefault(node, []).append(spelling)
                arcs = self.arcs.setdefault(node, {})
                for stop in range(depth + 1, len(spelling) + 1):
                    if tokens := pieces.by_letters.get(spelling[depth:stop]):
                        arcs[spelling[:stop]] = tokens

    def floor(self, node: str) -> float:
        """The lowest probability at which a prefix is of use to some spelling under the node."""
        return math.exp(min(self._floors[spelling][len(node)] for spelling in self._under[node]))

    def reach(self, node: str, probability: float) -> None:
        """Raise the floors on the way to a node, now that a prefix has got there."""
        least = math.log(probability) - _SPELLING_BEAM
        for floors in map(self._floors.__getitem__, self._under[node]):
            floors[: len(node) + 1] = [max(at, least) for at in floors[: len(node) + 1]]


@dataclass(eq=False)
class _Prefix:
    """A run of tokens. Its predictor state and joint rows are worked out only if it survives."""

    parent: "_Prefix | None"
    token: int
    probability: float
    state: Floats | None = None
    at: dict[int, float] = field(default_factory=dict)
    """The probability of standing at each frame with these tokens emitted."""
    rows: dict[int, tuple[Floats, list[float]]] = field(default_factory=dict)
    """At each frame tried, the log-probabilities of tokens and the probabilities of jumps."""

    def steps(self) -> list["_Prefix"]:
        """Each prefix on the way from the root, the root included."""
        return [*self.parent.steps(), self] if self.parent else [self]

    def emits(self, tokens: Sequence[int], frames: range | None = None) -> list[float]:
        """For each of `tokens`, the probability of this prefix followed by that token."""
        total = np.zeros(len(tokens))
        for frame, (scores, _) in self.rows.items():
            if frames is None or frame in frames:
                total += self.at[frame] * np.exp(scores[tokens], dtype=np.float64)
        probabilities: list[float] = total.tolist()
        return probabilities


@dataclass(frozen=True)
class Hypothesis:
    loss: float
    """In nats, how much less likely the spelling is than the greedy tokens."""
    log_prob: float
    text: str
    """As the model would best have written it."""
    doubts: tuple[float, ...]
    """In nats, for each token of that text."""
    prior_loss: Callable[[], float]
    """Works out the part of `loss` that remains with no audio: the internal language model's."""


def rescore(
    model: Transducer, path: TokenSequence, start: int, limits: Mapping[tuple[str, int], float]
) -> dict[tuple[str, int], Hypothesis]:
    """Score each `(spelling, stop)` in place of `path.tokens[start:stop]`.

    One whose loss is past its limit is dropped as soon as that is certain.
    """
    greedy = {stop: sum(t.log_prob for t in path.tokens[start : stop + 1]) for _, stop in limits}
    floors: dict[str, float] = {}
    for (spelling, stop), limit in limits.items():
        floors[spelling] = min(greedy[stop] - limit, floors.get(spelling, math.inf))
    beam = _Beam(model, path, start, max(_rejoining(path, stop).stop for stop in greedy))
    reached = beam.follow(_Trie(floors, model.pieces))
    found = {}
    for (spelling, stop), limit in limits.items():
        prefixes = reached.get(spelling, [])
        rejoined = [_rejoined(prefix, path, stop) for prefix in prefixes]
        if sum(rejoined) and (loss := greedy[stop] - math.log(sum(rejoined))) <= limit:
            steps = prefixes[int(np.argmax(rejoined))].steps()
            text = "".join(model.pieces.texts[step.token] for step in steps[1:])
            doubts = tuple(math.log(a.probability / b.probability) for a, b in pairwise(steps))
            prior = cache(partial(_prior_loss, model, path, slice(start, stop), steps))
            found[spelling, stop] = Hypothesis(loss, greedy[stop] - loss, text, doubts, prior)
    return found


def _prior_loss(model: Transducer, path: TokenSequence, own: slice, steps: list[_Prefix]) -> float:
    prior = partial(_prior, model, path.frames.shape[1])
    greedy = prior(path.states[own], [token.id for token in path.tokens[own]])
    return greedy - prior([each.state for each in steps[:-1]], [each.token for each in steps[1:]])


def _prior(
    model: Transducer, width: int, states: Sequence[Floats | None], tokens: list[int]
) -> float:
    """The tokens' log-probability under the internal language model: the joint with no audio."""
    scores, _ = model.join(np.zeros((len(tokens), width), np.float32), np.array(states))
    scores[:, model.pieces.blank] = -np.inf
    totals = np.log(np.exp(scores, dtype=np.float64).sum(axis=1))
    return float(np.sum(scores[range(len(tokens)), tokens] - totals))


def _rejoining(path: TokenSequence, stop: int) -> range:
    """The frames at which a prefix may emit the token at `stop`, or end if there is none."""
    frame = path.tokens[min(stop, len(path.tokens) - 1)].frame
    return range(frame - _SLACK_FRAMES, min(frame + _SLACK_FRAMES + 1, len(path.frames)))


def _rejoined(prefix: _Prefix, path: TokenSequence, stop: int) -> float:
    frames = _rejoining(path, stop)
    if stop < len(path.tokens):
        return prefix.emits([path.tokens[stop].id], frames)[0]
    return sum(chance for frame, chance in prefix.at.items() if frame >= frames.stop)


class _Beam:
    def __init__(self, model: Transducer, path: TokenSequence, start: int, last_frame: int) -> None:
        self._model, self._frames = model, path.frames[:last_frame]
        first = path.tokens[start].frame
        first = min(first, max(first - _EARLY_FRAMES, path.tokens[start - 1].end if start else 0))
        self._root = _Prefix(None, model.pieces.blank, 1.0, path.states[start], {first: 1.0})

    def follow(self, trie: _Trie) -> dict[str, list[_Prefix]]:
        """The prefixes that reach each node, taking the nodes of one depth as one batch."""
        waiting: dict[str, list[_Prefix]] = defaultdict(list, {"": [self._root]})
        reached: dict[str, list[_Prefix]] = {}
        while waiting:
            depth = min(map(len, waiting))
            nodes = [node for node in waiting if len(node) == depth]
            kept = {node: _best(waiting.pop(node), trie.floor(node)) for node in nodes}
            self._run_joint([prefix for prefixes in kept.values() for prefix in prefixes])
            reached |= kept
            # A name may hold marks that nobody says: O'Neil, Coca-Cola, the space before a digit.
            marks = self._model.pieces.by_letters.get("", [])
            marked = {
                node: _best(_extended(prefixes, marks, trie.floor(node)), count=1)
                for node, prefixes in kept.items()
                if trie.arcs[node]
            }
            self._run_joint([prefix for prefixes in marked.values() for prefix in prefixes])
            for node, prefixes in marked.items():
                for further, tokens in trie.arcs[node].items():
                    if extended := _extended(kept[node] + prefixes, tokens, trie.floor(further)):
                        trie.reach(further, max(prefix.probability for prefix in extended))
                        waiting[further] += extended
        return reached

    def _run_joint(self, prefixes: list[_Prefix]) -> None:
        """Run the joint on every frame that each prefix may stand at, following its blanks."""
        self._advance([prefix for prefix in prefixes if prefix.parent])
        while pending := [
            (prefix, frame) for prefix in prefixes for frame in self._untried(prefix)
        ]:
            states = np.array([prefix.state for prefix, _ in pending])
            scores, jumps = self._model.join(self._frames[[frame for _, frame in pending]], states)
            for (prefix, frame), row, chances in zip(
                pending, scores, np.exp(jumps).tolist(), strict=True
            ):
                prefix.rows[frame] = row, chances
                blank = prefix.at[frame] * math.exp(row[self._model.pieces.blank])
                for jump, chance in zip(self._model.durations, chances, strict=True):
                    landing = frame + max(jump, 1)
                    prefix.at[landing] = prefix.at.get(landing, 0) + blank * chance

    def _untried(self, prefix: _Prefix) -> list[int]:
        least = max(prefix.at.values(), default=0) * _FRAME_BEAM
        return sorted(
            frame
            for frame, chance in prefix.at.items()
            if chance > least and frame < len(self._frames) and frame not in prefix.rows
        )

    def _advance(self, prefixes: list[_Prefix]) -> None:
        """Give each prefix its predictor state, and the frames that its last token jumps to."""
        parents = [prefix.parent for prefix in prefixes if prefix.parent]
        if not parents:
            return
        before = np.array([parent.state for parent in parents])
        states = self._model.predict([prefix.token for prefix in prefixes], before)
        for prefix, parent, state in zip(prefixes, parents, states, strict=True):
            prefix.state = state
            for frame, (scores, chances) in parent.rows.items():
                emitted = parent.at[frame] * math.exp(scores[prefix.token])
                for jump, chance in zip(self._model.durations, chances, strict=True):
                    prefix.at[frame + jump] = prefix.at.get(frame + jump, 0) + emitted * chance


def _extended(prefixes: Iterable[_Prefix], tokens: list[int], least: float) -> list[_Prefix]:
    return [
        _Prefix(prefix, token, probability)
        for prefix in prefixes
        for token, probability in zip(tokens, prefix.emits(tokens), strict=True)
        if probability > least
    ]


def _best(prefixes: list[_Prefix], least: float = 0, count: int = _WIDTH) -> list[_Prefix]:
    kept = (prefix for prefix in prefixes if prefix.probability >= least)
    return sorted(kept, key=lambda prefix: -prefix.probability)[:count]
