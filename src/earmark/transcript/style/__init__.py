"""Styles: pure functions from one transcript to another."""

from earmark.errors import UsageError
from earmark.transcript.style.dictation import dictated_transcript
from earmark.transcript.style.readable import readable_transcript
from earmark.transcript.value import Transcript

STYLES = ("verbatim", "readable", "dictation")


def checked(style: object) -> str:
    if not (isinstance(style, str) and style.lower() in STYLES):
        raise UsageError(f"style is one of {', '.join(STYLES)}, not {style!r}")
    return style.lower()


def restyled(transcript: Transcript, style: str) -> Transcript:
    """`verbatim` changes nothing: it cannot bring back what `readable` dropped."""
    match checked(style):
        case "readable":
            return readable_transcript(transcript)
        case "dictation":
            return dictated_transcript(transcript)
    return transcript
