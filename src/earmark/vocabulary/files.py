"""Vocabulary files: text, CSV, TSV, xlsx and JSON."""

import logging
import re
from collections.abc import Iterator
from pathlib import PurePath

from earmark.errors import InputError
from earmark.files import decode_text, parse_json
from earmark.transcript import SkippedTerm
from earmark.vocabulary.columns import column_name, entry, table_entries
from earmark.vocabulary.tables import delimited_table, text_table, workbook_tables
from earmark.vocabulary.terms import Term

MAX_BYTES = 10_000_000

log = logging.getLogger(__name__)

# Rich text and PDF can pass for plain text; other binary files hold control codes.
_NOT_TEXT = re.compile(r"\A(?:\{\\rtf|%PDF-)|[\x00-\x08]")
# Left round a list that was copied from a chat or a Markdown page.
_CODE_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_SEVERAL_TERMS = re.compile(r";|,.*,")


def file_entries(data: bytes, name: str) -> Iterator[Term | SkippedTerm]:
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: larger than {MAX_BYTES // 10**6} MB, the limit for a list")
    suffix = PurePath(name).suffix.lower()
    if suffix == ".xlsx" or data.startswith(b"PK\x03\x04"):
        return table_entries(workbook_tables(data, name))
    text = _CODE_FENCE.sub("", decode_text(data, name))
    if _NOT_TEXT.search(text):
        raise InputError(f"{name}: not a list of terms; save it as plain text, CSV, xlsx or JSON")
    if suffix == ".json" or re.match(r'\s*(\[\s*["{]|\{\s*")', text):
        return _json_entries(parse_json(text, name), name)
    if suffix in (".csv", ".tsv") or text.lower().startswith(("term,", "term;")):
        return table_entries([delimited_table(text, name)])
    return _text_entries(text, name)


def _text_entries(text: str, name: str) -> Iterator[Term | SkippedTerm]:
    warned = False
    for term in table_entries([text_table(text, name)]):
        # Firms do have names such as `Merrill Lynch, Pierce, Fenner & Smith`, so it is kept.
        if not warned and isinstance(term, Term) and _SEVERAL_TERMS.search(term.text):
            log.warning("%s: %.60r is read as one term; put each on its own line", name, term.text)
            warned = True
        yield term


def _json_entries(stored: object, name: str) -> Iterator[Term | SkippedTerm]:
    if isinstance(stored, dict) and [*map(column_name, stored)] == ["term"]:
        (stored,) = stored.values()
    if not isinstance(stored, list):
        raise InputError(f'{name}: must be a list, such as ["Exane", {{"term": "Nguyen"}}]')
    unread: dict[str, None] = {}
    for number, item in enumerate(stored, 1):
        where = f"{name}, item {number}"
        fields = item if isinstance(item, dict) else {"term": item}
        known = {column_name(key): value for key, value in fields.items()}
        if "term" not in known:
            raise InputError(f'{where}: has no "term"')
        unread |= {key: None for key in fields if not column_name(key)}
        sounds = known.get("sounds_like")
        sounds = sounds if isinstance(sounds, list) else [sounds]
        if any(isinstance(value, list | dict) for value in (known["term"], *sounds)):
            raise InputError(f'{where}: a term is a string, and "sounds_like" a list of strings')
        yield entry(known["term"], sounds, known.get("weight"), where)
    if unread:
        log.info("%s: not read: %.200s", name, ", ".join(unread))
