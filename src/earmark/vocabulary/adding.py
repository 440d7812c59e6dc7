"""Adding entries to a list file, and changing nothing else in it."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from earmark.errors import InputError
from earmark.files import Warn, decode_text, encoding_of, locked, read_bytes, write_atomically
from earmark.language.english.casing import typed_in_capitals
from earmark.vocabulary.aliases import confirmed
from earmark.vocabulary.inserting import LAYOUTS, Change
from earmark.vocabulary.reader import MAX_BYTES, is_document
from earmark.vocabulary.term_list import Vocabulary
from earmark.vocabulary.terms import Term

_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".dic")
_EMPTY = {".csv": "term,sounds_like\n", ".tsv": "term\tsounds_like\n", ".json": "[]\n"}

log = logging.getLogger(__name__)


class ListFile:
    """A list that need not exist yet. An edit is saved only if it reads back as it was meant."""

    def __init__(self, path: Path) -> None:
        self._path, self._suffix = path, path.suffix.lower()
        self._load(warn=None)

    def _load(self, warn: Warn | None) -> None:
        path = self._path
        data = read_bytes(path, MAX_BYTES + 1) if os.path.exists(path) else b""  # noqa: PTH110
        if self._suffix in _NOT_WRITTEN or is_document(path.name) or data.startswith(b"PK\x03\x04"):
            raise self._refusal("this kind of file")
        self._encoding = encoding_of(data, str(path), warn)
        text = data.decode(self._encoding)
        self._text = text.removeprefix("\ufeff")
        self._mark = "\ufeff" * (text != self._text)
        if not self._text.strip():
            self._text = _EMPTY.get(self._suffix, self._text)
            self.vocabulary = Vocabulary()
        else:
            self.vocabulary = Vocabulary.parse(data, str(path))

    def add(self, terms: Iterable[Term]) -> list[Term]:
        """Save what the list lacks of these terms and their aliases, and return that."""
        with locked(self._path):
            self._load(warn=lambda _: None)  # Another run may have added to it meanwhile.
            if missing := list(self._missing([*map(confirmed, terms)])):
                write_atomically(self._path, self._encoded(self._with(missing)))
        return missing

    def _with(self, missing: list[Term]) -> str:
        listed = {term.text for term in self.vocabulary}
        change = Change(
            self.vocabulary.terms,
            [term for term in missing if term.text not in listed],
            {term.text: term.sounds_like for term in missing if term.text in listed},
        )
        meant = set(self.vocabulary + missing)
        for layout in LAYOUTS:
            for text in layout(self._text, self._suffix, change):
                with suppress(InputError):
                    if set(Vocabulary.parse(text, str(self._path))) == meant:
                        return text
        raise self._refusal("a list in this layout")

    def _missing(self, terms: list[Term]) -> Iterator[Term]:
        listed = {term.text.casefold(): term for term in self.vocabulary}
        aliases = {a.casefold(): term for term in self.vocabulary for a in term.sounds_like}
        texts = [term.text for term in self.vocabulary]
        # One entry in mixed case would have the others written in capitals.
        in_capitals = typed_in_capitals(texts) and not typed_in_capitals(
            [*texts, *(term.text for term in terms)]
        )
        for term in terms:
            key = term.text.casefold()
            new = tuple(
                alias
                for alias in term.sounds_like
                if alias.casefold() not in listed and alias.casefold() not in aliases
            )
            if own := listed.get(key):
                if not own.weight:
                    log.warning("%s: %s has the weight 0, which turns it off", self._path, own.text)
                elif own.text != term.text and not typed_in_capitals(texts):
                    log.warning("%s: has %s, where you wrote %s", self._path, own.text, term.text)
                if new:
                    yield replace(own, sounds_like=new)
                continue
            if other := aliases.get(key):
                log.warning(
                    "%s: %s is a term now; take it off the entry %s", self._path, term.text, other
                )
            yield Term(term.text.upper() if in_capitals else term.text, new)

    def _encoded(self, text: str) -> bytes:
        try:
            data = (self._mark + text).encode(self._encoding)
        except UnicodeEncodeError as error:
            problem = f"which has no {error.object[error.start]}"
        else:
            if decode_text(data, str(self._path), lambda _: None) == text:
                return data
            problem = "and with the new entries would be taken for another encoding"
        raise InputError(f"{self._path}: is in {self._encoding}, {problem}; save it as UTF-8")

    def _refusal(self, what: str) -> InputError:
        return InputError(
            f"{self._path}: cannot add to {what} and keep it as it is; "
            "add to a .txt list instead, and give both lists with --vocab"
        )
