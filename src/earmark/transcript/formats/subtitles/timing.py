"""Deciding when each cue is on screen, so that there is time to read it."""

from bisect import bisect_right
from collections.abc import Sequence

from earmark.transcript.formats.subtitles import limits
from earmark.transcript.formats.subtitles.breaks import Cue

_HURRIED_PACE = 40  # Milliseconds for each character, which makes 25 a second.
_EASY_CUE = 1000
_SHORTEST_GAP = 500  # Netflix closes shorter gaps between cues, since they flicker.


def shown(cues: Sequence[Cue], sizes: Sequence[int], closing: int) -> list[tuple[int, int]]:
    """The start and end on screen of cues of these many characters, in the order of their starts.

    Time is handed out in rounds, the most pressing need first, and no round takes back what an
    earlier one gave. `closing` is when the recording ends.
    """
    schedule = _Schedule(cues, max(closing, limits.SHORTEST_CUE))
    # One more millisecond, so that no checker's rounding puts a cue just over the limit.
    wanted = [size * limits.READING_PACE + 1 for size in sizes]
    schedule.grant([limits.SHORTEST_CUE] * len(cues))
    schedule.grant([size * _HURRIED_PACE for size in sizes])
    schedule.grant([min(each, cue.end - cue.start) for each, cue in zip(wanted, cues, strict=True)])
    schedule.grant(wanted, only_whole=True)
    schedule.grant(wanted)
    return schedule.times()


class _Schedule:
    """A length for each cue, such that all can start near their speech without overlapping."""

    def __init__(self, cues: Sequence[Cue], closing: int) -> None:
        self._cues, self._successors = cues, _successors(cues)
        self._lengths = [1] * len(cues)
        last_start = closing - limits.SHORTEST_CUE
        self._floors = [max(min(cue.start - limits.MOST_SHIFT, last_start), 0) for cue in cues]
        self._ceilings = [cue.start + limits.MOST_SHIFT for cue in cues]
        self._deadlines = [min(cue.end + limits.LONGEST_HOLD, closing) for cue in cues]
        self._closing = closing

    def grant(self, wanted: Sequence[int], *, only_whole: bool = False) -> None:
        """Lengthen each cue in turn toward what it wants, as far as the others leave room."""
        latest, earliest = self._latest(self._ceilings), [*self._floors, 0]
        for at, successor in enumerate(self._successors):
            room = min(latest[successor], self._deadlines[at]) - earliest[at]
            length = min(wanted[at], limits.LONGEST_CUE)
            if length <= room or not only_whole:
                self._lengths[at] = max(self._lengths[at], min(length, room))
            self._push(earliest, at)

    def times(self) -> list[tuple[int, int]]:
        """Where a cue needs a neighbour's time, half comes from each side."""
        spoken = [cue.start for cue in self._cues]
        earliest = self._earliest(self._floors)
        early = map(max, earliest, self._latest(spoken))
        late = map(max, earliest, map(min, self._latest(self._ceilings), self._earliest(spoken)))
        starts = [(a + b) // 2 for a, b in zip(early, late, strict=True)]
        found = []
        for at, (cue, successor) in enumerate(zip(self._cues, self._successors, strict=True)):
            start = starts[at]
            following = starts[successor] if successor < len(self._cues) else None
            end = max(cue.end, start + self._lengths[at], start + _EASY_CUE)
            if following is not None and following - end < _SHORTEST_GAP:
                end = following
            end = min(end, self._deadlines[at], start + limits.LONGEST_CUE)
            found.append((start, max(end, start + self._lengths[at])))
        return found

    def _earliest(self, floors: Sequence[int]) -> list[int]:
        starts = [*floors, 0]
        for at in range(len(floors)):
            self._push(starts, at)
        return starts

    def _push(self, starts: list[int], at: int) -> None:
        """Delay the later cues that this one would run into."""
        successor = self._successors[at]
        starts[at + 1] = max(starts[at + 1], starts[at])
        starts[successor] = max(starts[successor], starts[at] + self._lengths[at])

    def _latest(self, ceilings: Sequence[int]) -> list[int]:
        starts = [*ceilings, self._closing]
        for at in reversed(range(len(ceilings))):
            end = min(starts[self._successors[at]], self._deadlines[at])
            starts[at] = min(starts[at], starts[at + 1], end - self._lengths[at])
        return starts


def _successors(cues: Sequence[Cue]) -> list[int]:
    """The index of the cue that each must give way to: the next that does not talk over it."""
    starts = [cue.start for cue in cues]
    own_next: dict[str, int] = {}
    found = []
    for at, cue in reversed(list(enumerate(cues))):
        after = bisect_right(starts, max(cue.start, cue.end - limits.SHORTEST_OVERLAP))
        found.append(min(after, *(own_next.get(line.speaker, after) for line in cue.lines)))
        own_next.update((line.speaker, at) for line in cue.lines)
    return found[::-1]
