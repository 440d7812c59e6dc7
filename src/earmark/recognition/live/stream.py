"""Live audio in, final and pending text out."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from earmark.audio.samples import Mixer, Resampler, Samples, check_array, checked_rate, scale_of
from earmark.errors import UsageError
from earmark.recognition.live.phrases import Phrases
from earmark.recognition.live.policy import LivePolicy
from earmark.recognition.methods import Method
from earmark.recognition.models import Model
from earmark.recognition.options import Options, Terms
from earmark.recognition.session import EncodingT, Session
from earmark.transcript import Correction, Mention, Passage, SkippedTerm, Transcript, Word
from earmark.transcript.mentions import NEIGHBOURS, attributed
from earmark.transcript.style.dictation import language_warnings
from earmark.transcript.style.incremental import Restyler, assembled
from earmark.transcript.timed_text import TextWord, text_of

Label = Callable[[Transcript, Options, float], Transcript]
"""Adds what the system says of itself to a transcript of so many seconds."""

_SHORTEST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 10.0


@dataclass(frozen=True)
class Update:
    """What a stream has to show after some more audio."""

    words: list[Word]
    """The words that have just become final. They will not change."""
    pending: str
    """The text after the final words, which may still change."""
    speaking: bool = False
    """Speech has been heard, and no pause has ended it yet."""
    corrections: list[Correction] = field(default_factory=list)
    suggestions: list[Correction] = field(default_factory=list)
    pending_start: float | None = None
    """When the first word that is not yet decided starts."""
    spaces: list[str] = field(default_factory=list)
    """What goes before each of `words`: a space, dictated line breaks, or nothing before a mark."""

    @property
    def text(self) -> str:
        """The words with their spaces, to append to the text so far."""
        return text_of(row_of(self))


def row_of(update: Update) -> list[TextWord]:
    spaces = chain(update.spaces, repeat(" "))
    return [TextWord(word, space, None) for word, space in zip(update.words, spaces, strict=False)]


class Stream:
    """What `recognizer.stream()` returns. Call it from one thread at a time."""

    def __init__(
        self,
        model: Model[EncodingT],
        method_for: Callable[[Options], Method[EncodingT]],
        options: Options,
        label: Label,
        sample_rate: object,
        pause_seconds: float,
    ) -> None:
        shortest, longest = _SHORTEST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS
        if not (isinstance(pause_seconds, int | float) and shortest <= pause_seconds <= longest):
            raise UsageError(f"pause_seconds is {shortest} to {longest}, not {pause_seconds!r}")
        self._method_for, self._options, self._label = method_for, options, label
        self._converter = PieceConverter(sample_rate)
        self._policy = LivePolicy(model, Phrases(options), pause_seconds)
        self._session = Session(model, method_for(options), self._policy)
        self._restyler = Restyler(options.style, options.language)
        self._given: list[TextWord] = []
        self._changes = Passage([])
        # The mentions of earlier lists, and when the last word that they applied to ends.
        self._earlier: list[Mention] = []
        self._since = -math.inf
        self._skipped = dict.fromkeys([*options.vocabulary.skipped, *self._session.method.skipped])
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def seconds(self) -> float:
        """The length of the audio that has been fed."""
        return self._policy.seconds

    @property
    def skipped_terms(self) -> list[SkippedTerm]:
        """The unusable terms of every list that the stream has had."""
        return list(self._skipped)

    def feed(self, samples: NDArray[Any]) -> Update:
        """Add audio of any length. A caller that has fallen behind should pass all that it has."""
        self._check_open()
        self._session.feed(self._converter.convert(samples))
        return self._update()

    def flush(self) -> Update:
        """Make every word final now. More audio may follow."""
        self._check_open()
        self._session.flush()
        return self._update(is_flushed=True)

    def set_vocabulary(self, vocabulary: Terms | None) -> None:
        """Use another list for all words that are not yet final."""
        self._check_open()
        options = replace(self._options, vocabulary=Options.of(vocabulary).vocabulary)
        method, phrases = self._method_for(options), Phrases(options)
        if self._given:
            self._earlier, self._since = self.transcript().mentions or [], self._given[-1].word.end
        self._options, self._session.method, self._policy.phrases = options, method, phrases
        self._skipped |= dict.fromkeys([*options.vocabulary.skipped, *method.skipped])

    def transcript(self) -> Transcript:
        """The words that are final so far."""
        final, options = self._changes, self._options
        changes = Transcript(
            "",
            corrections=list(final.corrections),
            suggestions=list(final.suggestions),
            style=options.style,
        )
        labelled = self._label(assembled(changes, self._given), options, self.seconds)
        if options.style == "dictation":
            labelled.warnings.extend(language_warnings(labelled))
        mentions = [each for each in labelled.mentions or () if each.middle > self._since]
        return replace(
            labelled, skipped_terms=self.skipped_terms, mentions=self._earlier + mentions
        )

    def finish(self) -> Transcript:
        """End the stream, and return the whole transcript."""
        if not self._is_closed:
            self._session.feed(self._converter.drain())
            self.flush()
            self.close()
        return self.transcript()

    def close(self) -> None:
        """End the stream without decoding what is pending."""
        self._is_closed = True
        self._session.close()

    def _check_open(self) -> None:
        if self._is_closed:
            raise UsageError("the stream has ended; call stream() for another")

    def _update(self, is_flushed: bool = False) -> Update:
        final: Passage = self._session.take()
        pending, speaking = self._policy.pending.words, self._policy.speaking
        row = self._restyler.add(final, pending)
        if not speaking:
            row += self._restyler.flush() if is_flushed else self._restyler.pause()
        self._given += row
        words, spaces = [each.word for each in row], [each.space for each in row]
        text = self._restyler.preview(pending)
        waiting = pending if speaking else self._restyler.held
        start = waiting[0].start if waiting else None
        near = self._session.final.words[-len(final.words) - NEIGHBOURS :] + pending
        index, code = self._options.vocabulary.index, self._options.language
        corrections = attributed(final.corrections, near, index, code)
        suggestions = attributed(final.suggestions, near, index, code)
        self._changes.extend(Passage([], corrections, suggestions))
        return Update(words, text, speaking, corrections, suggestions, start, spaces)


class PieceConverter:
    """Converts successive arrays to 16 kHz mono, keeping state so that joins make no clicks."""

    def __init__(self, sample_rate: object) -> None:
        self._rate = checked_rate(sample_rate)
        self._mixer, self._resampler = Mixer(self._rate), Resampler(self._rate)
        self._channels = 0
        self._full_scales: dict[np.dtype[Any], float] = {}

    def convert(self, array: NDArray[Any]) -> Samples:
        if not isinstance(array, np.ndarray):
            raise UsageError(
                "live audio is a numpy array, such as np.frombuffer(data, np.int16), "
                f"not {type(array).__name__}"
            )
        check_array(array)
        if not array.size:
            return np.zeros(0, np.float32)
        zero, full_scale = scale_of(array)
        # A quiet piece of 32-bit audio would pass for 16-bit.
        full_scale = max(full_scale, self._full_scales.get(array.dtype, 0))
        self._full_scales[array.dtype] = full_scale
        columns = self._columns(array)
        seconds = (columns[at : at + self._rate] for at in range(0, len(columns), self._rate))
        scaled = ((second.astype(np.float32) - zero) / full_scale for second in seconds)
        return np.concatenate([self._resampler(self._mixer(second)) for second in scaled])

    def drain(self) -> Samples:
        """The last samples, which the resampler holds back until the audio ends."""
        return self._resampler(None)

    def _columns(self, array: NDArray[Any]) -> NDArray[Any]:
        """Time by channel. A piece may be shorter than it is wide, so the last one decides."""
        if array.ndim == 1:
            return array[:, None]
        if self._channels not in array.shape:
            self._channels = min(array.shape)
        return array if array.shape[1] == self._channels else array.T
