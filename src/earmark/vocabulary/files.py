"""Choosing the reader for a list, by its name and its contents."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from earmark.errors import InputError
from earmark.files import decode_text, parse_json
from earmark.vocabulary.delimited import delimited_table, has_barred_header, text_table
from earmark.vocabulary.dialects import hunspell_entries, is_hunspell, vcard_entries
from earmark.vocabulary.reading import Entry, Reading
from earmark.vocabulary.structured import parse_yaml, structured_entries
from earmark.vocabulary.tables import table_entries
from earmark.vocabulary.workbooks import workbook_tables

MAX_BYTES = 10_000_000
MARKDOWN_SUFFIXES = (".md", ".markdown")

# Rich text, PDF and markup can pass for plain text; other binary files hold control codes.
_NOT_TEXT = re.compile(r"\A(?:\{\\rtf|%PDF-|\s*<(?i:\?xml|!doctype|html))|[\x00-\x08]")
# Left round a list that was copied from a chat or a Markdown page.
_CODE_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_JSON = re.compile(r'\s*(\[\s*["{]|\{\s*")')
_LINE_START = r"(?<![^\r\n]) {0,8}"
_TABLE_RULE = re.compile(
    rf"{_LINE_START}(?=[^\r\n]{{0,200}}\|)\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|?\s*?(?![^\r\n])"
)
# A subheading, a checkbox, or a line that opens with emphasis or a link.
_MARKDOWN = re.compile(
    rf"{_LINE_START}(?:#{{2,6}} |[-*+] \[[ xX]\] |[-*+] [`*_]\w"
    r"|(?:[-*+] |\d+[.)] )?(?:\*\*\w[^*\r\n]*\*\*|\[[^\[\]\r\n]+\]\(\S))"
)


def file_entries(data: bytes, reading: Reading) -> Iterator[Entry]:
    name = reading.name
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: larger than {MAX_BYTES // 10**6} MB, the limit for a list")
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xlsx", ".ods") or data.startswith(b"PK\x03\x04"):
        return table_entries(workbook_tables(data, reading), reading)
    whole = decode_text(data, name, reading.warn)
    if _NOT_TEXT.search(whole):
        raise InputError(f"{name}: not a list of terms; save it as plain text, CSV, xlsx or JSON")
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
        return table_entries([delimited_table(text, name)], reading)
    elif text.lstrip()[:11].upper() == "BEGIN:VCARD":
        return vcard_entries(text, reading)
    elif suffix == ".dic" or is_hunspell(text):
        return hunspell_entries(text, reading)
    elif _is_markdown(text, suffix):
        from earmark.vocabulary.markdown import markdown_entries  # Slow to import.

        return markdown_entries(text, reading, bare_lines=suffix not in MARKDOWN_SUFFIXES)
    return table_entries([text_table(text, name)], reading)


def _is_markdown(text: str, suffix: str) -> bool:
    if "|" in text and _TABLE_RULE.search(text):
        return True
    marked = suffix in MARKDOWN_SUFFIXES or bool(_MARKDOWN.search(text))
    return marked and not has_barred_header(text)
