"""Samples of the speakers whose names are known."""

from collections.abc import Mapping
from dataclasses import dataclass

from earmark.audio import Audio, Recording, Samples


@dataclass(frozen=True, eq=False)
class Voice:
    name: str
    samples: Samples


def read_voices(given: Mapping[str, Audio] | None, sample_rate: int | None) -> tuple[Voice, ...]:
    """`sample_rate` is that of any arrays among them."""
    return tuple(Voice(name, Recording(audio).read()) for name, audio in (given or {}).items())
