"""The paragraphs of speech in a Word file, with its tracked changes accepted."""

import io
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from earmark.errors import InputError
from earmark.extraction.office import MAX_UNPACKED_BYTES, office_text
from earmark.transcript.formats.word import DETAILS_STYLE

_BODY, _STYLES = "word/document.xml", "word/styles.xml"
# A style's name is in English in every language's Word, where its id is not.
_NOT_SPEECH = ("title", "subtitle", "heading ", "toc ", "caption", DETAILS_STYLE.lower())
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_REMOVED = ("del", "moveFrom")
_PASSED_OVER = (*_REMOVED, "pPr", "txbxContent")


def word_text(data: bytes, name: str) -> str:
    """The body, with an empty line between paragraphs. Titles and headings are left out."""
    office_text(data, name)  # This refuses a body that is damaged, too large or has entities.
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _BODY not in archive.namelist():
            raise InputError(f"{name}: not a Word file")
        try:
            return "".join(_paragraphs(archive, set(_styles_of_headings(archive))))
        except (ElementTree.ParseError, zipfile.BadZipFile, RecursionError) as error:
            raise InputError(f"{name}: a damaged Word file") from error


def _styles_of_headings(archive: zipfile.ZipFile) -> Iterator[str]:
    if _STYLES in archive.namelist() and archive.getinfo(_STYLES).file_size < MAX_UNPACKED_BYTES:
        for style in _outermost(archive, _STYLES, "style"):
            if _attribute(style.find("{*}name"), "val").lower().startswith(_NOT_SPEECH):
                yield _attribute(style, "styleId")


def _paragraphs(archive: zipfile.ZipFile, headings: set[str]) -> Iterator[str]:
    for paragraph in _outermost(archive, _BODY, "p"):
        if _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val") not in headings:
            yield from _text(paragraph)
            # A paragraph whose mark was deleted runs on into the next.
            marks = paragraph.iterfind("{*}pPr/{*}rPr/*")
            yield " " if any(_name(each.tag) in _REMOVED for each in marks) else "\n\n"


def _text(element: Element) -> Iterator[str]:
    for child in element:
        if (name := _name(child.tag)) == "t":
            yield child.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name not in _PASSED_OVER:
            yield from _text(child)


def _outermost(archive: zipfile.ZipFile, part: str, name: str) -> Iterator[Element]:
    """The elements of that name which are inside no other. Each is emptied after its turn."""
    depth = 0
    with archive.open(part) as xml:
        for event, element in ElementTree.iterparse(xml, ("start", "end")):
            if _name(element.tag) == name:
                depth += 1 if event == "start" else -1
                if not depth:
                    yield element
                    element.clear()


def _attribute(element: Element | None, name: str) -> str:
    attributes = {} if element is None else element.attrib
    return next((value for key, value in attributes.items() if _name(key) == name), "")


def _name(tag: str) -> str:
    """Without its namespace, which differs between the strict and the usual kind of Word file."""
    return tag.rpartition("}")[2]
