"""A transcript as a file: txt, json, srt, vtt, tsv, docx or rttm."""

from earmark.errors import UsageError, needs_extra
from earmark.transcript.formats import documents, stored, subtitles, tables
from earmark.transcript.formats.stored import to_dict
from earmark.transcript.formats.subtitles import LINE_WIDTH
from earmark.transcript.reconciling import in_step
from earmark.transcript.records import TranscriptRecord

__all__ = [
    "FORMATS",
    "LINE_WIDTH",
    "SUBTITLE_FORMATS",
    "TEXT_FORMATS",
    "checked",
    "checked_width",
    "encoded",
    "render",
    "to_dict",
]

FORMATS = ("txt", "json", "srt", "vtt", "tsv", "docx", "rttm")
TEXT_FORMATS = tuple(format for format in FORMATS if format != "docx")
SUBTITLE_FORMATS = ("srt", "vtt")


def render(
    transcript: TranscriptRecord, format: str, line_width: int = LINE_WIDTH, stem: str = "audio"
) -> str:
    """The contents of a file in one of `TEXT_FORMATS`.

    `line_width` is for subtitles. `stem` names the recording in RTTM, if the transcript does not.
    """
    if checked(format) == "json":
        return stored.to_json(transcript)
    transcript = in_step(transcript)
    match checked(format):
        case "txt":
            return documents.txt(transcript)
        case "srt":
            return subtitles.srt(transcript, checked_width(line_width))
        case "vtt":
            return subtitles.vtt(transcript, checked_width(line_width))
        case "tsv":
            return tables.tsv(transcript)
        case "rttm":
            return tables.rttm(transcript, transcript.recording or stem)
    raise UsageError(f"{format} is not text; choose from {', '.join(TEXT_FORMATS)}")


def encoded(
    transcript: TranscriptRecord, format: str, line_width: int = LINE_WIDTH, stem: str = "audio"
) -> bytes:
    """The bytes of a file in any of `FORMATS`."""
    if checked(format) == "docx":
        return documents.docx(in_step(transcript))
    # A file name that is not UTF-8 reaches Python as halves of surrogate pairs.
    return render(transcript, format, line_width, stem).encode(errors="backslashreplace")


def checked(format: str) -> str:
    """The format's name, if it is one that this installation can write."""
    if format.lower() not in FORMATS:
        raise UsageError(f"no format is named {format!r}; choose from {', '.join(FORMATS)}")
    if format.lower() == "docx":
        with needs_extra("documents"):
            import docx  # noqa: F401
    return format.lower()


def checked_width(line_width: object) -> int:
    if not isinstance(line_width, int) or line_width < 1:
        raise UsageError(f"the line width is a number of characters, 1 or more, not {line_width!r}")
    return line_width
