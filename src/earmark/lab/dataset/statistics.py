"""Counts of clips, keywords and calls, as in the paper's Table 2."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

from earmark.scoring.normalize import fold
from earmark.scoring.terms import finder_for


@dataclass(frozen=True)
class Statistics:
    clips: int
    keyword_instances: int
    unique_keywords: int
    calls: int
    source_hours: float | None
    """The length of the uncut calls. Only `earmark build` records it."""

    @classmethod
    def of(cls, clips: Collection[tuple[str, str, Sequence[str]]], seconds: float | None) -> Self:
        """From each clip's call, text and local list."""
        mentions = [
            fold(term)
            for _, text, terms in clips
            for term, _ in finder_for(tuple(terms), fold).find(fold(text))
        ]
        calls, hours = {call for call, _, _ in clips}, None if seconds is None else seconds / 3600
        return cls(len(clips), len(mentions), len(set(mentions)), len(calls), hours)

    def cells(self) -> dict[str, str]:
        return {
            "Clips": f"{self.clips:,}",
            "Keyword instances": f"{self.keyword_instances:,}",
            "Unique keywords": f"{self.unique_keywords:,}",
            "Calls": f"{self.calls:,}",
            "Source hours": "unknown" if self.source_hours is None else f"{self.source_hours:.2f}",
        }
