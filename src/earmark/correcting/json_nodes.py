"""A JSON parser that keeps each value's position in the file, which `json` does not."""

import json
import re
from dataclasses import dataclass, field

from earmark.extraction.excerpt import Excerpt
from earmark.files import parse_json

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s\ufeff,:\[\]{}"]+')
_ESCAPE = re.compile(r"(?i:\\ud[89ab]..\\ud[c-f]..)|\\u....|\\.")


@dataclass(slots=True, eq=False)
class Node:
    """A value, written as `source[start:stop]`."""

    source: str
    start: int
    stop: int
    children: list["Node"] = field(default_factory=list)
    """An array's items, or an object's keys and values in turn."""

    @classmethod
    def parse(cls, source: str, name: str) -> "Node":
        parse_json(source.removeprefix("\ufeff"), name)
        stack = [cls(source, 0, 0)]
        for token in _TOKEN.finditer(source):
            if token[0] in ("]", "}"):
                stack.pop().stop = token.end()
                continue
            node = cls(source, *token.span())
            stack[-1].children.append(node)
            if token[0] in ("[", "{"):
                stack.append(node)
        return stack[0].children[0]

    @property
    def written(self) -> str:
        return self.source[self.start : self.stop]

    def member(self, key: str, opening: str) -> "Node | None":
        """An object's value for `key`, if it opens with one of these characters."""
        pairs = zip(self.children[::2], self.children[1::2], strict=False)
        for name, value in pairs if self.source[self.start] == "{" else ():
            if name.written.lower() == f'"{key}"' and self.source[value.start] in opening:
                return value
        return None

    def string(self, key: str) -> "Node | None":
        return self.member(key, '"')

    def number(self, key: str) -> "Node | None":
        return self.member(key, "-0123456789")

    def array(self, key: str) -> "Node | None":
        return self.member(key, "[")

    def contents(self) -> Excerpt:
        """A string's characters, with single spaces between its words and none at the ends."""
        escaped = Excerpt.of(self.written[1:-1], self.start + 1)
        return escaped.sub(_ESCAPE, lambda text: json.loads(f'"{text}"')).composed().squeezed()
