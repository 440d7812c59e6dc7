"""Spotting and scoring pronunciations in the phone head's output.

The head has no language model and knows no spelling, so a name costs it no more than any word.
A cost is in nats, against the best phone of each step, along the best alignment.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, zip_longest
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from earmark.decoding.pieces import Floats
from earmark.language.phones import PHONES, distance, indexes

Costs: TypeAlias = NDArray[np.int32]
"""A row for each pronunciation, and a column for each count of steps used."""

STEPS_A_FRAME = 2  # A frame lasts 80 ms, and quick speech has more phones than that allows.
# Accents, and pronunciations guessed from spelling, change phones, drop them and add them.
_SUBSTITUTION, _DELETION, _INSERTION = 14.0, 9.0, 6.0
# Nats. About one in twenty terms that are not said comes under this, somewhere in a sentence.
_LIMIT_A_PHONE = 4.0
_MOST_DETECTIONS = 4
# Costs are integers whose lowest bits hold the step at which the path began, so that taking a
# minimum carries the start along.
_STARTS = 1 << 11
_NAT = 16 * _STARTS
_SUBSTITUTIONS = _SUBSTITUTION * np.array([[distance(a, b) for a in PHONES] for b in PHONES])


class Detection(NamedTuple):
    pronunciation: int
    """Its index among those that were asked for."""
    steps: range
    words: range
    """The words that it lies in, in whole or in part."""


class PhoneScores:
    """A window's phone log-probabilities, aligned with the words that were decoded."""

    def __init__(self, logits: Floats, words: Sequence[str]) -> None:
        """`logits` are the head's: the blank, then `PHONES`, for each step. `words` are phones."""
        steps = logits.reshape(-1, 1 + len(PHONES))
        costs = steps.max(axis=1) - steps.T
        heard = (costs[None, 1:] + _SUBSTITUTIONS[:, :, None]).min(axis=1)
        idle = np.minimum(costs[0], _INSERTION)
        self._held = _running(np.minimum(heard, idle))
        """For each phone, the summed cost of the steps as that phone or blanks."""
        self._entered = _scaled(heard) - self._held[:, 1:]
        silence = _running(idle[None])
        self._before = np.vstack([*accumulate(words, self._forward, initial=silence)])
        """A row for each word boundary: the cost of the words before it."""
        after = accumulate(words[::-1], self._backward, initial=silence[0, -1] - silence[0])
        self._after = np.vstack([*after][::-1])
        through = self._before + self._after
        self._total, self._boundaries = through[0].min(), through.argmin(axis=1)
        self._so_far = self._before[range(len(through)), self._boundaries]
        self.cost_a_phone = self.of_words(range(len(words))) / max(sum(map(len, words)), 1)

    def of_words(self, words: range) -> float:
        """The cost of some of the decoded words."""
        return float(self._so_far[words.stop] - self._so_far[words.start]) / _NAT

    def losses(self, places: Sequence[range], pronunciations: Sequence[str]) -> list[float]:
        """How much more the whole text costs with each pronunciation in place of its words."""
        costs = self._advanced(self._before[[place.start for place in places]], pronunciations)
        totals = (costs + self._after[[place.stop for place in places]]).min(axis=1)
        found: list[float] = ((totals - self._total) / _NAT).tolist()
        return found

    def spotted(self, pronunciations: Sequence[str]) -> Iterator[Detection]:
        """For each word, the few pronunciations that are best heard to end in it."""
        limits = _LIMIT_A_PHONE * (np.array([len(each) for each in pronunciations]) - 0.5)
        costs = self._from_anywhere(pronunciations)
        for word in range(len(self._boundaries) - 1):
            first, last = self._boundaries[word : word + 2]
            if not (within := costs[:, first + 1 : last + 1]).size:
                continue
            spare = limits - within.min(axis=1) // _STARTS * _STARTS / _NAT
            for row in np.argsort(-spare, kind="stable")[:_MOST_DETECTIONS].tolist():
                if spare[row] > 0:
                    stop = int(first + 1 + within[row].argmin())
                    start = int(costs[row, stop] % _STARTS)
                    since = int(np.searchsorted(self._boundaries[1:], start, side="right"))
                    words = range(min(since, word), word + 1)
                    yield Detection(row, range(start, stop), words)

    def best(self, pronunciations: Sequence[str]) -> Iterator[tuple[float, range]]:
        """For each, its lowest cost anywhere, and the steps that it takes there."""
        for row in self._from_anywhere(pronunciations):
            stop = int((row // _STARTS).argmin())
            cost, start = divmod(int(row[stop]), _STARTS)
            yield cost * _STARTS / _NAT, range(start, stop)

    def _from_anywhere(self, pronunciations: Sequence[str]) -> Costs:
        starts = np.arange(self._held.shape[1], dtype=np.int32)
        return self._advanced(np.tile(starts, (len(pronunciations), 1)), pronunciations)

    def _forward(self, costs: Costs, phones: str) -> Costs:
        for phone in indexes(phones):
            costs = self._step(costs, [phone])
        return costs

    def _advanced(self, costs: Costs, pronunciations: Sequence[str]) -> Costs:
        """`_forward` for each row, in place."""
        for phones in np.array([*zip_longest(*map(indexes, pronunciations), fillvalue=-1)]):
            active = np.flatnonzero(phones >= 0)
            costs[active] = self._step(costs[active], phones[active])
        return costs

    def _step(self, costs: Costs, phones: list[int] | NDArray[np.intp]) -> Costs:
        """The costs after one more phone, for all steps at once."""
        said = np.minimum.accumulate(costs[:, :-1] + self._entered[phones], axis=1)
        costs = costs + round(_DELETION * _NAT)
        np.minimum(costs[:, 1:], said + self._held[phones, 1:], out=costs[:, 1:])
        return costs

    def _backward(self, costs: Costs, phones: str) -> Costs:
        for phone in indexes(phones)[::-1]:
            said = np.minimum.accumulate((costs + self._held[phone])[:0:-1])[::-1]
            costs = costs + round(_DELETION * _NAT)
            np.minimum(costs[:-1], said + self._entered[phone], out=costs[:-1])
        return costs


def greedy_phones(logits: Floats) -> str:
    best = logits.reshape(-1, 1 + len(PHONES)).argmax(axis=1).tolist()
    return "".join(PHONES[index - 1] for index, _ in groupby(best) if index)


def _scaled(nats: NDArray[np.floating[Any]]) -> Costs:
    return np.asarray((nats * (_NAT // _STARTS)).round() * _STARTS, np.int32)


def _running(nats: NDArray[np.floating[Any]]) -> Costs:
    return np.pad(_scaled(nats).cumsum(axis=1, dtype=np.int32), ((0, 0), (1, 0)))
