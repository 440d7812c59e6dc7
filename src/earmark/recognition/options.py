"""The options of one call."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from earmark.audio import Audio
from earmark.errors import UsageError
from earmark.language.codes import primary_code
from earmark.language.readable import code_for
from earmark.recognition.voices import Voice, read_voices
from earmark.transcript import Passage
from earmark.transcript import style as styles
from earmark.vocabulary import Term, Vocabulary

Terms: TypeAlias = Iterable[str | Term]
Progress: TypeAlias = Callable[[float, float | None], None]
"""Called with the seconds of audio done, and the total if the file declares one."""
Speakers: TypeAlias = int | Literal["auto"] | None

CHANNELS = ("auto", "mix", "separate")
MAX_SPEAKERS = 32


@dataclass(frozen=True)
class Options:
    """Built once by `of`, where the public call is made, and passed down whole."""

    vocabulary: Vocabulary
    strength: float = 1.0
    language: str | None = None
    progress: Progress | None = None
    speakers: Speakers = None
    voices: tuple[Voice, ...] = ()
    channels: str = "auto"
    style: str = "verbatim"
    on_final: Callable[[Passage], None] | None = None
    """A local system calls it with each window's final words, before speakers and style."""

    @classmethod
    def of(
        cls,
        vocabulary: Terms | None,
        strength: float = 1.0,
        language: str | None = None,
        progress: Progress | None = None,
        *,
        speakers: object = None,
        voices: Mapping[str, Audio] | None = None,
        channels: str = "auto",
        style: str = "verbatim",
        sample_rate: int | None = None,
    ) -> Self:
        if not (isinstance(strength, int | float) and 0 <= strength < math.inf):
            raise UsageError(f"strength must be a number, 0 or more, not {strength!r}")
        if not isinstance(language, str | None):
            raise UsageError(f"language is a code such as 'en', not {language!r}")
        if not isinstance(vocabulary, Vocabulary):
            vocabulary = Vocabulary(() if vocabulary is None else vocabulary)
        if not (isinstance(channels, str) and channels.lower() in CHANNELS):
            raise UsageError(f"channels is one of {', '.join(CHANNELS)}, not {channels!r}")
        style = styles.checked(style)
        if style == "dictation" and language and code_for("", language) != "en":
            raise UsageError(f"the dictation style knows only English, not {language!r}")
        return cls(
            vocabulary,
            strength,
            language,
            progress,
            _speakers("auto" if voices and speakers is None else speakers),
            read_voices(voices, sample_rate),
            channels.lower(),
            style,
        )

    @property
    def primary_language(self) -> str | None:
        return primary_code(self.language) if self.language else None

    @property
    def terms(self) -> tuple[Term, ...]:
        """The terms that neither `strength` nor their own weight turns off."""
        return tuple(term for term in self.vocabulary if term.weight * self.strength > 0)


def _speakers(given: object) -> Speakers:
    """A count may come as text, from a flag or a form."""
    if given is None:
        return None
    text = str(given).strip().lower()
    if text == "auto":
        return "auto"
    if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= MAX_SPEAKERS):
        raise UsageError(f"speakers is 'auto' or a count from 1 to {MAX_SPEAKERS}, not {given!r}")
    return int(text)
