"""What an extractor returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["person", "company", "product"]


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    kind: Kind | None = None

    @property
    def parts(self) -> list[str]:
        """A person's first name and surname, without initials or particles such as `van`."""
        words = self.text.split() if self.kind == "person" else []
        return [word for word in words if len(word.strip(".")) > 1 and not word.islower()]


Extractor: TypeAlias = Callable[[str], list[Name]]
"""Takes a text and returns the names in it, before `clean`."""
