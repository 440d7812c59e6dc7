"""Finding listed terms among words."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from earmark.scoring.normalize import Splitter, Words


class TermFinder:
    def __init__(self, terms: Iterable[str], split: Splitter) -> None:
        self.listed: dict[Words, str] = {}
        """Maps a term's words to the term as listed. If two have the same words, the first wins."""
        self._lengths: dict[str, set[int]] = {}
        for term in terms:
            if words := split(term):
                self.listed.setdefault(words, term)
                self._lengths.setdefault(words[0], set()).add(len(words))

    def find(self, words: Words) -> Iterator[tuple[str, range]]:
        """Every occurrence and its place, nested and overlapping ones included."""
        for start, word in enumerate(words):
            for length in sorted(self._lengths.get(word, ())):
                phrase = words[start : start + length]
                if len(phrase) == length and phrase in self.listed:
                    yield self.listed[phrase], range(start, start + length)


# The clips of a call share one global list.
finder_for = lru_cache(maxsize=256)(TermFinder)
