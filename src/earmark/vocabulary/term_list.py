"""A list of terms, cleaned once and usable as a cache key."""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from earmark.errors import UsageError, check_cancelled
from earmark.files import read_bytes
from earmark.transcript import SkippedTerm
from earmark.transcript.term_index import TermIndex
from earmark.vocabulary.aliases import other_names
from earmark.vocabulary.notes import Entry, Reading, listed
from earmark.vocabulary.terms import (
    MAX_CHARACTERS,
    MAX_ENTRIES,
    MAX_SOUNDS_LIKE,
    MAX_TERMS,
    Term,
    too_many_terms,
)

ALREADY_LISTED = "already listed as"

log = logging.getLogger(__name__)

_GARBLED = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")

_T = TypeVar("_T")


@dataclass(frozen=True, init=False)
class Vocabulary:
    """Terms in the order given, each once. Vocabularies add with `+`."""

    terms: tuple[Term, ...] = field(compare=False)
    skipped: tuple[SkippedTerm, ...] = field(compare=False)
    """Entries, or aliases, that no system could use."""
    namesakes: Mapping[str, tuple[str, ...]] = field(compare=False, repr=False)
    """The ids of each term that was listed with several. Such a term has no `id` of its own."""
    digest: str = field(repr=False)
    """A hash of the contents, so that hashing and comparing cost the same at any size."""
    description: str = field(compare=False, repr=False, default="")
    """For a list read from a file, one line: how many terms, and from which columns."""
    notes: tuple[str, ...] = field(compare=False, repr=False, default=())
    """What in it was ambiguous or not read, a line each, the warnings first."""
    warnings: tuple[str, ...] = field(compare=False, repr=False, default=())
    """Those of the notes that say that the list can be understood in another way."""

    def __init__(self, terms: Iterable[str | Term | SkippedTerm] = ()) -> None:
        reading = Reading("")
        self._fill(_entries(terms, reading), reading)
        _log(reading)

    def _fill(self, entries: Iterable[Entry], reading: Reading) -> None:
        terms, skipped, namesakes = _usable(entries, reading.name)
        if reading.name:  # Of any list, a transcript that mentions one says so too.
            reading.warn("{example} has several ids, so its mentions have none", cases=[*namesakes])
        contents = (terms, skipped, namesakes) if namesakes else (terms, skipped)
        notes = reading.notes()
        vars(self).update(  # The class is frozen.
            terms=terms,
            skipped=skipped,
            namesakes=namesakes,
            digest=hashlib.sha256(repr(contents).encode()).hexdigest(),
            description=reading.name and reading.description(len(terms)),
            notes=tuple(note for _, note in notes),
            warnings=tuple(note for level, note in notes if level >= logging.WARNING),
        )

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Vocabulary":
        """From a list in any format, or from the names in a document. The notes are logged."""
        if not isinstance(path, str | os.PathLike):
            raise UsageError(f"Vocabulary.read takes a path, not {type(path).__name__}")
        from earmark.vocabulary.reader import max_bytes, read_list  # Slow to import.

        name = str(Path(path))
        reading = read_list(read_bytes(Path(path), max_bytes(name) + 1), name)
        vocabulary = cls.of(reading)
        _log(reading)
        return vocabulary

    @classmethod
    def parse(cls, data: bytes | str, name: str, *, is_prompt: bool = False) -> "Vocabulary":
        """From a file's bytes or typed text. Nothing is logged: the caller shows the notes."""
        from earmark.vocabulary.reader import read_list

        return cls.of(read_list(data, name, is_prompt=is_prompt))

    @classmethod
    def of(cls, reading: Reading) -> "Vocabulary":
        vocabulary = cls.__new__(cls)
        entries = (each for entry in reading.entries for each in _names_apart(entry, reading))
        vocabulary._fill(entries, reading)
        return vocabulary

    def entries(self) -> Iterator[Term]:
        """The terms, with one for each id of a namesake: what to write, to lose nothing."""
        for term in self.terms:
            keys = self.namesakes.get(term.text)
            yield from [replace(term, id=key) for key in keys] if keys else [term]

    @property
    def without_ids(self) -> "Vocabulary":
        """The list as recognition needs it, so that a new id does not compile it again."""
        return self._kept(_without_ids) or self

    @property
    def index(self) -> TermIndex:
        """For finding its mentions."""
        return self._kept(_index)

    def _kept(self, make: Callable[["Vocabulary"], _T]) -> _T:
        # Under Python 3.11's `cached_property`, every list would wait for the one being indexed.
        if make.__name__ not in vars(self):
            vars(self)[make.__name__] = make(self)
        made: _T = vars(self)[make.__name__]
        return made

    def __add__(self, other: Iterable[str | Term]) -> "Vocabulary":
        added = other if isinstance(other, Vocabulary) else Vocabulary(other)
        return Vocabulary([*self.skipped, *self.entries(), *added.skipped, *added.entries()])

    def __radd__(self, other: Iterable[str | Term]) -> "Vocabulary":
        return Vocabulary(other) + self

    def __iter__(self) -> Iterator[Term]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)


# These are kept by content too, for a caller who passes the same plain list with each call.
@lru_cache(2)
def _without_ids(vocabulary: Vocabulary) -> Vocabulary | None:
    if not (vocabulary.namesakes or any(term.id for term in vocabulary)):
        return None
    return Vocabulary([*vocabulary.skipped, *(replace(term, id=None) for term in vocabulary)])


@lru_cache(2)
def _index(vocabulary: Vocabulary) -> TermIndex:
    return TermIndex(vocabulary.terms)


def _log(reading: Reading) -> None:
    for level, note in reading.notes():
        log.log(level, "%s", note)


def _names_apart(entry: Entry, reading: Reading) -> list[Entry]:
    """Split `Ann Lee | Bob Ray` into two terms, or one person would be written as the other."""
    if isinstance(entry, SkippedTerm) or not (others := other_names(entry)):
        return [entry]
    reading.warn(
        f"{listed(others)} sounds nothing like {entry.text}, so each is read as a term of its "
        f"own; for a way of saying it, use lower case: {entry.text} | {others[0].lower()}"
    )
    own = tuple(alias for alias in entry.sounds_like if alias not in others)
    return [replace(entry, sounds_like=own), *(Term(name, weight=entry.weight) for name in others)]


def _entries(given: object, reading: Reading) -> Iterator[Entry]:
    """The entries in what a Python caller passed, with an error for each likely mistake."""
    if isinstance(given, str):
        raise UsageError(
            f"a vocabulary is a list of terms, not one string: write [{given!r:.60}], "
            "or Vocabulary.read(path) for a file"
        )
    if isinstance(given, os.PathLike):
        raise UsageError("a vocabulary is a list of terms; read a file with Vocabulary.read(path)")
    if isinstance(given, bytes | Mapping) or not isinstance(given, Iterable):
        raise UsageError(f"a vocabulary is a list of terms, not {type(given).__name__}")
    if isinstance(given, Vocabulary):
        yield from given.skipped
        given = given.entries()
    for count, entry in enumerate(given, 1):
        if count > MAX_ENTRIES:
            raise too_many_terms()
        if isinstance(entry, str):
            yield from _names_apart(Term.parse(entry), reading)
        elif isinstance(entry, Term | SkippedTerm):
            yield entry
        else:
            raise UsageError(f"term {count} must be a string or a Term, not {entry!r:.60}")


def _usable(
    entries: Iterable[Entry], name: str
) -> tuple[tuple[Term, ...], tuple[SkippedTerm, ...], dict[str, tuple[str, ...]]]:
    """The terms, with those that differ only in case merged; what was skipped; the namesakes."""
    ids: dict[str, dict[str, None]] = {}
    kept: dict[str, Term] = {}
    skipped: list[SkippedTerm] = []
    for entry in entries:
        check_cancelled()
        if isinstance(entry, SkippedTerm):
            skipped.append(entry)
        elif str(entry):
            key, term = entry.text.casefold(), entry
            if first := kept.get(key):
                term = replace(first, sounds_like=first.sounds_like + entry.sounds_like)
            if reason := _why_unusable(term):
                skipped.append(SkippedTerm(_shown(entry), reason))
                continue
            if entry.id:
                own = ids.setdefault(term.text, {})
                own[entry.id] = None
                term = replace(term, id=entry.id if len(own) == 1 else None) if first else term
            kept[key] = term
            if len(kept) > MAX_TERMS:
                raise too_many_terms(name)
            if entry.text != term.text:
                skipped.append(SkippedTerm(entry.text, f"{ALREADY_LISTED} {term.text}"))
    skipped += _conflicts([term for term in kept.values() if term.weight])
    namesakes = {text: tuple(own) for text, own in ids.items() if len(own) > 1}
    return tuple(kept.values()), tuple(dict.fromkeys(skipped)), namesakes


def _conflicts(terms: list[Term]) -> Iterator[SkippedTerm]:
    """The aliases that cannot be used, because they are another term or an earlier term's alias."""
    owners = {term.text.casefold(): term for term in terms}
    for term in terms:
        for alias in term.sounds_like:
            if (owner := owners.setdefault(alias.casefold(), term)) is not term:
                shown = str(owner)[:MAX_CHARACTERS]
                reason = f'conflicts with "{shown}", which is written where "{alias}" is heard'
                yield SkippedTerm(f"{term.text} | {alias}", reason)


def _why_unusable(term: Term) -> str | None:
    parts = (term.text, *term.sounds_like)
    if not term.text:
        return "says how a term sounds, but not how it is written"
    if max(map(len, parts)) > MAX_CHARACTERS:
        return f"longer than {MAX_CHARACTERS} characters; put each term on its own line"
    if len(term.sounds_like) > MAX_SOUNDS_LIKE:
        return f"has more than {MAX_SOUNDS_LIKE} ways of saying it"
    if any(map(_GARBLED.search, parts)):
        return "holds a control character, or one lost in a change of encoding"
    if not any(char.isalnum() for part in parts for char in part):
        return "has no letter or digit; say how it sounds after a |"
    return None


def _shown(term: Term) -> str:
    """The term for a message: shortened, and without lone surrogates, which UTF-8 refuses."""
    text = (term.text or str(term).strip()).encode(errors="replace").decode()
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…"
