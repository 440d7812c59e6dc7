"""What every system returns: the value, its edits and its files."""

from earmark.transcript.segments import segment
from earmark.transcript.value import (
    Correction,
    Mention,
    Passage,
    Segment,
    SkippedTerm,
    Transcript,
    Word,
)

__all__ = [
    "Correction",
    "Mention",
    "Passage",
    "Segment",
    "SkippedTerm",
    "Transcript",
    "Word",
    "segment",
]
