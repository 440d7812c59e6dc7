"""What a workspace stores."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

Split: TypeAlias = Literal["test", "dev"]
Verdict: TypeAlias = Literal["open", "accepted", "rejected"]


class HeardWord(NamedTuple):
    text: str
    start: float
    """Seconds into the clip."""
    differs: bool
    """From the clip's text as it was built."""


@dataclass(frozen=True)
class BuiltClip:
    start: float
    end: float
    text: str
    fit: float
    """How well the text agrees with `heard`, from 0 to 1."""
    doubts: list[str]
    inaudible: bool
    heard: list[HeardWord]


@dataclass(frozen=True)
class BuiltCall:
    name: str
    recording: str
    """A digest of its file."""
    terms: list[str]
    seconds: float = 0.0
    clips: list[BuiltClip] = field(default_factory=list)
    split: Split = "test"

    def key(self, clip: BuiltClip) -> str:
        return _key(self.name, self.recording, clip.start, clip.end)


@dataclass(frozen=True)
class Edit:
    """A review of a stretch of a recording, so that it holds however the clips are numbered."""

    call: str
    recording: str
    start: float
    end: float
    verdict: Verdict
    text: str
    added: list[str]
    """Terms are stored as changes, so that a term added to the call's list later still arrives."""
    removed: list[str]

    @property
    def key(self) -> str:
        return _key(self.call, self.recording, self.start, self.end)


@dataclass(frozen=True)
class BuiltFile:
    format: Literal[1]
    aligner: str
    calls: list[BuiltCall]


@dataclass(frozen=True)
class EditsFile:
    format: Literal[1]
    edits: list[Edit]


def _key(call: str, recording: str, start: float, end: float) -> str:
    return hashlib.sha256(f"{call} {recording} {start:.2f} {end:.2f}".encode()).hexdigest()[:20]
