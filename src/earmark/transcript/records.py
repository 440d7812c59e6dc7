"""The plain records of a transcript. Times are seconds from the start of the recording."""

from dataclasses import dataclass, field, replace
from typing import Any, Self, cast


class Timed:
    """What words, segments and corrections share. New times are rounded to milliseconds."""

    __slots__ = ()
    start: float
    end: float

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def at(self, start: float, end: float) -> Self:
        return cast(Self, replace(cast(Any, self), start=round(start, 3), end=round(end, 3)))

    def shifted(self, seconds: float) -> Self:
        return self.at(self.start + seconds, self.end + seconds)

    def clamped(self, earliest: float, latest: float) -> Self:
        return self.at(min(max(self.start, earliest), latest), min(max(self.end, earliest), latest))


@dataclass(frozen=True, slots=True)
class Word(Timed):
    """A run of characters between spaces, with its punctuation."""

    text: str
    start: float
    end: float
    confidence: float | None = None
    """The probability that the word is right, if the system can tell."""
    speaker: str | None = None
    """`Speaker 1` and so on, by first appearance, or a known name."""


@dataclass(frozen=True, slots=True)
class Segment(Timed):
    """About a sentence, by one speaker."""

    text: str
    start: float
    end: float
    speaker: str | None = None


@dataclass(frozen=True, slots=True)
class Correction(Timed):
    """A place where the list changed the output: `term` stands where `replaced` would have."""

    term: str
    replaced: str
    start: float
    end: float
    confidence: float | None = None
    """The probability that the change is right, if the system can tell."""


@dataclass(frozen=True, slots=True)
class Mention(Timed):
    """A place where a listed term stands, whether or not the list changed it."""

    term: str
    """As it is listed, even where it was said inflected or in part."""
    id: str | None
    """The term's `id`, if it has exactly one."""
    start: float
    end: float
    confidence: float | None = None
    """That of its least certain word, if the system can tell."""


@dataclass(frozen=True, slots=True)
class Verdict(Timed):
    """A word that a person has reviewed in the editor, as they left it."""

    text: str
    start: float
    end: float
    accepted: str | None = None
    """The term of the correction or suggestion that they accepted here."""
    rejected: str | None = None
    """The term of the one that they rejected."""


@dataclass(frozen=True, slots=True)
class SkippedTerm:
    """A listed term that the system could not use."""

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
    """The name of the recording's file, without folder or ending. RTTM and Word files show it."""
    warnings: list[str] = field(default_factory=list)
    """What the user should know, such as where the recording is damaged."""
    transcribed: str | None = field(default=None, compare=False)
    """The day on which it was made, such as `2026-01-31`. A Word file shows it."""
    mentions: list[Mention] | None = None
    """Each place where a listed term stands, in order."""
    verdicts: list[Verdict] | None = None
    """The words that were reviewed in the editor. The editor does not ask about them again."""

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

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    def shifted(self, seconds: float) -> "Passage":
        return Passage(
            [word.shifted(seconds) for word in self.words],
            [each.shifted(seconds) for each in self.corrections],
            [each.shifted(seconds) for each in self.suggestions],
        )

    def sliced(self, start: float, end: float) -> "Passage":
        """The words and changes whose middles are after `start`, and not after `end`."""
        return Passage(
            [word for word in self.words if start < word.middle <= end],
            [each for each in self.corrections if start < each.middle <= end],
            [each for each in self.suggestions if start < each.middle <= end],
        )

    def extend(self, later: "Passage") -> None:
        self.words.extend(later.words)
        self.corrections.extend(later.corrections)
        self.suggestions.extend(later.suggestions)
