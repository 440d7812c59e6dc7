"""Where a clip's audio is, and reading many such stretches without holding them all."""

import hashlib
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from earmark.audio import SAMPLE_RATE, Recording, Samples
from earmark.errors import InputError


@dataclass(frozen=True)
class Sound:
    """A recording, in a file or in memory, or a stretch of one."""

    source: Path | bytes
    offset: float = 0.0
    duration: float | None = None


def digests(sounds: Iterable[Sound]) -> Iterator[str | None]:
    """What tells each sound from any other, without decoding it; `None` if it cannot be read."""
    for source, stretches in groupby(sounds, lambda sound: sound.source):
        content = _digest(source)
        for sound in stretches:
            stretch = f"{content} {sound.offset} {sound.duration}"
            yield content and hashlib.sha256(stretch.encode()).hexdigest()[:16]


def decode(sounds: Iterable[Sound]) -> Iterator[Samples | InputError]:
    """The samples of each sound, or why there are none.

    Stretches of one recording that come in order of offset share one pass over it.
    """
    tape = None
    for sound in sounds:
        try:
            if tape is None or not tape.is_before(sound):
                tape = _Tape(sound.source)
            yield tape.cut(sound.offset, sound.duration)
        except InputError as error:
            tape = None
            yield error


def _digest(source: Path | bytes) -> str | None:
    if isinstance(source, bytes):
        return hashlib.sha256(source).hexdigest()
    try:
        with source.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


class _Tape:
    """A recording that is only wound forward: seeking in compressed audio is not sample-exact."""

    def __init__(self, source: Path | bytes) -> None:
        if source == b"":
            raise InputError("the clip has no audio")
        self._source = source
        self._name = str(source) if isinstance(source, Path) else "the clip's audio"
        self._blocks = Recording(source if isinstance(source, Path) else _Stored(source)).blocks()
        self._held: Samples = np.empty(0, np.float32)
        self._start = 0  # Of the held samples, within the recording.

    def is_before(self, sound: Sound) -> bool:
        return sound.source == self._source and self._start <= round(sound.offset * SAMPLE_RATE)

    def cut(self, offset: float, duration: float | None) -> Samples:
        start = round(offset * SAMPLE_RATE)
        length = None if duration is None else round(duration * SAMPLE_RATE)
        end = self._start + len(self._held)
        kept = [self._held[start - self._start :]]
        while (length is None or end < start + length) and (
            block := next(self._blocks, None)
        ) is not None:
            if end + len(block) > start:
                kept.append(block[max(start - end, 0) :])
            end += len(block)
        self._held, self._start = np.concatenate(kept), min(start, end)
        if end <= start:
            raise InputError(f"{self._name}: no audio after {offset:g} s")
        return self._held[:length].copy()


class _Stored(io.BytesIO):
    name = "the clip's audio"
