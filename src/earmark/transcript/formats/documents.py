"""The formats for reading: plain text and Word. A paragraph opens with its speaker's name."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from earmark.transcript.formats.spans import label
from earmark.transcript.records import Segment, TranscriptRecord
from earmark.transcript.segments import divide, joined, segment
from earmark.transcript.timed_text import text_of, text_words

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_MOST_WORDS = 150
_LONG_PAUSE_SECONDS = 2.0
# Inside a sentence, a shorter one is a search for words, or is where the fillers were.
_LONG_PAUSE_IN_SENTENCE_SECONDS = 5.0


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


def paragraphs(transcript: TranscriptRecord) -> list[Segment]:
    """Each is by one speaker. An empty line ends one, and so does a long pause if readable."""
    text, is_readable = transcript.text.strip(), transcript.style == "readable"
    if not text:
        return []
    if not transcript.speakers and (
        "\n" in text or (len(text.split()) <= _MOST_WORDS and not is_readable)
    ):
        return [Segment(text, 0, 0)]
    row, found = text_words(transcript), []
    breaks = [index for index, each in enumerate(row) if index and each.space.count("\n") > 1]
    for start, stop in pairwise([0, *breaks, len(row)]):
        words = [each.word for each in row[start:stop]]
        for run in _runs(segment(words), is_readable):
            for part in divide(run, _is_short):
                whole = joined(part)
                count = whole.text.count(" ") + 1
                written = " ".join(text_of(row[start : start + count]).split())
                found.append(replace(whole, text=written))
                start += count
    return found


def _runs(sentences: Sequence[Segment], at_pauses: bool) -> Iterator[Sequence[Segment]]:
    first = 0
    for stop, sentence in enumerate(sentences, 1):
        if (
            stop == len(sentences)
            or sentence.speaker != sentences[stop].speaker
            or (at_pauses and _is_long_pause(sentence, sentences[stop]))
        ):
            yield sentences[first:stop]
            first = stop


def _is_long_pause(before: Segment, after: Segment) -> bool:
    is_complete = before.text.rstrip("\"'”’»)").endswith(tuple(".?!…。？！"))
    least = _LONG_PAUSE_SECONDS if is_complete else _LONG_PAUSE_IN_SENTENCE_SECONDS
    return after.start - before.end >= least


def _is_short(sentences: Sequence[Segment]) -> bool:
    return len(joined(sentences).text.split()) <= _MOST_WORDS
