"""Styles: pure functions from one transcript to another."""

from earmark.errors import UsageError
from earmark.transcript.value import Transcript

STYLES = ("verbatim", "readable")


def checked(style: object) -> str:
    if not (isinstance(style, str) and style.lower() in STYLES):
        raise UsageError(f"style is {' or '.join(STYLES)}, not {style!r}")
    return style.lower()


def restyled(transcript: Transcript, style: str) -> Transcript:
    if checked(style) == "verbatim":
        return transcript
    raise NotImplementedError
