"""Running the aligner's model over a recording: the costly stage, saved a window at a time."""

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
Advance: TypeAlias = Callable[[float, float | None], None]

LOUDNESS_STEPS = 100  # A second.
_WINDOW_SECONDS, _MARGIN_SECONDS = 30.0, 1.0
_LAG_SECONDS = 0.04  # A CTC model marks a sound about this long after it is made.


class CtcModel(Protocol):
    checkpoint: Checkpoint
    pieces: Pieces

    def encode(self, samples: Samples) -> Floats: ...

    def tokenize(self, text: str) -> tuple[int, ...] | None: ...


@dataclass(frozen=True)
class Hearing:
    costs: Costs
    times: NDArray[np.float64]
    """When the sound that each frame marks begins, in seconds."""
    words: list[Word]
    """The plain decoding, which knows nothing of the transcript."""
    loudness: Samples
    seconds: float


def load_aligner(name: AlignerName, model: str | None, threads: int | None) -> CtcModel:
    if name == "wav2vec2":
        from earmark.models.wav2vec2 import Wav2Vec2

        return Wav2Vec2(model, threads)
    from earmark.models.parakeet import ParakeetCtc

    return ParakeetCtc(model, threads)


def listen(model: CtcModel, recording: Recording, cache: Path, advance: Advance) -> Hearing:
    step = model.pieces.frame_seconds
    held = bytearray()  # Grows in place, where joining arrays would need the room twice.
    times, levels, begin = [], [], 0.0
    for window in split(recording.blocks(), _WINDOW_SECONDS, _MARGIN_SECONDS):
        costs = _costs(model, window.samples, cache)
        clock = window.offset + step * np.arange(len(costs))
        own = (begin <= clock) & (clock < window.cut)
        held += costs[own].tobytes()
        times.append(clock[own])
        # On the recording's own grid, since the odd samples of each window would add up.
        edges = np.round(np.array([begin, window.cut]) * LOUDNESS_STEPS) / LOUDNESS_STEPS
        first, last = np.round((edges - window.offset) * SAMPLE_RATE).astype(int)
        levels.append(loudness(window.samples[first:last]))
        begin = window.cut
        advance(begin, recording.seconds_expected)
    costs = np.frombuffer(held, np.uint8).reshape(-1, len(model.pieces.texts))
    clock = np.maximum(np.concatenate(times) - _LAG_SECONDS, 0)
    words = _decoded(costs, clock, model.pieces)
    return Hearing(costs, clock, words, np.concatenate(levels), recording.seconds_read)


def _costs(model: CtcModel, samples: Samples, cache: Path) -> Costs:
    """Filed under the model and the sound, so that no change to either can meet an old result."""
    key = hashlib.sha256(str(model.checkpoint).encode() + samples.tobytes())
    path = cache / f"{key.hexdigest()[:24]}.costs"
    with suppress(OSError, zlib.error):
        stored = zlib.decompress(path.read_bytes())
        return np.frombuffer(stored, np.uint8).reshape(-1, len(model.pieces.texts))
    costs = costs_of(model.encode(samples))
    write_atomically(path, zlib.compress(costs.tobytes()))
    return costs


def _decoded(costs: Costs, times: NDArray[np.float64], pieces: Pieces) -> list[Word]:
    tokens, frame = [], 0
    for token, run in groupby(int(row.argmin()) for row in costs):
        start, frame = frame, frame + len(list(run))
        if token != pieces.blank:
            tokens.append(Token(token, start, frame, 0.0))
    # `words` counts time in whole frames, and at each seam the windows' frames slip a little.
    even = pieces.frame_seconds * np.arange(len(times) + 1)
    clock = np.append(times, times[-1] + pieces.frame_seconds)
    words = pieces.words(tokens)
    spans = np.interp([(word.start, word.end) for word in words], even, clock).tolist()
    return [Word(w.text, start, end, None) for w, (start, end) in zip(words, spans, strict=True)]
