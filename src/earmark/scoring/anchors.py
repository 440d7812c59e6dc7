"""Anchors: words at which two texts surely agree, used to split a long alignment into parts."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

_RUN = 5  # Words. Shorter runs recur by chance: "in the first quarter".
_WORDS_APART = 40
_MOST_REPEATS = 32

_Chain: TypeAlias = "tuple[int, int, _Chain] | None"


def anchors(reference: Sequence[str], hypothesis: Sequence[str]) -> list[tuple[int, int]]:
    """(reference, hypothesis) index pairs, in order, each the middle of a run of equal words."""
    chosen: list[tuple[int, int]] = []
    run_before = None
    for pair in _longest_chain(reference, hypothesis):
        # Keep the run on each side of a long disagreement, so that the part to align is small.
        if run_before and pair[0] - run_before[0] > _WORDS_APART and chosen[-1] != run_before:
            chosen.append(run_before)
        if not chosen or pair[0] - chosen[-1][0] > _WORDS_APART:
            chosen.append(pair)
        run_before = pair
    if run_before and chosen[-1] != run_before:
        chosen.append(run_before)
    return [(left + _RUN // 2, right + _RUN // 2) for left, right in chosen]


def _longest_chain(reference: Sequence[str], hypothesis: Sequence[str]) -> list[tuple[int, int]]:
    """The longest common subsequence of their runs, by Hunt and Szymanski's method."""
    places = defaultdict(list)
    for index in range(len(hypothesis) - _RUN + 1):
        places[tuple(hypothesis[index : index + _RUN])].append(index)
    ends: list[int] = []
    chains: list[_Chain] = [None]
    for index in range(len(reference) - _RUN + 1):
        found = places.get(tuple(reference[index : index + _RUN]), [])
        # For a phrase that is often repeated, try only the matches near its expected position.
        expected = bisect_left(found, index * len(hypothesis) // len(reference))
        first = max(0, min(expected - _MOST_REPEATS // 2, len(found) - _MOST_REPEATS))
        for place in reversed(found[first : first + _MOST_REPEATS]):
            length = bisect_left(ends, place)
            if ends[length : length + 1] != [place]:
                ends[length : length + 1] = [place]
                chains[length + 1 : length + 2] = [(index, place, chains[length])]
    pairs, chain = [], chains[-1]
    while chain:
        index, place, chain = chain
        pairs.append((index, place))
    return pairs[::-1]
