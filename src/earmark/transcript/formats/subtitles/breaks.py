"""Choosing where cues and their lines break, by dynamic programming."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from earmark.language.bonds import Bond
from earmark.transcript.formats.subtitles import limits
from earmark.transcript.formats.subtitles.pieces import Piece

# Costs, on the scale of `Bond`. They were set by reading the cues of calls.
_CUE = 2.0
_CUE_BREAK = 1.8  # Times the bond: a phrase suffers more across two cues than across two lines.
_SENTENCE_IN_LINE, _SENTENCE_AT_LINE_END = 10.0, 5.0
_TWO_SPEAKERS = 30.0
_ORPHAN = 12.0
_UNEVEN = 8.0  # Times the square of the lines' difference, as a share of the width.
_SCRAP = 12.0  # Times the share of the width by which part of a sentence is under half a line.
# For each second by which a cue is too fast, is too short, or spans a pause longer than a breath.
_FAST, _SHORT, _PAUSE = 8.0, 100.0, 8.0
_BREATH = 700
_LONG_PAUSE, _SILENCE = 2000, 40.0  # Each second past that length costs this much more.
# A sentence can lend a short neighbour some of the time that it has beyond the first of these.
_KEPT, _MOST_LENT = 1500, 400
_MOST_PIECES = 100  # Bounds the work where neither the width nor the times do.


class CueLine(NamedTuple):
    speaker: str
    text: str
    """Empty if the line holds only the speaker's name."""


class Cue(NamedTuple):
    """Its times are those of its speech, in milliseconds."""

    start: int
    end: int
    lines: list[CueLine]


class Typesetter:
    """The ways to set a run of pieces as cues of one or two lines.

    `closing` is when the recording ends. With `has_labels`, room is left for `Name: ` on a line
    that may open a turn.
    """

    def __init__(self, run: Sequence[Piece], width: int, closing: int, has_labels: bool) -> None:
        self._run, self._width = run, width
        self._labels = [
            len(piece.speaker) + 2 if has_labels and piece.speaker and piece.may_open_turn else 0
            for piece in run
        ]
        self._next_starts = [*(piece.start for piece in run[1:]), closing]
        opens = [0, *(at for at, piece in enumerate(run, 1) if piece.bond == Bond.NONE)]
        starts = [run[0].start, *self._next_starts]
        spare = {
            (a, b): min(max(starts[b] - starts[a] - _KEPT, 0), _MOST_LENT)
            for a, b in pairwise(opens)
        }
        self._lent_after = {a: time for (a, _), time in spare.items()}
        self._lent_before = {b: time for (_, b), time in spare.items()}
        # Running totals, so that any cue's share takes one subtraction.
        self._sizes = [0, *accumulate(len(piece.space) + len(piece.text) for piece in run)]
        self._turns = [0, *accumulate(a.speaker != b.speaker for a, b in pairwise(run))]
        self._held = [0.0, *accumulate(_cost_of_holding(a, b) for a, b in pairwise(run))]

    def cues(self) -> list[Cue]:
        """The cues of the least total cost."""
        best = [(0.0, 0, 0)]  # For each count of pieces: the cost, and where the last cue breaks.
        for stop in range(1, len(self._run) + 1):
            best.append(
                min(
                    (best[first][0] + self.cost(first, cut, stop), first, cut)
                    for first, cut in self._options(stop)
                )
            )
        found, stop = [], len(self._run)
        while stop:
            _, first, cut = best[stop]
            lines = [self._line(a, b) for a, b in ((first, cut), (cut, stop)) if a < stop]
            found.append(Cue(self._run[first].start, self._run[stop - 1].end, lines))
            stop = first
        return found[::-1]

    def cost(self, first: int, cut: int, stop: int) -> float:
        """How badly the pieces from `first` to `stop` read as a cue with a new line at `cut`."""
        run, last = self._run, self._run[stop - 1]
        size = self._length(first, stop) + self._labels[first]
        room = min(self._next_starts[stop - 1], last.end + limits.LONGEST_HOLD) - run[first].start
        lent = self._lent_before.get(first, 0) + self._lent_after.get(stop, 0)
        cost = _CUE + _CUE_BREAK * last.bond + self._held[stop - 1] - self._held[first]
        cost += _FAST * max(size * limits.READING_PACE - room, 0) / 1000
        cost += _SHORT * max(limits.SHORTEST_CUE - room - lent, 0) / 1000
        if last.bond or (first and run[first - 1].bond):
            cost += _SCRAP * max(0.5 - size / self._width, 0) + _ORPHAN * (stop - first == 1)
        if cut == stop:
            return cost
        if cut == first:
            return cost + _ORPHAN
        if run[cut - 1].bond == Bond.NONE:
            cost += _SENTENCE_AT_LINE_END - _SENTENCE_IN_LINE
        else:
            cost += run[cut - 1].bond + _ORPHAN * ((cut - first == 1) + (stop - cut == 1))
        return cost + _UNEVEN * ((size - 2 * self._length(cut, stop)) / self._width) ** 2

    def _options(self, stop: int) -> Iterator[tuple[int, int]]:
        """`first` and `cut` for each cue that may end at `stop`. One piece alone always may."""
        run, turns = self._run, self._turns
        earliest_cut = stop - 1
        for first in range(stop - 1, max(stop - 1 - _MOST_PIECES, -1), -1):
            changes = turns[stop - 1] - turns[first]
            is_alone = first == stop - 1
            if not is_alone and (
                changes > 1
                or run[stop - 1].end - run[first].start > limits.LONGEST_CUE
                or self._length(first, earliest_cut) > max(self._width, len(run[first].text))
            ):
                return
            if not changes and self._fits(first, stop, 0):
                earliest_cut = first
                if self._fits(first, stop, self._labels[first]):
                    yield first, stop
                    continue
            for cut in range(earliest_cut, stop):
                if cut > first and not self._fits(first, cut, self._labels[first]):
                    break
                is_at_change = turns[cut] != turns[cut - 1]
                if not changes or (is_at_change and self._fits(cut, stop, self._labels[cut])):
                    yield first, cut

    def _fits(self, first: int, stop: int, label: int) -> bool:
        """A word longer than a line gets one to itself."""
        return self._length(first, stop) + label <= self._width or (stop - first == 1 and not label)

    def _length(self, first: int, stop: int) -> int:
        return self._sizes[stop] - self._sizes[first] - len(self._run[first].space)

    def _line(self, first: int, stop: int) -> CueLine:
        text = "".join(piece.space + piece.text for piece in self._run[first:stop])
        return CueLine(self._run[first].speaker, text.lstrip())


def _cost_of_holding(piece: Piece, following: Piece) -> float:
    """The cost of having both in one cue."""
    pause = following.start - piece.end
    cost = (_PAUSE * max(pause - _BREATH, 0) + _SILENCE * max(pause - _LONG_PAUSE, 0)) / 1000
    cost += _SENTENCE_IN_LINE * (piece.bond == Bond.NONE)
    return cost + _TWO_SPEAKERS * (piece.speaker != following.speaker)
