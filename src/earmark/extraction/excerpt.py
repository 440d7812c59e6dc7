"""Text that keeps each character's position in the file that it came from."""

import re
import unicodedata
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

_ACCENTED = re.compile("[^\u0300-\u036f][\u0300-\u036f]+")
_SURPLUS_SPACE = re.compile(r"(?<!\S)\s+")
_OTHER_SPACE = re.compile(r"[^\S ]")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`text[i]` comes from `source[starts[i]:stops[i]]`. That may be longer: `&` from `&amp;`."""

    text: str
    starts: "array[int]"
    stops: "array[int]"

    @classmethod
    def of(cls, text: str, offset: int = 0) -> "Excerpt":
        """Text that appears unchanged in its source, starting at `offset`."""
        places = array("i", range(offset, offset + len(text) + 1))
        return cls(text, places[:-1], places[1:])

    @classmethod
    def joined(cls, parts: Iterable["Excerpt"], separator: str = " ") -> "Excerpt":
        """Join the parts. Each separator maps to an empty span of the source."""
        texts: list[str] = []
        starts, stops = array("i"), array("i")
        for part in parts:
            if not part.text:
                continue
            if texts and separator:
                starts.append(stops[-1])
                stops.append(stops[-1])
            texts.append(part.text)
            starts += part.starts
            stops += part.stops
        return cls(separator.join(texts), starts, stops)

    def __getitem__(self, part: slice) -> "Excerpt":
        return Excerpt(self.text[part], self.starts[part], self.stops[part])

    def lines(self) -> Iterator["Excerpt"]:
        ends = accumulate(map(len, self.text.splitlines(keepends=True)), initial=0)
        return (self[start:stop].squeezed() for start, stop in pairwise(ends))

    def sub(self, pattern: re.Pattern[str], new: str | Callable[[str], str] = "") -> "Excerpt":
        """Like `re.sub`. Each new character maps to the whole match, which must not be empty."""
        parts: list[Excerpt] = []
        done = 0
        for found in pattern.finditer(self.text):
            text = new if isinstance(new, str) else new(found[0])
            if text == found[0]:
                continue
            first, last = found.start(), found.end() - 1
            starts, stops = self.starts[first : first + 1], self.stops[last : last + 1]
            parts += self[done:first], Excerpt(text, starts * len(text), stops * len(text))
            done = found.end()
        return Excerpt.joined([*parts, self[done:]], "") if parts else self

    def squeezed(self) -> "Excerpt":
        """With one space between words, and none at the ends."""
        trimmed = self[: len(self.text.rstrip())]
        if trimmed.text == " ".join(trimmed.text.split()):
            return trimmed
        return trimmed.sub(_SURPLUS_SPACE).sub(_OTHER_SPACE, " ")

    def composed(self) -> "Excerpt":
        """With each letter and its accents as one character. macOS may save them apart."""
        return self.sub(_ACCENTED, lambda text: unicodedata.normalize("NFC", text))
