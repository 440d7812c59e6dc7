"""Decoding again the speech for which a transducer emitted no tokens."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean
from typing import Protocol

import numpy as np

from earmark.audio import SAMPLE_RATE, Samples
from earmark.audio.levels import loudness, quietest
from earmark.audio.voicing import Voicing
from earmark.decoding.hallucinations import (
    WORD_VOICED_SECONDS,
    may_be_noise,
    without_bursts,
    without_echo,
    without_guessed_ending,
    without_noise,
)
from earmark.decoding.pieces import Floats, Pieces
from earmark.decoding.transducer import TokenSequence, Transducer, greedy

# On real calls, breaths, fillers and the edges of words are loud for up to 0.75 s between tokens.
_LEAST_LOUD_SECONDS = 1.0
_SPEECH_RANGE_DECIBELS = 15
_STEADY_DECIBELS = 6  # Noise and tones vary by less.
# Four quick words take this long, and have this much voice.
_SHORTEST_GAP_SECONDS, _LEAST_VOICED_SECONDS = 0.8, 0.35
# The model often writes nothing for speech that touches the edge of its audio.
PADDING_FRAMES = 3
# A failed retry with this much voice, about a sentence's, is tried again in halves.
_HALVED_VOICED_SECONDS = 0.8
_FURTHER_ROUNDS = 2
# A retry of a cough or music gives a word or two, with low probability.
_FEWEST_TOKENS, _LEAST_MEAN_LOG_PROB = 4, -0.4
# More doubt is allowed in a whole phrase, and in the one word of a short clip.
_PHRASE_TOKENS, _LENIENT_MEAN_LOG_PROB = 8, -0.6
_SHORT_CLIP_SECONDS = 3.0

_MARKS = frozenset(".,?!")


class TransducerModel(Transducer, Protocol):
    def encode(self, samples: Samples) -> Floats: ...


def decode_with_retries(
    model: TransducerModel, samples: Samples, path: TokenSequence | None = None, known: float = 0.0
) -> TokenSequence:
    """The greedy decoding, with skipped speech tried again and hallucinated words removed.

    `path` is the greedy decoding, if the caller has it already. Nothing in the first `known`
    seconds is tried again.
    """
    window = _Retries(model, samples, path or greedy(model, model.encode(samples)))
    window.fill(round(known / model.pieces.frame_seconds))
    return window.path


class _Retries:
    def __init__(self, model: TransducerModel, samples: Samples, path: TokenSequence) -> None:
        self._model, self._pieces, self._samples = model, model.pieces, samples
        self._decibels = loudness(samples)
        self._voice = Voicing(samples).within
        self._hop = round(model.pieces.frame_seconds * SAMPLE_RATE)
        path = without_guessed_ending(path, model.pieces, len(path.frames))
        self.path = without_noise(without_bursts(path, model.pieces), model.pieces, self._voice)

    def fill(self, first_frame: int) -> None:
        whole = range(first_frame, len(self.path.frames))
        # A long window that gave nothing is likely to lose speech again, if it is tried whole.
        halve = not self.path.tokens and self._seconds(whole) >= 2 * _SHORT_CLIP_SECONDS
        for gap in self._halves(whole) if halve else list(self._gaps(whole)):
            if not (self._is_loud(gap) or self._has_speech(gap)):
                continue
            if self._retry(gap):
                self._fill_voiced(gap, _FURTHER_ROUNDS)
            elif self._voiced_seconds(gap) >= _HALVED_VOICED_SECONDS:
                for half in self._halves(gap):
                    self._fill_voiced(half, _FURTHER_ROUNDS)

    def _fill_voiced(self, frames: range, rounds: int) -> None:
        """Retry each voiced gap, for several rounds, since a retry may skip speech too."""
        for gap in list(self._gaps(frames)) if rounds else []:
            if self._has_speech(gap) and self._retry(gap):
                self._fill_voiced(gap, rounds - 1)

    def _retry(self, gap: range) -> bool:
        """Decode the gap on its own, and say whether that added words."""
        again = self._decoded(gap)
        if found := self._is_speech(again, gap):
            self.path = _spliced(self.path, again, gap, self._pieces)
        return found

    def _gaps(self, frames: range) -> Iterator[range]:
        """The stretches with no words. A mark may come anywhere in the pause after its word."""
        start = frames.start
        for token in self.path.tokens:
            text = self._pieces.texts[token.id]
            if token.frame in frames and text not in _MARKS:
                if text.startswith(" "):
                    yield range(start, token.frame)
                start = token.end
        yield range(start, frames.stop)

    def _is_loud(self, gap: range) -> bool:
        decibels = self._decibels[self._hops(gap)]
        if len(decibels) < _LEAST_LOUD_SECONDS * 100:
            return False
        # Measured against the gap itself, so that a quiet speaker after a loud one counts.
        floor, peak = np.percentile(decibels, [5, 95])
        loud = decibels > max(peak - _SPEECH_RANGE_DECIBELS, floor + _STEADY_DECIBELS)
        return bool(loud.sum() >= _LEAST_LOUD_SECONDS * 100)

    def _has_speech(self, gap: range) -> bool:
        return self._is_lone_word(gap) or (
            self._seconds(gap) >= _SHORTEST_GAP_SECONDS
            and self._voiced_seconds(gap) >= _LEAST_VOICED_SECONDS
        )

    def _is_lone_word(self, gap: range) -> bool:
        """Whether the gap is the whole of a short clip, and someone speaks in it."""
        return (
            len(gap) == len(self.path.frames)
            and self._seconds(gap) < _SHORT_CLIP_SECONDS
            and self._voiced_seconds(gap) >= WORD_VOICED_SECONDS
        )

    def _decoded(self, gap: range) -> TokenSequence:
        """Decode the gap padded with silence, and trim the result to the gap's own frames."""
        samples = self._samples[gap.start * self._hop : gap.stop * self._hop]
        path = greedy(self._model, self._model.encode(np.pad(samples, PADDING_FRAMES * self._hop)))
        path = without_guessed_ending(path, self._pieces, PADDING_FRAMES + len(gap))
        path = without_bursts(path, self._pieces)
        # The model may emit a word in the silence before it.
        first = min([PADDING_FRAMES, *(token.frame for token in path.tokens)])
        tokens = [
            replace(t, frame=min(t.frame - first, len(gap) - 1), end=min(t.end - first, len(gap)))
            for t in path.tokens
        ]
        path = replace(path, frames=path.frames[first : first + len(gap)], tokens=tokens)
        earlier = self._pieces.words([t for t in self.path.tokens if t.frame < gap.start])
        return without_echo(path, self._pieces, earlier[-1]) if earlier else path

    def _is_speech(self, path: TokenSequence, gap: range) -> bool:
        scores = [token.log_prob for token in path.tokens]
        if not scores or may_be_noise(self._pieces.words(path.tokens)):
            return False
        if len(scores) >= _PHRASE_TOKENS or self._is_lone_word(gap):
            return fmean(scores) >= _LENIENT_MEAN_LOG_PROB
        return len(scores) >= _FEWEST_TOKENS and fmean(scores) >= _LEAST_MEAN_LOG_PROB

    def _halves(self, gap: range) -> tuple[range, range]:
        third = len(gap) // 3
        middle = self._samples[(gap.start + third) * self._hop : (gap.stop - third) * self._hop]
        cut = gap.start + third + quietest(middle) // self._hop
        return range(gap.start, cut), range(cut, gap.stop)

    def _seconds(self, frames: range) -> float:
        return len(frames) * self._pieces.frame_seconds

    def _voiced_seconds(self, frames: range) -> float:
        return float(self._voice(self._hops(frames)).sum()) / 100

    def _hops(self, frames: range) -> slice:
        hops = round(self._pieces.frame_seconds * 100)
        return slice(frames.start * hops, frames.stop * hops)


def _spliced(path: TokenSequence, part: TokenSequence, gap: range, pieces: Pieces) -> TokenSequence:
    """Insert `part`, the decoding of the frames in `gap`, into `path`, which has no words there."""
    moved = [replace(t, frame=t.frame + gap.start, end=t.end + gap.start) for t in part.tokens]
    before = sum(token.frame <= moved[0].frame for token in path.tokens)
    # Marks that the first pass emitted among the new words belong to none of them.
    after = max(before, sum(token.frame < moved[-1].frame for token in path.tokens))
    # Do not double a final mark that the first pass emitted after them.
    if pieces.text(moved[-1:]) in _MARKS and pieces.text(path.tokens[after : after + 1]) in _MARKS:
        moved.pop()
    frames = path.frames.copy()
    frames[gap.start : gap.stop] = part.frames
    return TokenSequence(
        frames,
        [*path.tokens[:before], *moved, *path.tokens[after:]],
        [*path.states[:before], *part.states[: len(moved)], *path.states[after:]],
        [*path.capital[:before], *part.capital[: len(moved)], *path.capital[after:]],
    )
