"""The options of one call."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self, TypeAlias

from earmark.errors import UsageError
from earmark.language.codes import primary_code
from earmark.vocabulary import Term, Vocabulary

Terms: TypeAlias = Iterable[str | Term]
Progress: TypeAlias = Callable[[float, float | None], None]
"""Called with the seconds of audio done, and the total if the file declares one."""


@dataclass(frozen=True)
class Options:
    """Built once by `of`, where the public call is made, and passed down whole."""

    vocabulary: Vocabulary
    strength: float = 1.0
    language: str | None = None
    progress: Progress | None = None

    @classmethod
    def of(
        cls,
        vocabulary: Terms | None,
        strength: float = 1.0,
        language: str | None = None,
        progress: Progress | None = None,
    ) -> Self:
        if not (isinstance(strength, int | float) and 0 <= strength < math.inf):
            raise UsageError(f"strength must be a number, 0 or more, not {strength!r}")
        if not isinstance(language, str | None):
            raise UsageError(f"language is a code such as 'en', not {language!r}")
        if not isinstance(vocabulary, Vocabulary):
            vocabulary = Vocabulary(() if vocabulary is None else vocabulary)
        return cls(vocabulary, strength, language, progress)

    @property
    def primary_language(self) -> str | None:
        return primary_code(self.language) if self.language else None

    @property
    def terms(self) -> tuple[Term, ...]:
        """The terms that neither `strength` nor their own weight turns off."""
        return tuple(term for term in self.vocabulary if term.weight * self.strength > 0)
