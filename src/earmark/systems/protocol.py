"""What the commands ask of a system, ours or a user's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, runtime_checkable

from earmark.transcript import Transcript

if TYPE_CHECKING:
    from earmark.audio import Audio
    from earmark.recognition.options import Progress, Terms


@runtime_checkable
class Recognizer(Protocol):
    """Audio and terms in, a transcript out.

    The commands give a user's own system a mono float32 array, its sample rate and a list of
    strings, and pass the other keywords only when the user sets them. A system that labels
    speakers may also take `speakers` and `voices`, the latter as names with arrays at that same
    rate. Channels and styles are dealt with around it.
    """

    def transcribe(
        self,
        audio: Audio,
        vocabulary: Terms | None = None,
        *,
        strength: float = 1.0,
        language: str | None = None,
        sample_rate: int | None = None,
        progress: Progress | None = None,
    ) -> Transcript: ...
