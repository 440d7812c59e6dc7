"""The timed parts of a transcript, whichever of them its system gave."""

from collections.abc import Sequence

from earmark.errors import UsageError
from earmark.transcript.records import Segment, TranscriptRecord, Word
from earmark.transcript.segments import segment

UNKNOWN = "Unknown"
"""The label of a turn with no speaker, where others have one. With none, it would seem theirs."""


def timed_words(transcript: TranscriptRecord) -> list[Word]:
    """The words, or none if only the segments say who spoke."""
    words = transcript.words or []
    return words if _is_labelled(words) or not _is_labelled(transcript.segments or []) else []


def timed_segments(
    transcript: TranscriptRecord, format: str, advice: str = "choose txt or json"
) -> list[Segment]:
    """The segments. They are made from the words if those alone say who spoke."""
    words, segments = transcript.words or [], transcript.segments or []
    if not segments or (_is_labelled(words) and not _is_labelled(segments)):
        segments = segment(words)
    if transcript.text.strip() and not segments:
        system = transcript.system or "this transcript"
        raise UsageError(f"{system} gives no times, which {format} needs; {advice}")
    return segments


def label(speaker: str | None) -> str:
    """A speaker's name on one line; empty if there is none."""
    return " ".join((speaker or "").split())


def _is_labelled(spans: Sequence[Word] | Sequence[Segment]) -> bool:
    return any(span.speaker for span in spans)
