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
    """One list being read. Every step of the reader reports here what it assumed or left out.

    Messages that differ only in their `cases` are given once, with `{example}` replaced by the
    first case and `{all}` by all of them. If `cases` is empty, nothing is said.
    """

    def __init__(self, name: str, *, is_prompt: bool = False, is_file: bool = False) -> None:
        self.name, self.is_prompt, self.is_file = name, is_prompt, is_file
        self.entries: list[Entry] = []
        self.is_split = False
        """Whether lines were split at their commas, or searched for names."""
        self._sources: dict[str, None] = {}
        self._conventions: dict[str, None] = {}
        self._cases: dict[tuple[int, str, str], list[str]] = {}

    def source(self, text: str) -> None:
        """Record where terms came from, in words that can follow `read 4 terms from`."""
        self._sources[text] = None

    def convention(self, text: str) -> None:
        """Record that lines follow another tool's syntax, in words that can follow `as`."""
        self._conventions[text] = None

    def note(self, text: str, where: str = "", cases: list[str] | None = None) -> None:
        """Say that something was left out which is plainly not a term."""
        self._say(logging.INFO, text, where, cases)

    def warn(self, text: str, where: str = "", cases: list[str] | None = None) -> None:
        """Say that the list is ambiguous, and how it was read."""
        self._say(logging.WARNING, text, where, cases)

    def _say(self, level: int, text: str, where: str, cases: list[str] | None) -> None:
        if cases is None or cases:
            self._cases.setdefault((level, where or self.name, text), []).extend(cases or ())

    def description(self, terms: int) -> str:
        sources = listed(self._sources, "; ") if terms else ""
        count = f"{self.name}: read {counted(terms, 'term')}"
        conventions = "".join(f", as {each}" for each in self._conventions)
        return f"{count} from {sources}{conventions}" if sources else count

    def notes(self) -> list[tuple[int, str]]:
        """(logging level, text) pairs, the warnings first. Past 20, the rest are only counted."""
        notes = []
        for (level, where, text), cases in self._cases.items():
            if cases:
                others = f" (and {len(cases) - 1:,} more)" if len(cases) > 1 else ""
                text = text.format(example=f"{cases[0]!r:.70}{others}", all=listed(cases))
            notes.append((level, f"{where}: {text}" if where else text))
        notes.sort(key=lambda note: -note[0])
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
