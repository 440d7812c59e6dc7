"""Keeping things apart on a page: how wide a text is, and where a plot's marks can go."""

import unicodedata
from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

MARK = 14
"""The side of the square that a mark needs, in pixels."""

# Places in the plot are complex numbers. These are the steps by which a mark may move.
_MOVES = np.outer(
    np.arange(MARK + 2, 12 * MARK, 3), np.exp(2j * np.pi * np.arange(48) / 48)
).ravel()
# How many pixels further a mark would go to keep clear of a tie, and of a mark or a dot.
_CROSSING, _COVERING = 25, 1000

_WIDTHS = dict.fromkeys(" .,:;il[]", 0.32) | dict.fromkeys("-frt()", 0.42)
_WIDTHS |= dict.fromkeys(ascii_uppercase + "+=<>#&w", 0.8) | dict.fromkeys("MWm%@", 1.05)

Places = NDArray[np.complex128]


def ems(text: str) -> float:
    """A generous guess at a text's width in any common font, in its own script or in Latin."""
    latin = sum(_WIDTHS.get(each, 0.57) for each in anyascii(text.replace("−", "+")))
    return max(latin, sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.3 for c in text))


class Spot(NamedTuple):
    """Where a mark is drawn, and the point that it stands for."""

    x: float
    y: float
    from_x: float
    from_y: float

    @property
    def is_moved(self) -> bool:
        return (self.x, self.y) != (self.from_x, self.from_y)


def spread(
    places: Sequence[tuple[float, float]],
    labels: Sequence[float],
    across: tuple[int, int],
    up: tuple[int, int],
) -> list[Spot]:
    """Move each mark that would touch another to the nearest free place inside the frame.

    `labels` are the widths of the texts to the marks' right. A moved mark leaves a dot at its
    point and a tie to it, which other marks keep clear of.
    """
    points, widths = np.array([complex(*place) for place in places]), np.array(labels)
    spots = points.copy()
    crowded = _touching(points, widths, points, widths).sum(axis=1) > 1
    placed = ~crowded
    # The outermost go first, which leaves fewer ties to cross.
    for n in sorted(np.flatnonzero(crowded), key=lambda n: np.sum(abs(points - points[n]) < MARK)):
        tries = (points[n] + _MOVES).round(1)
        tries = tries[(across[0] <= tries.real) & (tries.real + widths[n] <= across[1])]
        tries = tries[(up[1] <= tries.imag) & (tries.imag <= up[0])]
        width, tries_down = np.full(len(tries), widths[n]), tries[:, None]
        covered = _touching(tries, width, spots[placed], widths[placed]).sum(axis=1)
        covered += _touching(tries, width, points, 0 * widths, 0.8 * MARK).any(axis=1)
        crossed = _on_tie(tries_down, points[placed], spots[placed])
        crossed += _on_tie(spots[placed], points[[n]], tries_down)
        cost = abs(tries - points[n]) + _CROSSING * crossed + _COVERING * covered
        spots[n], placed[n] = tries[cost.argmin()], True
    return [
        Spot(float(spot.real), float(spot.imag), *place)
        for spot, place in zip(spots, places, strict=True)
    ]


def _touching(
    these: Places,
    labels: NDArray[np.float64],
    those: Places,
    their_labels: NDArray[np.float64],
    gap: float = MARK,
) -> NDArray[np.bool_]:
    """For each of `these` and each of `those`, whether they or their labels overlap."""
    apart = those - these[:, None]
    beside = (apart.real < gap + labels[:, None]) & (-apart.real < gap + their_labels)
    return np.asarray(beside & (abs(apart.imag) < gap))


def _on_tie(marks: Places, starts: Places, ends: Places) -> NDArray[np.int64]:
    """In each row, how many of the ties from `starts` to `ends` pass under their mark."""
    along = ends - starts
    share = ((marks - starts) * along.conj()).real / np.maximum(abs(along) ** 2, 1)
    return np.asarray((abs(starts + share.clip(0, 1) * along - marks) < MARK / 2).sum(axis=1))
