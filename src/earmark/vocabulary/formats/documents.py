"""Word and Markdown documents, which may be prose or may be lists."""

import re
from collections.abc import Iterator

from earmark.errors import InputError
from earmark.extraction import terms_in_text
from earmark.extraction.documents import document_text
from earmark.extraction.markup import markdown_text
from earmark.extraction.word import word_markdown
from earmark.vocabulary.formats.markdown import listed_entries
from earmark.vocabulary.headings import is_plural_category, role_of
from earmark.vocabulary.notes import Entry, Reading
from earmark.vocabulary.terms import Term

# Between the names of `Ann Lee, Veltrane` or `Ann Lee and Bo Ng`.
_SEVERAL = re.compile(r"[,;] | and ")
_STRUCK_OUT = re.compile(r"~~[^~\n]+~~")


def word_entries(data: bytes, reading: Reading) -> Iterator[Entry]:
    text = document_text(data, reading.name, reading.warn)
    try:
        listed = listed_entries(word_markdown(data), reading)
    except InputError as error:  # A report's table may be one that no list could have.
        reading.warn(f"not read as a list, so only its names are taken ({error})")
        listed = None
    return _with_names(listed, text, reading)


def page_markdown_entries(markdown: str, reading: Reading) -> Iterator[Entry]:
    if (listed := listed_entries(markdown, reading)) is None:
        reading.warn("reads as prose, so only its names are taken")
    return _with_names(listed, markdown_text(_STRUCK_OUT.sub("", markdown), reading.name), reading)


def _with_names(listed: list[Entry] | None, text: str, reading: Reading) -> Iterator[Entry]:
    """A list's entries, and the names in the rest of its text. Prose gives only its names."""
    names = terms_in_text(text, name=reading.name)
    if listed is None:
        reading.source("the names in it")
        yield from map(Term, names)
        return
    known: set[str] = set()
    for entry in listed:
        if isinstance(entry, Term) and is_plural_category(entry.text):  # `People`, above them.
            reading.note("labels not read: {all}", cases=[entry.text])
            continue
        if isinstance(entry, Term) and not _SEVERAL.search(entry.text):
            known.update(_words(str(entry)))
        yield entry
    others = [each for each in names if not (known.issuperset(_words(each)) or role_of(each))]
    reading.note("names taken from the rest of its text: {all}", cases=others)
    yield from map(Term, others)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
