"""From a file of any supported kind to its text, within limits."""

from pathlib import Path, PurePath

from earmark.errors import InputError
from earmark.extraction.markup import html_text, markdown_text
from earmark.extraction.office import office_text
from earmark.extraction.pdf import pdf_text
from earmark.extraction.speech import TRANSCRIPT_SUFFIXES, Speech, parse_speech
from earmark.files import Warn, decode_text, read_bytes
from earmark.language.marks import without_surplus_marks

MARKDOWN_SUFFIXES = (".md", ".markdown")
DOCUMENT_SUFFIXES = (".pdf", ".docx", ".pptx", ".nlp", ".srt", ".vtt", ".html", ".htm")
"""Formats that always hold prose. Text and Markdown are left out: either may be a list."""
MAX_DOCUMENT_BYTES = 100_000_000
MAX_CHARACTERS = 5_000_000
"""About a hundred hours of speech."""
# Rev's format spends about four bytes on each character of speech.
_MAX_TRANSCRIPT_BYTES = 4 * MAX_CHARACTERS


def read_transcript(path: Path) -> Speech:
    name = str(path)
    suffix = _suffix(name, TRANSCRIPT_SUFFIXES)
    speech = parse_speech(_decode(read_bytes(path, MAX_DOCUMENT_BYTES + 1), name), suffix, name)
    if not speech.words:
        raise InputError(f"{name}: has no spoken words")
    return speech


def read_document(path: Path) -> str:
    return document_text(read_bytes(path, MAX_DOCUMENT_BYTES + 1), str(path))


def document_text(data: bytes, name: str, warn: Warn | None = None) -> str:
    """The text in which to look for names. The suffix of `name` gives the format."""
    suffix = _suffix(name, (*DOCUMENT_SUFFIXES, ".txt", *MARKDOWN_SUFFIXES))
    _check_size(data, name, MAX_DOCUMENT_BYTES)
    if suffix == ".pdf":
        text = pdf_text(data, name, MAX_CHARACTERS, warn)
    elif suffix in (".docx", ".pptx"):
        text = office_text(data, name)
    elif suffix in (".html", ".htm"):
        text = html_text(_decode(data, name, warn))
    elif suffix in MARKDOWN_SUFFIXES:
        check_length(text := _decode(data, name, warn), name)
        text = markdown_text(text, name)
    elif suffix == ".txt":
        # Not parsed as speech: that would drop headings and labels, which hold names too.
        text = _decode(data, name, warn)
    else:
        text = parse_speech(_decode(data, name, warn), suffix, name).labelled_text
    check_length(text, name)
    if not text.strip():
        raise InputError(f"{name}: has no text")
    return text


def check_length(text: str, name: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name}: has over {MAX_CHARACTERS:,} characters of text")


def _decode(data: bytes, name: str, warn: Warn | None = None) -> str:
    _check_size(data, name, _MAX_TRANSCRIPT_BYTES)
    text = without_surplus_marks(decode_text(data, name, warn))
    if "\0" in text:
        raise InputError(f"{name}: not a text file")
    return text


def _suffix(name: str, known: tuple[str, ...]) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix not in known:
        raise InputError(f"{name}: not a kind of file that is read; save it as {', '.join(known)}")
    return suffix


def _check_size(data: bytes, name: str, most: int) -> None:
    if len(data) > most:
        raise InputError(f"{name}: is over {most // 10**6} MB")
