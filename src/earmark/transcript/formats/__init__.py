"""A transcript as a file: txt, json, srt, vtt, tsv, docx or rttm."""

from earmark.errors import UsageError, needs_extra
from earmark.transcript.formats import paragraphs, stored, subtitles, tables, word
from earmark.transcript.formats.layout import Layout
from earmark.transcript.formats.stored import to_dict
from earmark.transcript.formats.subtitles import LINE_WIDTH
from earmark.transcript.reconciling import in_step
from earmark.transcript.records import TranscriptRecord

__all__ = [
    "FORMATS",
    "LINE_WIDTH",
    "TEXT_FORMATS",
    "Layout",
    "checked",
    "encoded",
    "render",
    "to_dict",
]

FORMATS = ("txt", "json", "srt", "vtt", "tsv", "docx", "rttm")
TEXT_FORMATS = tuple(format for format in FORMATS if format != "docx")
_DEFAULT = Layout()


def render(
    transcript: TranscriptRecord, format: str, layout: Layout = _DEFAULT, stem: str | None = None
) -> str:
    """The contents of a file in one of `TEXT_FORMATS`.

    `stem` names the recording, if the transcript does not.
    """
    if checked(format) == "json":
        return stored.to_json(transcript)
    transcript = in_step(transcript)
    match checked(format):
        case "txt":
            return paragraphs.txt(transcript, layout.timestamps)
        case "srt":
            return subtitles.srt(transcript, layout.line_width)
        case "vtt":
            return subtitles.vtt(transcript, layout.line_width)
        case "tsv":
            return tables.tsv(transcript)
        case "rttm":
            return tables.rttm(transcript, transcript.recording or stem or "audio")
    raise UsageError(f"{format} is not text; choose from {', '.join(TEXT_FORMATS)}")


def encoded(
    transcript: TranscriptRecord, format: str, layout: Layout = _DEFAULT, stem: str | None = None
) -> bytes:
    """The bytes of a file in any of `FORMATS`."""
    if checked(format) == "docx":
        return word.docx(in_step(transcript), layout, transcript.recording or stem)
    # A file name that is not UTF-8 reaches Python as halves of surrogate pairs.
    return render(transcript, format, layout, stem).encode(errors="backslashreplace")


def checked(format: str) -> str:
    """The format's name, if it is one that this installation can write."""
    if format.lower() not in FORMATS:
        raise UsageError(f"no format is named {format!r}; choose from {', '.join(FORMATS)}")
    if format.lower() == "docx":
        with needs_extra("documents"):
            import docx  # noqa: F401
    return format.lower()
