"""Candidates with their odds, and the choice between those that overlap."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from earmark.biasing.search.candidates import Candidate
from earmark.biasing.search.spans import Span
from earmark.language.protocol import EVERYDAY_ZIPF, phrase_zipf
from earmark.language.text import letters
from earmark.language.words import POSSESSIVE
from earmark.transcript.edits import Edit, edit_at

# Twice the strength or weight multiplies the odds by eight.
_LOG_ODDS_A_FACTOR = 3.0
_LEAST_SUGGESTED = math.log(1 / 9)


@dataclass(frozen=True)
class Match:
    candidate: Candidate
    edits: tuple[Edit, ...]
    """One for each term. An edit may leave the text as it is."""
    log_odds: float
    """The log-odds that the term was said, before its weight is applied."""

    @classmethod
    def of(cls, text: str, candidate: Candidate, log_odds: float, possessive: bool = False) -> Self:
        """With `possessive`, a plural ending is written as `'s`."""
        span, (first, *others) = candidate.span, candidate.entries
        written = candidate.as_placed()
        if possessive and candidate.inflection and written == first.written + "s":
            written = first.written + POSSESSIVE
        if not others:
            edit = edit_at(text, span.start, span.stop, written, first.term.text)
            return cls(candidate, (edit,), log_odds)
        [second] = others
        share = len(first.written) / len(first.written + second.written)
        cut = span.start + 1 + round((span.stop - span.start - 2) * share)
        halves = (
            Edit(span.start, cut, f"{written} ", first.term.text),
            edit_at(text, cut, span.stop, second.written, second.term.text),
        )
        return cls(candidate, halves, log_odds)

    def margin(self, strength: float) -> float:
        """The log-odds, shifted by the strength and the term's weight. Above 0, it is written."""
        return self.log_odds + _LOG_ODDS_A_FACTOR * math.log(strength * self.candidate.weight)

    def is_plausible(self, strength: float) -> bool:
        """Whether it is worth writing or suggesting."""
        return self.margin(strength) > _LEAST_SUGGESTED

    def with_confidence(self) -> list[Edit]:
        chance = round((1 + math.tanh(self.log_odds / 2)) / 2, 4)
        return [replace(edit, confidence=chance) for edit in self.edits]

    def overlaps(self, other: "Match") -> bool:
        return self.candidate.span.overlaps(other.candidate.span)


class Verdict(NamedTuple):
    """The matches to write and to suggest. Each list is in text order, and none overlap."""

    written: list[Match]
    suggested: list[Match]


def choose(text: str, runs: Sequence[Span], matches: Iterable[Match], strength: float) -> Verdict:
    """Where matches overlap, a whole term beats its part, and then the widest margin wins."""
    ranked = sorted(matches, key=lambda match: -match.margin(strength))
    written: list[Match] = []
    for match in ranked:
        if match.margin(strength) > 0 and match.candidate.spares(m.candidate for m in written):
            written = [*(each for each in written if not match.overlaps(each)), match]
    written += _repeats(text, runs, written)
    suggested: list[Match] = []
    for match in ranked:
        if match.is_plausible(strength) and not any(map(match.overlaps, [*written, *suggested])):
            suggested.append(match)
    return Verdict(*(sorted(each, key=_start) for each in (written, suggested)))


def changes(text: str, matches: Iterable[Match]) -> list[Edit]:
    edits = (edit for match in matches for edit in match.with_confidence())
    return [edit for edit in edits if edit.text != text[edit.start : edit.stop]]


def _repeats(text: str, runs: Sequence[Span], found: Sequence[Match]) -> list[Match]:
    """Where a term replaced rare words, it also replaces their other occurrences.

    Having once spelled a name its own way, the model is far surer of that spelling the next time.
    """
    misspelled = {
        match.candidate.span.words: match
        for match in found
        if not (match.candidate.is_mention or match.candidate.inflection)
        and match.candidate.span.form.letters != letters(match.candidate.entries[0].written)
        and phrase_zipf(match.candidate.span.language, match.candidate.span.words) < EVERYDAY_ZIPF
    }
    repeats: list[Match] = []
    for span in runs:
        if (first := misspelled.get(span.words)) and not span.cuts_a_number:
            again = Match.of(text, replace(first.candidate, span=span), first.log_odds)
            if not any(map(again.overlaps, [*found, *repeats])):
                repeats.append(again)
    return repeats


def _start(match: Match) -> int:
    return match.candidate.span.start
