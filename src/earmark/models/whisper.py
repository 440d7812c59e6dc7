"""Whisper through faster-whisper. A window's encoder output is cached for its later decodings."""

import copy
import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from earmark.audio import SAMPLE_RATE, Samples
from earmark.biasing.prompt.budget import WHISPER_PROMPT_TOKENS
from earmark.biasing.prompt.guards import VoiceActivity
from earmark.errors import needs_extra
from earmark.models.failures import check_finite, loading, running
from earmark.models.scheduling import Scheduler
from earmark.models.store import Checkpoint
from earmark.models.whisper_conversion import converted_whisper
from earmark.models.whisper_words import whole_words
from earmark.transcript import Word

with needs_extra("whisper"):
    import faster_whisper
    from ctranslate2 import StorageView
    from faster_whisper.audio import pad_or_trim
    from faster_whisper.vad import VadOptions, get_speech_timestamps

# Below the detector's usual 0.5, since missed speech costs more than noise let through.
_DETECTION = VadOptions(threshold=0.3, min_silence_duration_ms=200, speech_pad_ms=0)
# Peaks, as a share of full scale. The voice detector misses quiet speech, so its input is always
# scaled to the ordinary level. Whisper's is scaled only when it is 40 dB down and would lose words.
_ORDINARY_LEVEL = 0.5
_QUIET_LEVEL = 0.01
_DEFAULT_THREADS = 4  # The same as faster-whisper's, which takes no account of a CPU quota.


@dataclass
class Encoding:
    """One window's audio, and the cached results that do not depend on the term list."""

    samples: Samples
    speech: VoiceActivity
    states: dict[bytes, Samples] = field(default_factory=dict)
    """Encoder outputs by a hash of their input. Whisper may need several passes over a window."""
    unprompted: dict[str, list[Word]] = field(default_factory=dict)
    """The words decoded with no prompt, by language."""
    language: tuple[str, float] | None = None


class _NothingLeftError(Exception):
    """Ends faster-whisper's loop, which has no other way out between two passes."""


class Whisper:
    def __init__(
        self,
        checkpoint: Checkpoint,
        scheduler: Scheduler,
        published: bool = False,
        float32: bool = False,
    ) -> None:
        """With `published`, audio, prompt and words are treated as OpenBench treats them."""
        folder, self._published = converted_whisper(checkpoint, float32), published
        precision = "float32" if float32 else "int8"
        threads = scheduler.requested or min(scheduler.threads, _DEFAULT_THREADS)
        self._weights = folder / "model.bin"
        with loading(self._weights):
            self._whisper = faster_whisper.WhisperModel(
                str(folder), device="cpu", compute_type=precision, cpu_threads=threads
            )
        self.languages: list[str] = self._whisper.supported_languages

    def count_tokens(self, text: str) -> int:
        return len(self._whisper.hf_tokenizer.encode(text, add_special_tokens=False))

    def encode(self, samples: Samples) -> Encoding:
        level = max(float(np.quantile(np.abs(samples), 0.999)), 1e-4)
        ordinary = np.clip(samples * (_ORDINARY_LEVEL / level), -1, 1)
        amplify = level < _QUIET_LEVEL and not self._published
        encoding = Encoding(ordinary if amplify else samples, _detect_speech(ordinary))
        self._whole(encoding)
        return encoding

    def detect_language(self, encoding: Encoding) -> tuple[str, float]:
        """The likeliest language, and its probability."""
        if len(self.languages) == 1:
            return self.languages[0], 1.0
        if encoding.language is None:
            with running():
                token, chance = self._whisper.model.detect_language(self._whole(encoding))[0][0]
            encoding.language = str(token).strip("<|>"), chance
        return encoding.language

    def decode(
        self,
        encoding: Encoding,
        prompt: str,
        language: str,
        finished: Callable[[float], bool] = lambda seconds: False,
    ) -> list[Word]:
        """Decode as openai-whisper does by default: greedily, then by sampling if that fails.

        Whisper may stop before the end of the window, and start another pass from its last word.
        `finished` takes that word's end time, and returns true if no such pass is needed.
        A word's confidence is its probability without the prompt.
        """
        words: list[Word] = []
        whisper = self._adapted(encoding, prompt, lambda: bool(words) and finished(words[-1].end))
        segments, _ = whisper.transcribe(
            encoding.samples,
            language,
            beam_size=1,
            best_of=1,
            word_timestamps=True,
            # `initial_prompt` scrolls out of the history. `hotwords` are given to every pass.
            **{"initial_prompt" if self._published else "hotwords": prompt or None},
        )
        with running(), suppress(_NothingLeftError):
            for segment in segments:
                # OpenBench puts a space between all timed pieces.
                parts = ([each] for each in segment.words) if self._published else [segment.words]
                words += (word for part in parts for word in _words(part))
        return words

    def _adapted(self, encoding: Encoding, prompt: str, is_done: Callable[[], bool]) -> Any:
        """A shallow copy of the model that uses the window's cache, and stops once `is_done()`."""
        history_room = WHISPER_PROMPT_TOKENS - (self.count_tokens(f" {prompt}") if prompt else 0)

        def encode(features: Samples) -> Any:
            if is_done():
                raise _NothingLeftError
            return self._state(encoding, features)

        def get_prompt(tokenizer: Any, history: list[int], **options: Any) -> Any:
            # The library gives terms and history 223 tokens each, which leaves none to write in.
            recent = history[max(0, len(history) - history_room) :]
            return self._whisper.get_prompt(tokenizer, recent, **options)

        whisper = copy.copy(self._whisper)
        whisper.encode = encode
        if not self._published:
            whisper.get_prompt = get_prompt
        return whisper

    def _whole(self, encoding: Encoding) -> Any:
        features = self._whisper.feature_extractor(encoding.samples)[:, :-1]
        return self._state(encoding, pad_or_trim(features))

    def _state(self, encoding: Encoding, features: Samples) -> Any:
        digest = hashlib.sha256(features.tobytes()).digest()
        if digest not in encoding.states:
            with running():
                state = np.array(self._whisper.encode(features))
            check_finite(features, [state], self._weights)
            encoding.states[digest] = state
        return StorageView.from_array(encoding.states[digest])


def _detect_speech(samples: Samples) -> VoiceActivity:
    with running():
        spans = get_speech_timestamps(samples, _DETECTION)
    return VoiceActivity(
        tuple((span["start"] / SAMPLE_RATE, span["end"] / SAMPLE_RATE) for span in spans)
    )


def _words(pieces: Iterable[Any]) -> Iterator[Word]:
    return whole_words(
        Word(piece.word, float(piece.start), float(piece.end), piece.probability)
        for piece in pieces
    )
