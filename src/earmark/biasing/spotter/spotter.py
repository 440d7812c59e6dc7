"""The CTC word spotter of Andrusenko et al. (arXiv 2406.07096).

Paths pass through a prefix tree of the terms' tokens, earning a bonus on every frame that is not
blank. A detection is kept if it outscores the others on its frames, and the greedy words there.
It differs from NeMo's, which `published.py` follows, in `_rest_of_word`, in its pruning, and in
leaving no overlaps.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from earmark.decoding.ctc import greedy_tokens
from earmark.decoding.pieces import Floats, Pieces
from earmark.language.words import POSSESSIVE

# The method's published gates and floor.
LIKELIEST_BLANK = math.log(0.8)
LEAST_FIRST_TOKEN = math.log(0.001)
LEAST_SCORE = -5.0
MOST_OVERLAP = 0.1


@dataclass(frozen=True, slots=True)
class Detection:
    term: str
    score: float
    frames: range


@dataclass(eq=False)
class _TreeNode:
    token: int
    bonus: float = 0.0
    term: str | None = None
    children: dict[int, "_TreeNode"] = field(default_factory=dict)


class _SpotterPath(NamedTuple):
    score: float
    peak: float
    start: int


class Spotter:
    def __init__(
        self, spellings: Iterable[tuple[str, Sequence[int], float]], pieces: Pieces
    ) -> None:
        """`spellings` holds a term, the tokens of one way to say it, and its bonus."""
        self._pieces = pieces
        self._root = _TreeNode(pieces.blank)
        for term, tokens, bonus in spellings:
            node = self._root
            for token in tokens:
                node = node.children.setdefault(token, _TreeNode(token))
                node.bonus = max(node.bonus, bonus)
            node.term = node.term or term

    def spot(self, log_probs: Floats, beam: float, greedy_bonus: float) -> list[Detection]:
        """The detections that are kept, in order of time."""
        words = _scored_words(log_probs, self._pieces, greedy_bonus)
        unsaid = _rest_of_word(log_probs, self._pieces)
        detections = _without_overlaps(
            replace(detection, score=detection.score + unsaid[detection.frames[-1]])
            for detection in self.detect(log_probs, beam)
        )
        return sorted(
            (
                detection
                for detection in detections
                if not words or detection.score >= _greedy_score(detection, words)
            ),
            key=lambda detection: detection.frames.start,
        )

    def detect(self, log_probs: Floats, beam: float) -> list[Detection]:
        """Every arrival at the end of a term. A state is a node, and whether a blank followed."""
        blank, detections = self._pieces.blank, []
        firsts = np.array(list(self._root.children), np.intp)
        paths: dict[tuple[_TreeNode, bool], _SpotterPath] = {}
        for frame, row in enumerate(log_probs):
            steps = []
            if row[blank] <= LIKELIEST_BLANK:
                likely = firsts[row[firsts] >= LEAST_FIRST_TOKEN].tolist()
                steps = [(self._root.children[t], False, _SpotterPath(0, 0, frame)) for t in likely]
            for (node, paused), path in paths.items():
                steps.append((node, True, path))
                if not paused:
                    steps.append((node, False, path))
                steps += (
                    (child, False, path)
                    for token, child in node.children.items()
                    if paused or token != node.token
                )
            paths = {}
            for node, paused, (score, peak, start) in steps:
                score += row.item(blank) if paused else row.item(node.token) + node.bonus
                if (node, paused) not in paths or score > paths[node, paused].score:
                    paths[node, paused] = _SpotterPath(score, max(peak, score), start)
            best = max((path.score for (n, _), path in paths.items() if n.children), default=0.0)
            for (node, paused), (score, peak, start) in list(paths.items()):
                # Also prune each path against its own best score. Otherwise paths that already
                # hold a bonus push out those that have just started.
                alive = score > min(best, peak) - beam
                if alive and node.term and not paused and score > LEAST_SCORE:
                    detections.append(Detection(node.term, score, range(start, frame + 1)))
                if not (alive and node.children):
                    del paths[node, paused]
        return detections


def shared(one: range, other: range) -> int:
    return len(range(max(one.start, other.start), min(one.stop, other.stop)))


def _without_overlaps(detections: Iterable[Detection]) -> list[Detection]:
    kept: list[Detection] = []
    for detection in sorted(detections, key=lambda detection: -detection.score):
        if all(shared(detection.frames, k.frames) < MOST_OVERLAP * len(k.frames) for k in kept):
            kept.append(detection)
    return kept


def _scored_words(log_probs: Floats, pieces: Pieces, bonus: float) -> list[tuple[range, float]]:
    """The greedy words' frames and scores. A token's time is the last frame of its run."""
    words: list[tuple[range, float]] = []
    for token in greedy_tokens(log_probs, pieces.blank):
        start, score = token.end - 1, token.log_prob + bonus
        if words and not pieces.texts[token.id].startswith(" "):
            frames, earlier = words.pop()
            start, score = frames.start, score + earlier
        words.append((range(start, token.end), score))
    return words


def _rest_of_word(log_probs: Floats, pieces: Pieces) -> list[float]:
    """For each frame, the log-probability that the greedy word's later tokens were not said.

    It is added to a detection that ends there, so that `Dan` does not replace `danger`. A
    possessive ending costs nothing.
    """
    unsaid = [0.0] * len(log_probs)
    rest, total = "", 0.0
    for token, following in reversed(list(pairwise(greedy_tokens(log_probs, pieces.blank)))):
        rest = pieces.texts[following.id] + rest
        total += float(log_probs[following.frame : following.end, pieces.blank].sum())
        if rest.startswith(" "):
            rest, total = "", 0.0
        elif rest in ("'", POSSESSIVE):
            total = 0.0
        unsaid[token.frame : following.frame] = [total] * (following.frame - token.frame)
    return unsaid


def _greedy_score(detection: Detection, words: list[tuple[range, float]]) -> float:
    """The greedy words' score under a detection: the first in full, others by their overlap."""
    touched = [(shared(detection.frames, frames) / len(frames), score) for frames, score in words]
    touched = [(share, score) for share, score in touched if share]
    if not touched:
        return math.inf
    return touched[0][1] + sum(share * score for share, score in touched[1:])
