"""Places where a transcript and a plain decoding surely agree, at which to divide an alignment."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

_RUN = 5  # Words. Shorter runs recur by chance: "in the first quarter".
_WORDS_APART = 40
_MOST_REPEATS = 32

_Chain: TypeAlias = "tuple[int, int, _Chain] | None"


def anchors(written: Sequence[str], heard: Sequence[str]) -> list[tuple[int, int]]:
    """Indexes of one word in both lists, in order, each in the middle of a run that they share."""
    chosen: list[tuple[int, int]] = []
    run_before = None
    for pair in _longest_chain(written, heard):
        # The runs at both sides of a disagreement bound the stretch that has to be searched.
        if run_before and pair[0] - run_before[0] > _WORDS_APART and chosen[-1] != run_before:
            chosen.append(run_before)
        if not chosen or pair[0] - chosen[-1][0] > _WORDS_APART:
            chosen.append(pair)
        run_before = pair
    if run_before and chosen[-1] != run_before:
        chosen.append(run_before)
    return [(left + _RUN // 2, right + _RUN // 2) for left, right in chosen]


def _longest_chain(written: Sequence[str], heard: Sequence[str]) -> list[tuple[int, int]]:
    """The longest common subsequence of their runs, by Hunt and Szymanski's method."""
    places = defaultdict(list)
    for index in range(len(heard) - _RUN + 1):
        places[tuple(heard[index : index + _RUN])].append(index)
    ends: list[int] = []
    chains: list[_Chain] = [None]
    for index in range(len(written) - _RUN + 1):
        found = places.get(tuple(written[index : index + _RUN]), [])
        # Of a phrase said over and over, try only the places near where it is due.
        due = bisect_left(found, index * len(heard) // len(written))
        first = max(0, min(due - _MOST_REPEATS // 2, len(found) - _MOST_REPEATS))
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
