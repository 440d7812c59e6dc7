"""The aligner's CTC emissions for a recording. This is the slow stage, so windows are cached."""

import hashlib
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from earmark.audio import SAMPLE_RATE, Recording, Samples
from earmark.audio.levels import loudness
from earmark.decoding.pieces import Floats, Pieces, Token
from earmark.files import write_atomically
from earmark.lab.building.alignment import Costs, costs_of
from earmark.models.store import Checkpoint
from earmark.recognition.windows import split
from earmark.transcript import Word

AlignerName: TypeAlias = Literal["parakeet", "wav2vec2"]
Progress: TypeAlias = Callable[[float, float | None], None]

STEPS_PER_SECOND = 100  # Of the loudness curve.
_WINDOW_SECONDS, _MARGIN_SECONDS = 30.0, 1.0
_LAG_SECONDS = 0.04  # A CTC model emits a token about this long after its sound.


class Aligner(Protocol):
    checkpoint: Checkpoint
    pieces: Pieces

    def encode(self, samples: Samples) -> Floats: ...

    def tokenize(self, text: str) -> tuple[int, ...] | None: ...


@dataclass(frozen=True)
class Emissions:
    costs: Costs
    times: NDArray[np.float64]
    """Each frame's start in seconds, corrected for the model's lag."""
    hypothesis: list[Word]
    """The greedy decoding, made without the transcript."""
    loudness: Samples
    seconds: float


def load_aligner(name: AlignerName, model: str | None, threads: int | None) -> Aligner:
    if name == "wav2vec2":
        from earmark.models.wav2vec2 import Wav2Vec2

        return Wav2Vec2(model, threads)
    from earmark.models.parakeet import ParakeetCtc
    from earmark.models.scheduling import Scheduler

    return ParakeetCtc(model, Scheduler(threads))


def compute_emissions(
    model: Aligner, recording: Recording, cache: Path, progress: Progress
) -> Emissions:
    step = model.pieces.frame_seconds
    held = bytearray()  # Grows in place. Concatenating arrays would double the memory.
    times, levels, begin = [], [], 0.0
    for window in split(recording.blocks(), _WINDOW_SECONDS, _MARGIN_SECONDS):
        costs = _costs(model, window.samples, cache)
        clock = window.offset + step * np.arange(len(costs))
        own = (begin <= clock) & (clock < window.cut)
        held += costs[own].tobytes()
        times.append(clock[own])
        # Round on the whole recording's grid, so that errors do not add up over the windows.
        edges = np.round(np.array([begin, window.cut]) * STEPS_PER_SECOND) / STEPS_PER_SECOND
        first, last = np.round((edges - window.offset) * SAMPLE_RATE).astype(int)
        levels.append(loudness(window.samples[first:last]))
        begin = window.cut
        progress(begin, recording.seconds_expected)
    costs = np.frombuffer(held, np.uint8).reshape(-1, len(model.pieces.texts))
    clock = np.maximum(np.concatenate(times) - _LAG_SECONDS, 0)
    words = _greedy_words(costs, clock, model.pieces)
    return Emissions(costs, clock, words, np.concatenate(levels), recording.seconds_read)


def _costs(model: Aligner, samples: Samples, cache: Path) -> Costs:
    """Cached by a hash of the checkpoint and the samples, so an entry is never out of date."""
    key = hashlib.sha256(str(model.checkpoint).encode() + samples.tobytes())
    path = cache / f"{key.hexdigest()[:24]}.costs"
    with suppress(OSError, zlib.error):
        stored = zlib.decompress(path.read_bytes())
        return np.frombuffer(stored, np.uint8).reshape(-1, len(model.pieces.texts))
    costs = costs_of(model.encode(samples))
    write_atomically(path, zlib.compress(costs.tobytes()))
    return costs


def _greedy_words(costs: Costs, times: NDArray[np.float64], pieces: Pieces) -> list[Word]:
    """Decode row by row: `greedy_tokens` would need a float copy of all the emissions."""
    tokens, frame = [], 0
    for token, run in groupby(int(row.argmin()) for row in costs):
        start, frame = frame, frame + len(list(run))
        if token != pieces.blank:
            tokens.append(Token(token, start, frame, 0.0))
    # `pieces.words` assumes evenly spaced frames, but they shift at each seam. Map to real times.
    even = pieces.frame_seconds * np.arange(len(times) + 1)
    clock = np.append(times, times[-1] + pieces.frame_seconds)
    words = pieces.words(tokens)
    spans = np.interp([(word.start, word.end) for word in words], even, clock).tolist()
    return [Word(w.text, start, end, None) for w, (start, end) in zip(words, spans, strict=True)]
