"""Decoding and hashing clips' audio, which may be stretches of longer recordings."""

import hashlib
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from earmark.audio import SAMPLE_RATE, Recording, Samples
from earmark.channels.transcribe import as_one
from earmark.errors import InputError


@dataclass(frozen=True)
class AudioSpan:
    """A recording, in a file or in memory, or a stretch of one."""

    source: Path | bytes
    offset: float = 0.0
    duration: float | None = None


def sha256_of(source: Path | bytes) -> str:
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{source!s}: {error.strerror}") from error


def digests(spans: Iterable[AudioSpan]) -> Iterator[str | None]:
    """A hash of each clip's audio, without decoding it; `None` if it cannot be read."""
    for source, stretches in groupby(spans, lambda span: span.source):
        try:
            content = sha256_of(source)
        except InputError:
            content = None
        for span in stretches:
            stretch = f"{content} {span.offset} {span.duration}"
            yield content and hashlib.sha256(stretch.encode()).hexdigest()[:16]


def decode(spans: Iterable[AudioSpan]) -> Iterator[Samples | InputError]:
    """The samples of each clip, or the error that reading it gave.

    Stretches of one recording that come in order of offset share one pass over it.
    """
    reader = None
    for span in spans:
        try:
            if reader is None or not reader.can_reach(span):
                reader = _ForwardReader(span.source)
            yield reader.read(span.offset, span.duration)
        except InputError as error:
            reader = None
            yield error


class _ForwardReader:
    """Reads a recording forward only, since seeking in compressed audio is not sample-exact."""

    def __init__(self, source: Path | bytes) -> None:
        if source == b"":
            raise InputError("the clip has no audio")
        self._source = source
        self._name = str(source) if isinstance(source, Path) else "the clip's audio"
        file = source if isinstance(source, Path) else io.BytesIO(source)
        recording = as_one(Recording(file, name=self._name), "give each channel a file of its own")
        self._blocks = recording.blocks()
        self._held: Samples = np.empty(0, np.float32)
        self._start = 0  # Where `_held` starts in the recording, in samples.

    def can_reach(self, span: AudioSpan) -> bool:
        return span.source == self._source and self._start <= round(span.offset * SAMPLE_RATE)

    def read(self, offset: float, duration: float | None) -> Samples:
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
