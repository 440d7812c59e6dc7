"""Candidates with their odds, and the choice between those that overlap."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from earmark.biasing.search.candidates import Candidate
from earmark.biasing.search.decision import Odds
from earmark.language.words import POSSESSIVE
from earmark.transcript.edits import Edit, edit_at

_LEAST_SUGGESTED = math.log(1 / 9)


@dataclass(frozen=True)
class Match:
    candidate: Candidate
    edits: tuple[Edit, ...]
    """One for each term. An edit may leave the text as it is."""
    odds: Odds

    @classmethod
    def of(cls, text: str, candidate: Candidate, odds: Odds, possessive: bool = False) -> Self:
        """With `possessive`, a plural ending is written as `'s`."""
        span, (first, *others) = candidate.span, candidate.entries
        written = candidate.as_placed()
        if possessive and candidate.inflection and written == first.written + "s":
            written = first.written + POSSESSIVE
        if not others:
            edit = edit_at(text, span.start, span.stop, written, first.name)
            return cls(candidate, (edit,), odds)
        [second] = others
        share = len(first.written) / len(first.written + second.written)
        cut = span.start + 1 + round((span.stop - span.start - 2) * share)
        halves = (
            Edit(span.start, cut, f"{written} ", first.name),
            edit_at(text, cut, span.stop, second.written, second.name),
        )
        return cls(candidate, halves, odds)

    def margin(self, strength: float) -> float:
        """Above 0, it is written."""
        return self.odds.margin(strength * self.candidate.weight)

    def is_plausible(self, strength: float) -> bool:
        """Whether it is worth writing or suggesting."""
        # A suggestion costs the reader's time, however little is at stake in the text.
        odds = self.odds.boosted(strength * self.candidate.weight)
        return odds > _LEAST_SUGGESTED or self.margin(strength) > 0

    def with_confidence(self) -> list[Edit]:
        return [replace(edit, confidence=self.odds.confidence) for edit in self.edits]

    def overlaps(self, other: "Match") -> bool:
        return self.candidate.span.overlaps(other.candidate.span)


class Verdict(NamedTuple):
    """The matches to write and to suggest. Each list is in text order, and none overlap."""

    written: list[Match]
    suggested: list[Match]


def choose(matches: Iterable[Match], strength: float) -> Verdict:
    """Where matches overlap, a whole term beats its part, and then the likeliest wins."""
    ranked = sorted(matches, key=lambda match: -match.odds.boosted(match.candidate.weight))
    written: list[Match] = []
    for match in ranked:
        if match.margin(strength) > 0 and match.candidate.spares(m.candidate for m in written):
            written = [*(each for each in written if not match.overlaps(each)), match]
    suggested: list[Match] = []
    for match in ranked:
        if match.is_plausible(strength) and not any(map(match.overlaps, [*written, *suggested])):
            suggested.append(match)
    return Verdict(*(sorted(each, key=_start) for each in (written, suggested)))


def changes(text: str, matches: Iterable[Match]) -> list[Edit]:
    edits = (edit for match in matches for edit in match.with_confidence())
    return [edit for edit in edits if edit.text != text[edit.start : edit.stop]]


def _start(match: Match) -> int:
    return match.candidate.span.start
