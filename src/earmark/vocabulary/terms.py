"""One entry of a list."""

import math
import re
import unicodedata
from dataclasses import dataclass
from numbers import Integral, Real

from earmark.errors import InputError, UsageError
from earmark.language.marks import without_surplus_marks

MAX_TERMS = 50_000
MAX_ENTRIES = 10 * MAX_TERMS  # With repeats and empty cells, which do not count as terms.
MAX_CHARACTERS = 200
MAX_SOUNDS_LIKE = 50
ID_RULE = f"must be a whole number, or printable text of up to {MAX_CHARACTERS} characters"

# Soft hyphens, zero-width spaces, direction marks and byte-order marks come along with pasting.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


@dataclass(frozen=True, slots=True)
class Term:
    """An entry of a list: a name or other word that should be written as given."""

    text: str
    """As it should be written."""
    sounds_like: tuple[str, ...] = ()
    """Its aliases: other spellings that show how it is said."""
    weight: float = 1.0
    """Multiplies the boost: 1 is the default and 0 is off."""
    id: str | None = None
    """Your own key for it, which comes back in its mentions. A whole number becomes text."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise UsageError(f"a term is a string, not {self.text!r:.60}")
        sounds: object = self.sounds_like
        if not (isinstance(sounds, list | tuple) and all(isinstance(s, str) for s in sounds)):
            raise UsageError(f"sounds_like of {self.text!r:.60} must be a list of strings")
        weight: object = self.weight
        if isinstance(weight, bool) or not (
            isinstance(weight, float | Real) and 0 <= self.weight < math.inf
        ):
            raise UsageError(
                f"the weight of {self.text!r:.60} must be a number, 0 or more, not {weight!r:.60}"
            )
        object.__setattr__(self, "text", tidy(self.text))
        object.__setattr__(
            self, "sounds_like", tuple(dict.fromkeys(filter(None, map(tidy, sounds))))
        )
        object.__setattr__(self, "weight", float(self.weight))
        if self.id is not None:
            if not is_id(self.id):
                raise UsageError(f"the id of {self.text!r:.60} {ID_RULE}, not {self.id!r:.60}")
            object.__setattr__(self, "id", str(self.id) or None)

    @classmethod
    def parse(cls, line: str) -> "Term":
        """From `Nguyen | win | noo-yen`."""
        text, *sounds_like = line.split("|")
        return cls(text, tuple(sounds_like))

    def __str__(self) -> str:
        return " | ".join((self.text, *self.sounds_like))

    def __repr__(self) -> str:
        # A list's digest is made from this, and those of lists without ids are stored in receipts.
        fields = f"text={self.text!r}, sounds_like={self.sounds_like!r}, weight={self.weight!r}"
        return f"Term({fields}, id={self.id!r})" if self.id else f"Term({fields})"


def as_object(term: Term) -> dict[str, object]:
    """The term as an item of a JSON list file, without the fields that have their defaults."""
    fields: dict[str, object] = {"term": term.text}
    if term.sounds_like:
        fields["sounds_like"] = list(term.sounds_like)
    if term.weight != 1:
        fields["weight"] = term.weight
    return fields | ({"id": term.id} if term.id else {})


def is_id(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= MAX_CHARACTERS and " ".join(value.split()).isprintable()
    return isinstance(value, Integral) and not isinstance(value, bool)


def tidy(text: str) -> str:
    """Compose accents, collapse spaces and drop invisible characters."""
    if not text.isascii():
        text = _INVISIBLE.sub("", text)
        if without_surplus_marks(text) == text:  # Normalising a long run of marks takes minutes.
            text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())


def too_many_terms(name: str = "") -> InputError:
    return InputError(f"{name}{': ' * bool(name)}more than {MAX_TERMS:,} terms, which is the limit")
