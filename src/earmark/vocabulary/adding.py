"""Adding entries to a list file, and changing nothing else in it."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from earmark.errors import InputError
from earmark.files import encoding_of, locked, read_bytes, write_atomically
from earmark.language.english.casing import typed_in_capitals
from earmark.vocabulary.files import MAX_BYTES, file_entries
from earmark.vocabulary.inserting import LAYOUTS, Change
from earmark.vocabulary.reading import Reading
from earmark.vocabulary.term_list import Vocabulary
from earmark.vocabulary.terms import Term

_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".dic", ".pdf", ".docx", ".pptx", ".nlp", ".srt", ".vtt")
_EMPTY = {".csv": "term,sounds_like\n", ".tsv": "term\tsounds_like\n", ".json": "[]\n"}

log = logging.getLogger(__name__)


class ListFile:
    """A list that need not exist yet. An edit is saved only if it reads back as it was meant."""

    def __init__(self, path: Path) -> None:
        self._path, self._suffix = path, path.suffix.lower()
        self._load(warn=None)

    def _load(self, warn: Callable[[str], None] | None) -> None:
        path = self._path
        data = read_bytes(path, MAX_BYTES + 1) if os.path.exists(path) else b""  # noqa: PTH110
        if self._suffix in _NOT_WRITTEN or data.startswith(b"PK\x03\x04"):
            raise self._refusal("this kind of file")
        self._encoding = encoding_of(data, str(path), warn)
        text = data.decode(self._encoding)
        self._text = text.removeprefix("\ufeff")
        self._mark = "\ufeff" * (text != self._text)
        if not self._text.strip():
            self._text = _EMPTY.get(self._suffix, self._text)
            self.vocabulary = Vocabulary()
        else:
            self.vocabulary = self._read_back(data)

    def add(self, terms: Iterable[Term]) -> list[Term]:
        """Save what the list lacks of these terms and their aliases, and return that."""
        with locked(self._path):
            self._load(warn=lambda _: None)  # Another run may have added to it meanwhile.
            if missing := list(self._missing(list(terms))):
                write_atomically(self._path, self._with(missing))
        return missing

    def _with(self, missing: list[Term]) -> bytes:
        listed = {term.text for term in self.vocabulary}
        change = Change(
            self.vocabulary.terms,
            [term for term in missing if term.text not in listed],
            {term.text: term.sounds_like for term in missing if term.text in listed},
        )
        meant = set(self.vocabulary + missing)
        for layout in LAYOUTS:
            for text in layout(self._text, self._suffix, change):
                data = self._encoded(text)
                with suppress(InputError):
                    if set(self._read_back(data)) == meant:
                        return data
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

    def _read_back(self, data: bytes) -> Vocabulary:
        """Without the notes on how it was read, which every attempt would repeat."""
        return Vocabulary(file_entries(data, Reading(str(self._path))))

    def _encoded(self, text: str) -> bytes:
        try:
            return (self._mark + text).encode(self._encoding)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise InputError(
                f"{self._path}: is in {self._encoding}, which has no {letter}; save it as UTF-8"
            ) from None

    def _refusal(self, what: str) -> InputError:
        return InputError(
            f"{self._path}: cannot add to {what} and keep it as it is; "
            "add to a .txt list instead, and give both lists with --vocab"
        )
