"""The records in a built dataset's `.earmark/clips.json` and `edits.json`."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from earmark.lab.dataset.provenance import Provenance

Split: TypeAlias = Literal["test", "dev"]
Verdict: TypeAlias = Literal["open", "accepted", "rejected"]


class HypothesisWord(NamedTuple):
    text: str
    start: float
    """Seconds into the clip."""
    differs: bool
    """Whether the clip's text, as built, has a different word here."""


@dataclass(frozen=True)
class BuiltClip:
    start: float
    end: float
    text: str
    fit: float
    """How well the text agrees with the hypothesis, from 0 to 1."""
    doubts: list[str]
    inaudible: bool
    heard: list[HypothesisWord]
    """The aligner's greedy hypothesis. The stored format fixes this field's name."""


@dataclass(frozen=True)
class BuiltCall:
    name: str
    recording: str
    """A hash of the recording's file."""
    terms: list[str]
    seconds: float = 0.0
    clips: list[BuiltClip] = field(default_factory=list)
    split: Split = "test"

    def key(self, clip: BuiltClip) -> str:
        return _key(self.name, self.recording, clip.start, clip.end)


@dataclass(frozen=True)
class ClipEdit:
    """One clip's review. It is keyed by recording and time, so it survives renumbering."""

    call: str
    recording: str
    start: float
    end: float
    verdict: Verdict
    text: str
    added: list[str]
    """Only changes are stored, so that the clip still gets terms added to its call later."""
    removed: list[str]
    follows_build: bool = False
    """The text was neither changed nor accepted, so a later build's text replaces it."""
    accepted_terms: list[str] | None = None
    """The terms that the clip was accepted with. It keeps them, wherever they came from.

    `None` if it was never accepted, or if the edit was saved by 0.1.0.
    """

    @property
    def key(self) -> str:
        return _key(self.call, self.recording, self.start, self.end)


@dataclass(frozen=True)
class BuiltFile:
    format: Literal[1]
    aligner: str
    calls: list[BuiltCall]
    provenance: Provenance | None = None
    """`None` in a folder built by 0.1.0, which recorded only the aligner."""


@dataclass(frozen=True)
class EditsFile:
    format: Literal[1]
    edits: list[ClipEdit]


def _key(call: str, recording: str, start: float, end: float) -> str:
    return hashlib.sha256(f"{call} {recording} {start:.2f} {end:.2f}".encode()).hexdigest()[:20]
