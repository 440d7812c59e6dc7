"""What reading a list gives: its entries, and notes for the user on how they were read."""

import logging
from collections.abc import Iterable
from typing import TypeAlias

from earmark.transcript import SkippedTerm
from earmark.vocabulary.terms import Term

Entry: TypeAlias = Term | SkippedTerm

_MOST_NOTES = 20
_MOST_LISTED_CHARACTERS = 200


class Reading:
    def __init__(self, name: str, *, is_prompt: bool = False, is_file: bool = False) -> None:
        self.name, self.is_prompt, self.is_file = name, is_prompt, is_file
        self.entries: list[Entry] = []
        self.is_split = False
        """Whether lines were split at their commas, or searched for names."""
        self._sources: dict[str, None] = {}
        self._conventions: dict[str, None] = {}
        self._notes: dict[str, int] = {}

    def source(self, text: str) -> None:
        """Where terms came from, in words that can follow `read 4 terms from`."""
        self._sources[text] = None

    def convention(self, text: str) -> None:
        """Another tool's way of writing a line, in words that can follow `as`."""
        self._conventions[text] = None

    def note(self, text: str, where: str | None = None) -> None:
        """Say that something was left out which is plainly not a term."""
        self._notes.setdefault(f"{where or self.name}: {text}", logging.INFO)

    def warn(self, text: str, where: str | None = None) -> None:
        """Say that the list is ambiguous, and how it was read."""
        self._notes[": ".join(filter(None, (where or self.name, text)))] = logging.WARNING

    def description(self, terms: int) -> str:
        sources = listed(self._sources, "; ") if terms else ""
        count = f"{self.name}: read {counted(terms, 'term')}"
        conventions = "".join(f", as {each}" for each in self._conventions)
        return f"{count} from {sources}{conventions}" if sources else count

    def notes(self) -> list[tuple[int, str]]:
        """(logging level, text) pairs, the warnings first. Past 20, the rest are only counted."""
        notes = sorted(((level, text) for text, level in self._notes.items()), key=lambda n: -n[0])
        if (more := len(notes) - _MOST_NOTES) > 1:
            notes[_MOST_NOTES:] = [(notes[_MOST_NOTES][0], f"{self.name}: and {more} more notes")]
        return notes


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(texts: Iterable[str], separator: str = ", ") -> str:
    """The distinct texts joined, and cut to fit a message."""
    joined = separator.join(dict.fromkeys(filter(None, texts)))
    too_long = len(joined) > _MOST_LISTED_CHARACTERS
    return f"{joined[:_MOST_LISTED_CHARACTERS]}…" if too_long else joined


def example(texts: list[str]) -> str:
    """The first of several like cases, and how many others there are."""
    return f"{texts[0]!r:.70}" + f" (and {len(texts) - 1:,} more)" * (len(texts) > 1)
