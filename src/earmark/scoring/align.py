"""Word alignment that pairs a misspelt word with the word it resembles.

An insertion or a deletion costs 1. A substitution costs 1.5 times the share of bytes that differ,
as in texterrors, which the paper cites. Ties go, reading from the end, to a pair, then a deletion,
then an insertion.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from earmark.errors import InputError

Column = tuple[str | None, str | None]
"""A reference word and a hypothesis word; None is a gap."""

# Costs are integers so that ties are exact: every word length up to 16 divides half of this.
_GAP = 2 * 720_720
_SUBSTITUTION = 3 * _GAP // 2
# More than all the spelling costs of the longest alignment together.
_EDIT = 1 << 41
_UNREACHED = 1 << 62

_MAX_CELLS = 600_000_000  # One byte each.
_MAX_WORDS = 500_000  # Keeps sums of costs inside 64 bits.
_BLOCK_ROWS = 128  # Spelling costs are computed for this many reference words at a time.

_PAIR, _DELETE, _INSERT = 0, 1, 2


def align(
    reference: Sequence[str], hypothesis: Sequence[str], *, fewest_edits: bool
) -> list[Column]:
    """The cheapest alignment; with `fewest_edits`, the cheapest of those with the fewest edits."""
    if reference == hypothesis:
        return list(zip(reference, hypothesis, strict=True))
    bands = _bands(reference, hypothesis, fewest_edits)
    moves = list(_moves(reference, hypothesis, bands, _EDIT if fewest_edits else 0))
    columns: list[Column] = []
    i, j = len(reference), len(hypothesis)
    while i or j:
        move = moves[i - 1][j - bands[i].start] if i else _INSERT
        i, ref = (i, None) if move == _INSERT else (i - 1, reference[i - 1])
        j, hyp = (j, None) if move == _DELETE else (j - 1, hypothesis[j - 1])
        columns.append((ref, hyp))
    return columns[::-1]


def _bands(reference: Sequence[str], hypothesis: Sequence[str], fewest_edits: bool) -> list[range]:
    """For each row of the table, the cells that a best path can cross (Ukkonen, 1985)."""
    rows, columns = len(reference), len(hypothesis)
    if max(rows, columns) <= _MAX_WORDS:
        edits = Levenshtein.distance(reference, hypothesis)
        most_gaps = edits if fewest_edits else edits * _SUBSTITUTION // _GAP
        slack = (most_gaps - abs(columns - rows)) // 2
        left, right = min(0, columns - rows) - slack, max(0, columns - rows) + slack
        bands = [range(max(0, i + left), min(columns, i + right) + 1) for i in range(rows + 1)]
        if sum(map(len, bands)) <= _MAX_CELLS:
            return bands
    raise InputError(
        f"{rows:,} reference words against {columns:,} are too many to align at once; "
        "score the recording in parts"
    )


def _moves(
    reference: Sequence[str], hypothesis: Sequence[str], bands: Sequence[range], edit: int
) -> Iterator[NDArray[np.uint8]]:
    """For each row after the first, the last move of the best path to each cell of its band."""
    gap = _GAP + edit
    # `best[j + 1]` holds the cost of cell j minus j gaps. An insertion then adds nothing, so one
    # running minimum computes the whole row.
    best = np.full(len(hypothesis) + 2, _UNREACHED)
    best[1 : bands[0].stop + 1] = 0
    for band, costs in zip(bands[1:], _pair_costs(reference, hypothesis, bands, edit), strict=True):
        cells = best[band.start + 1 : band.stop + 1]
        paired = best[band.start : band.stop] + costs
        deleted = cells + gap
        np.minimum.accumulate(np.minimum(paired, deleted), out=cells)
        yield (cells != paired).view(np.uint8) << (cells != deleted).view(np.uint8)


def _pair_costs(
    reference: Sequence[str], hypothesis: Sequence[str], bands: Sequence[range], edit: int
) -> Iterator[NDArray[np.int64]]:
    """For each row after the first, the cost of a pair in each cell of its band, less one gap."""
    ref, hyp = _as_bytes(reference), _as_bytes(["", *hypothesis])
    for top in range(0, len(reference), _BLOCK_ROWS):
        block = bands[top + 1 : top + 1 + _BLOCK_ROWS]
        left = block[0].start
        distinct: dict[bytes, int] = {}
        nearby = hyp[left : block[-1].stop]
        kinds = np.array([distinct.setdefault(word, len(distinct)) for word in nearby])
        distance = cdist(
            ref[top : top + _BLOCK_ROWS],
            list(distinct),
            scorer=Levenshtein.normalized_distance,
            dtype=np.float64,
        )
        costs = np.rint(distance * _SUBSTITUTION).astype(np.int64) + edit * (distance > 0)
        for band, row in zip(block, costs - (_GAP + edit), strict=True):
            yield row[kinds[band.start - left : band.stop - left]]


def _as_bytes(words: Sequence[str]) -> list[bytes]:
    return [word.encode(errors="surrogatepass") for word in words]
