"""The plain records of a transcript. Times are seconds from the start of the recording."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Word:
    """A run of characters between spaces, with its punctuation."""

    text: str
    start: float
    end: float
    confidence: float | None = None
    speaker: str | None = None
    """`Speaker 1` and so on, by first appearance, or a known name."""


@dataclass(frozen=True, slots=True)
class Segment:
    """About a sentence, by one speaker."""

    text: str
    start: float
    end: float
    speaker: str | None = None


@dataclass(frozen=True, slots=True)
class Correction:
    """A place where the list changed the output: `term` stands where `replaced` would have."""

    term: str
    replaced: str
    start: float
    end: float
    confidence: float | None = None
    """The probability that the change is right, if the system can tell."""


@dataclass(frozen=True, slots=True)
class SkippedTerm:
    term: str
    reason: str


@dataclass(frozen=True)
class TranscriptRecord:
    """The fields of a `Transcript`, for the modules that it calls to read and write files."""

    text: str
    words: list[Word] | None = None
    segments: list[Segment] | None = None
    corrections: list[Correction] | None = None
    skipped_terms: list[SkippedTerm] = field(default_factory=list)
    system: str | None = None
    duration: float | None = None
    suggestions: list[Correction] | None = None
    """Changes that are plausible, but were too doubtful to make."""
    language: str | None = None
    """As given, or as found in the text."""
    style: str = "verbatim"
    """The style that it is in. Whatever restyles a transcript sets this: paragraphs follow it."""
    recording: str | None = field(default=None, compare=False)
    """The name of the recording's file, without folder or ending. RTTM repeats it on each line."""

    @property
    def speakers(self) -> list[str]:
        """The labels, by first appearance."""
        spans: list[Word | Segment] = [*(self.words or ()), *(self.segments or ())]
        return list(dict.fromkeys(span.speaker for span in spans if span.speaker))


@dataclass(frozen=True)
class Passage:
    """The words of part of a recording, and what the list changed in them."""

    words: list[Word]
    corrections: list[Correction] = field(default_factory=list)
    suggestions: list[Correction] = field(default_factory=list)
