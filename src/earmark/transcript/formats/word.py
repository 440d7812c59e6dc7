"""The Word file: a title, the recording's details, the paragraphs and page numbers."""

import io
import re
import zipfile
from datetime import date, datetime, time
from typing import TYPE_CHECKING, Any

from earmark.transcript.formats.layout import Layout
from earmark.transcript.formats.paragraphs import with_openings
from earmark.transcript.formats.spans import label
from earmark.transcript.records import TranscriptRecord

if TYPE_CHECKING:
    from docx.document import Document

DETAILS_STYLE = "Transcript Details"
DETAIL = re.compile(r"(?:Date|Transcribed|Length|Speakers):\t")
"""Opens each line under the title, also in a copy that has lost its styles."""

_TEXT_STYLE, _SPEAKER_STYLE, _TIME_STYLE = "Transcript Text", "Speaker", "Timestamp"
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:-\w{1,8}){0,3}", re.ASCII)
# What python-docx's template holds about itself: its picture, statistics and Word 2010's styles.
_OF_THE_TEMPLATE = ("/thumbnail", "/extended-properties", "/stylesWithEffects", "/customXml")


def docx(transcript: TranscriptRecord, layout: Layout, recording: str | None) -> bytes:
    named = f"Transcript of {recording[:200]}" if recording else "Transcript"
    title = _xml_text(" ".join((layout.title or named).split()))
    document = _blank_document()
    _set_properties(document, title, transcript)
    document.add_paragraph(title, "Title")
    for name, value in _details(transcript, layout).items():
        document.add_paragraph(_xml_text(f"{name}:\t{value}"), DETAILS_STYLE)
    # Naming a style in `add_paragraph` searches all the styles each time.
    ids = {each.name: each.style_id for each in document.styles}
    for stamp, speaker, text in with_openings(transcript, layout.timestamps):
        paragraph = document.add_paragraph()
        paragraph._p.style = ids[_TEXT_STYLE]
        if stamp:
            paragraph.add_run(stamp)._r.style = ids[_TIME_STYLE]
        if speaker:
            run = paragraph.add_run(_xml_text(speaker))
            # Programs that look for the label by its bold type seldom look into styles.
            run._r.style, run.bold = ids[_SPEAKER_STYLE], True
        paragraph.add_run(_xml_text(text))
    _number_pages(document)
    document.save(archive := io.BytesIO())
    return _undated(archive)


def _details(transcript: TranscriptRecord, layout: Layout) -> dict[str, str]:
    """The lines under the title. What is not known is left out."""
    day = date.fromisoformat(transcript.transcribed) if transcript.transcribed else None
    speakers = [label(each) for each in transcript.speakers]
    details = {
        "Date": " ".join((layout.date or "").split()),
        "Transcribed": f"{day.day} {day:%B %Y}" if day else "",
        "Length": _length(transcript.duration) if transcript.duration else "",
        "Speakers": ("; " if "," in "".join(speakers) else ", ").join(speakers),
    }
    return {name: value for name, value in details.items() if value}


def _length(seconds: float) -> str:
    minutes, rest = divmod(max(round(seconds), 1), 60)
    parts = {"h": minutes // 60, "min": minutes % 60, "s": rest}
    return " ".join(f"{count} {unit}" for unit, count in parts.items() if count)


def _blank_document() -> "Document":
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.oxml.ns import qn
    from docx.shared import Inches, Pt, RGBColor

    document = docx.Document()
    for links in (document.part.package.rels, document.part.rels):
        for key in [key for key, each in links.items() if each.reltype.endswith(_OF_THE_TEMPLATE)]:
            del links[key]
    # Below 15, Word opens the file in Compatibility Mode.
    (mode,) = document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']")
    mode.set(qn("w:val"), "15")
    page = document.sections[0]
    page.left_margin = page.right_margin = Inches(1)
    styles, grey = document.styles, RGBColor(0x59, 0x59, 0x59)

    def added(name: str, kind: WD_STYLE_TYPE) -> Any:
        style: Any = styles.add_style(name, kind)
        style.quick_style = True
        style.base_style = styles["Normal"] if kind is WD_STYLE_TYPE.PARAGRAPH else None
        return style

    styles["Normal"].font.name = "Calibri"
    text = added(_TEXT_STYLE, WD_STYLE_TYPE.PARAGRAPH)
    text.paragraph_format.space_before, text.paragraph_format.space_after = Pt(10), Pt(0)
    text.paragraph_format.widow_control = True
    details = added(DETAILS_STYLE, WD_STYLE_TYPE.PARAGRAPH)
    details.font.color.rgb, details.next_paragraph_style = grey, text
    shape = details.paragraph_format
    shape.left_indent, shape.first_line_indent, shape.space_after = Pt(84), Pt(-84), Pt(0)
    added(_SPEAKER_STYLE, WD_STYLE_TYPE.CHARACTER).font.bold = True
    added(_TIME_STYLE, WD_STYLE_TYPE.CHARACTER).font.color.rgb = grey
    return document


def _set_properties(document: "Document", title: str, transcript: TranscriptRecord) -> None:
    from docx.oxml.ns import qn

    properties = document.core_properties
    del properties._element[:]  # The template's author and dates.
    properties.title = title
    if transcript.transcribed:
        # Only the day is known. Noon UTC falls on it in nearly every time zone.
        day = date.fromisoformat(transcript.transcribed)
        properties.created = properties.modified = datetime.combine(day, time(12))
    if _LANGUAGE_TAG.fullmatch(language := (transcript.language or "").replace("_", "-")):
        properties.language = language
        (default,) = document.styles.element.xpath("w:docDefaults//w:lang")
        default.set(qn("w:val"), language)


def _number_pages(document: "Document") -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    document.styles["Footer"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    (footer,) = document.sections[0].footer.paragraphs
    for words, code in (("Page ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(words)
        footer._p.append(field := OxmlElement("w:fldSimple", {qn("w:instr"): code}))
        field.append(footer.add_run("1")._r)


def _xml_text(text: str) -> str:
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)


def _undated(archive: io.BytesIO) -> bytes:
    """The archive without the time of writing, so that a transcript always gives the same bytes."""
    copy = io.BytesIO()
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return copy.getvalue()
