"""An accepted candidate, and how it is written into the text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from earmark.biasing.search.candidates import Candidate
from earmark.biasing.search.spans import Span
from earmark.language.protocol import EVERYDAY_ZIPF, phrase_zipf
from earmark.transcript.edits import Edit, edit_at


@dataclass(frozen=True)
class Match:
    candidate: Candidate
    edits: tuple[Edit, ...]
    """One for each term. An edit may leave the text as it is."""

    @classmethod
    def of(cls, text: str, candidate: Candidate, ending: str, confidence: float | None) -> Self:
        """`ending` is how to write the candidate's ending, if it has one."""
        span, (first, *others) = candidate.span, candidate.entries
        written = candidate.as_placed() + ending * bool(candidate.ending)
        if not others:
            edit = edit_at(text, span.start, span.stop, written, first.term.text, confidence)
            return cls(candidate, (edit,))
        [second] = others
        share = len(first.written) / len(first.written + second.written)
        cut = span.start + 1 + round((span.stop - span.start - 2) * share)
        halves = (
            Edit(span.start, cut, f"{written} ", first.term.text, confidence),
            edit_at(text, cut, span.stop, second.written, second.term.text, confidence),
        )
        return cls(candidate, halves)


def with_repeats(text: str, runs: Sequence[Span], found: Sequence[Match]) -> list[Match]:
    """Where a term replaced rare words, it also replaces their other occurrences.

    Having once spelled a name its own way, the model is far surer of that spelling the next time.
    """
    misspelled = {
        each.candidate.span.words: each
        for each in found
        if each.edits[0].confidence is not None  # Rescored, and not merely recased.
        and phrase_zipf(each.candidate.span.language, each.candidate.span.words) < EVERYDAY_ZIPF
        and not each.candidate.ending
    }
    kept = list(found)
    for span in runs:
        first = misspelled.get(span.words)
        if first and not any(span.overlaps(each.candidate.span) for each in kept):
            confidence = first.edits[0].confidence
            kept.append(Match.of(text, replace(first.candidate, span=span), "", confidence))
    return sorted(kept, key=lambda match: match.candidate.span.start)
