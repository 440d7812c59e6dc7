"""The formats for reading: plain text and Word. A paragraph opens with its speaker's name."""

import io
import re
import zipfile

from earmark.transcript.formats.paragraphs import paragraphs
from earmark.transcript.formats.spans import label
from earmark.transcript.records import TranscriptRecord

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def txt(transcript: TranscriptRecord) -> str:
    return "\n".join(f"{_opening(each.speaker)}{each.text}\n" for each in paragraphs(transcript))


def docx(transcript: TranscriptRecord) -> bytes:
    from docx import Document

    document = Document()
    # The library's template names itself in both.
    document.core_properties.author = document.core_properties.comments = ""
    for each in paragraphs(transcript):
        for text in re.split(r"\n\s*\n", each.text):
            paragraph = document.add_paragraph()
            if opening := _opening(each.speaker):
                paragraph.add_run(_xml_text(opening)).bold = True
            paragraph.add_run(_xml_text(text))
    document.save(archive := io.BytesIO())
    return _undated(archive)


def _opening(speaker: str | None) -> str:
    return f"{name}: " if (name := label(speaker)) else ""


def _xml_text(text: str) -> str:
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)


def _undated(archive: io.BytesIO) -> bytes:
    """The archive without the time of writing, so that a transcript always gives the same bytes."""
    copy = io.BytesIO()
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return copy.getvalue()
