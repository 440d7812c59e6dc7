"""Choosing the format of a list. Files, prompts and typed text all pass through `read_list`."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from earmark.errors import InputError
from earmark.extraction import DOCUMENT_SUFFIXES, MAX_DOCUMENT_BYTES, terms_in_document
from earmark.extraction.documents import MARKDOWN_SUFFIXES
from earmark.files import decode_text, parse_json
from earmark.vocabulary.formats.exports import hunspell_entries, is_hunspell, vcard_entries
from earmark.vocabulary.formats.json_yaml import parse_yaml, structured_entries
from earmark.vocabulary.formats.text import csv_entries, separator_of_first_line, typed_entries
from earmark.vocabulary.formats.workbooks import workbook_entries
from earmark.vocabulary.notes import Entry, Reading
from earmark.vocabulary.terms import MAX_ENTRIES, Term, too_many_terms

MAX_BYTES = 10_000_000

# Rich text, PDF and markup can pass for plain text; other binary files hold control codes.
_NOT_TEXT = re.compile(r"\A(?:\{\\rtf|%PDF-|\s*<(?i:\?xml|!doctype|html))|([\x00-\x08])")
# Left round a list that was copied from a chat or a Markdown page.
_CODE_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_JSON = re.compile(r'\s*(\[\s*["{]|\{\s*")')
_LINE_START = r"(?<![^\r\n]) {0,8}"
# The `|---|---|` under a Markdown table's header.
_TABLE_RULE = re.compile(
    rf"{_LINE_START}(?=[^\r\n]{{0,200}}\|)\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|?\s*?(?![^\r\n])"
)
# A subheading, a checkbox, or a line that opens with emphasis or a link.
_MARKDOWN = re.compile(
    rf"{_LINE_START}(?:#{{2,6}} |[-*+] \[[ xX]\] |[-*+] [`*_]\w"
    r"|(?:[-*+] |\d+[.)] )?(?:\*\*\w[^*\r\n]*\*\*|\[[^\[\]\r\n]+\]\(\S))"
)


def read_list(
    content: bytes | str, name: str, *, is_prompt: bool = False, for_page: bool = False
) -> Reading:
    """Read a list, in the format that its content and the ending of `name` show. Nothing is logged.

    A prompt is running text, in which every comma ends a term. A file `for_page` is read as the
    page reads typed text, since the user sees the result there. If it is Markdown, it may be prose.
    """
    reading = Reading(
        name, is_prompt=is_prompt, is_file=isinstance(content, bytes) and not for_page
    )
    if len(content) > (limit := max_bytes(name)):
        raise InputError(f"{name}: larger than {limit // 10**6} MB, which is the limit")
    reading.entries = [*islice(_entries(content, reading), MAX_ENTRIES + 1)]
    if len(reading.entries) > MAX_ENTRIES:
        raise too_many_terms(name)
    return reading


def max_bytes(name: str) -> int:
    return MAX_DOCUMENT_BYTES if is_document(name) else MAX_BYTES


def is_document(name: str) -> bool:
    return PurePath(name).suffix.lower() in DOCUMENT_SUFFIXES


def _entries(content: bytes | str, reading: Reading) -> Iterator[Entry]:
    name = reading.name
    suffix = PurePath(name).suffix.lower()
    if isinstance(content, str):
        whole = content.removeprefix("\ufeff")
    elif suffix == ".docx":
        from earmark.vocabulary.formats.documents import word_entries  # Slow to import.

        return word_entries(content, reading)
    elif is_document(name):
        reading.source("the names in it")
        return map(Term, terms_in_document(content, name, reading.warn))
    elif suffix in (".xlsx", ".ods") or content.startswith(b"PK\x03\x04"):
        return workbook_entries(content, reading)
    elif found := _NOT_TEXT.search(whole := decode_text(content, name, reading.warn)):
        line = len(whole[: found.end()].splitlines())
        cause = f", line {line}: holds a control character, so it is" if found[1] else ":"
        raise InputError(
            f"{name}{cause} not a list of terms; save it as plain text, CSV, xlsx or JSON"
        )
    # In Markdown, only a fence round the whole file is left from copying it.
    has_own_fences = suffix in MARKDOWN_SUFFIXES and not whole.lstrip().startswith("```")
    return _text_entries(whole if has_own_fences else _CODE_FENCE.sub("", whole), suffix, reading)


def _text_entries(text: str, suffix: str, reading: Reading) -> Iterator[Entry]:
    name = reading.name
    if suffix in (".yaml", ".yml"):
        # To YAML, a term a line with no dashes is one long string.
        if not isinstance(stored := parse_yaml(text, name), str):
            return structured_entries(stored, reading, is_yaml=True)
    elif suffix == ".json" or _JSON.match(text):
        return structured_entries(parse_json(text, name), reading, is_yaml=False)
    elif suffix in (".csv", ".tsv"):
        return csv_entries(text, reading)
    elif text.lstrip()[:11].upper() == "BEGIN:VCARD":
        return vcard_entries(text, reading)
    elif suffix == ".dic" or is_hunspell(text):
        return hunspell_entries(text, reading)
    elif _is_markdown(text, suffix):
        from earmark.vocabulary.formats import documents, markdown  # Slow to import.

        if suffix in MARKDOWN_SUFFIXES and not reading.is_file:
            return documents.page_markdown_entries(text, reading)
        return markdown.markdown_entries(text, reading, bare_lines=suffix not in MARKDOWN_SUFFIXES)
    return typed_entries(text, reading)


def _is_markdown(text: str, suffix: str) -> bool:
    if "|" in text and _TABLE_RULE.search(text):
        return True
    marked = suffix in MARKDOWN_SUFFIXES or bool(_MARKDOWN.search(text))
    return marked and separator_of_first_line(text.splitlines()) != "|"
