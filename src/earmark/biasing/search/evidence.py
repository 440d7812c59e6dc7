"""What the rest of a recording says about each doubtful place in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log
from typing import NamedTuple

from earmark.biasing.search.decision import Decision, Odds
from earmark.biasing.search.features import Scored
from earmark.biasing.search.insertions import Insertion
from earmark.biasing.search.matches import Match, Verdict, choose
from earmark.language.protocol import LEAST_WORD_ZIPF
from earmark.transcript import Word

# The decision was fitted to clips that hold a term at least this often. A list whose terms are
# found half as often counts as twice as long.
_SECONDS_A_FIND = 15.0
# Nats, for a term that was surely said elsewhere. On the fitting calls, 3 adds more false terms
# than finds.
_SAID_ELSEWHERE = 1.5


class _Place(NamedTuple):
    start: float
    end: float
    spelling: str
    """The decoded letters."""
    odds: Odds


@dataclass(frozen=True)
class Findings:
    """All that the search found in one window. It holds none of the model's output."""

    words: list[Word]
    text: str
    mentioned: Sequence[Match]
    """The matches whose odds need no decision."""
    scored: Sequence[Scored]
    decision: Decision
    insertions: Sequence[Insertion] = ()

    def matches(self, dilution: float = 1.0) -> Iterator[Match]:
        """With the list taken to be `dilution` times as long as it is."""
        known = [each.features for each in self.scored]
        odds = self.decision.decide(
            [f._replace(list_size=f.list_size + log(dilution)) for f in known]
        )
        yield from self.mentioned
        for each, its in zip(self.scored, odds, strict=True):
            yield Match.of(self.text, each.candidate, its, each.possessive)

    def place_of(self, match: Match, offset: float) -> _Place:
        span = match.candidate.span
        first, last = (self.words[self.text.count(" ", 0, at)] for at in (span.start, span.stop))
        return _Place(offset + first.start, offset + last.end, span.form.letters, match.odds)


class Evidence:
    """The places where each term may have been said, each judged by its own window alone."""

    def __init__(self) -> None:
        self._places: dict[str, list[_Place]] = defaultdict(list)
        self._seconds = 0.0

    def add(self, findings: Findings, start: float, end: float) -> None:
        """Windows come in order. Where one overlaps those before, it supersedes them."""
        self._seconds = end
        for places in self._places.values():
            while places and places[-1].start >= start:
                places.pop()
        written, suggested = choose(findings.matches(), strength=1)
        for match in sorted(written + suggested, key=lambda match: match.candidate.span.start):
            for entry in match.candidate.entries:
                self._places[entry.term.text].append(findings.place_of(match, start))

    @property
    def dilution(self) -> float:
        """How many times longer the list counts, for how seldom its terms have been found."""
        finds = sum(place.odds.term > 0 for places in self._places.values() for place in places)
        return max(self._seconds / (finds + 1) / _SECONDS_A_FIND, 1)

    def verdict(self, findings: Findings, start: float, strength: float) -> Verdict:
        matches = findings.matches(self.dilution)
        return choose((self._weighed(m, findings.place_of(m, start)) for m in matches), strength)

    def _weighed(self, match: Match, own: _Place) -> Match:
        candidate, span = match.candidate, match.candidate.span
        if candidate.is_mention or len(candidate.entries) > 1:
            return match
        places = self._places.get(candidate.entries[0].term.text, [])
        others = [place for place in places if place.end <= own.start or own.end <= place.start]
        same = [place for place in others if place.spelling == own.spelling]
        is_word = span.zipf >= LEAST_WORD_ZIPF
        # Having once spelt a name its own way, the model is surer of that spelling the next time.
        best = max([match.odds, *(p.odds for p in same if span.is_rare)], key=lambda o: o.margin(1))
        # A real word that is written again and again may well be right each time.
        support = sum(
            place.odds.chance for place in others if place.spelling != own.spelling or not is_word
        )
        return replace(
            match, odds=best._replace(term=best.term + _SAID_ELSEWHERE * min(support, 1))
        )
