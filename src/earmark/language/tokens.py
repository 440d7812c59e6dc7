"""The words of a text while it is being rewritten."""

import re
from dataclasses import dataclass, replace

_OPENING, _CLOSING = "\"'“‘„«([¿¡", "\"'”’»)].,;:?!…—–"
_SENTENCE_END = re.compile(r"[?!]|(?<!\.)\.(?!\.)")


@dataclass(frozen=True, slots=True)
class Token:
    """A word between its marks. It stands for the original words from `first` to `stop`."""

    lead: str
    core: str
    trail: str
    first: int
    stop: int
    is_fixed: bool = False
    """Its core must stay as it is."""
    follows_pause: bool = False

    @classmethod
    def of(cls, text: str, index: int = 0) -> "Token":
        rest = text.lstrip(_OPENING)
        core = rest.rstrip(_CLOSING)
        return cls(text[: len(text) - len(rest)], core, rest[len(core) :], index, index + 1)

    @property
    def text(self) -> str:
        return self.lead + self.core + self.trail

    @property
    def word(self) -> str:
        return self.core.lower().replace("’", "'")

    @property
    def has_full_stop(self) -> bool:
        return bool(_SENTENCE_END.search(self.trail))

    def capitalized(self) -> "Token":
        """A word with capitals of its own, such as `iPhone`, keeps them."""
        first_part = re.split("[-'’]", self.core)[0]
        if self.is_fixed or not first_part.islower():
            return self
        return replace(self, core=self.core[0].upper() + self.core[1:])
