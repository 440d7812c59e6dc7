"""One recording's way from samples to a transcript."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import Generic, Self, TypeAlias, TypeVar

import numpy as np

from earmark.audio import SAMPLE_RATE, Recording, Samples
from earmark.recognition.diarizer import Diarizer
from earmark.recognition.methods import Method, Undecided
from earmark.recognition.models import Model, greedy_words
from earmark.recognition.options import Progress
from earmark.recognition.policy import Policy
from earmark.recognition.silences import restored
from earmark.recognition.windows import Window
from earmark.transcript import Passage, Transcript, Word, segment, timed_text

EncodingT = TypeVar("EncodingT")

EncodedWindows: TypeAlias = list[tuple[Window, EncodingT]]
_Recognized: TypeAlias = tuple[EncodingT, Passage | Undecided]

_BLOCKS_BETWEEN_REPORTS = 600


@dataclass(frozen=True)
class Encoded(Generic[EncodingT]):
    """A recording after the encoder. It can be pickled, and decoded with any list."""

    name: str
    seconds: float
    channels: str
    sides: list[EncodedWindows[EncodingT]]
    """Only one, unless the channels are transcribed apart."""
    powers: list[Samples]
    """If they are, the loudness of each side per frame, for removing crosstalk."""
    warnings: list[str]


class Session(Generic[EncodingT]):
    """Takes 16 kHz mono audio in pieces of any size. Use it in a `with` block, from one thread.

    The policy cuts windows, the model encodes each, the method decodes it with the call's terms,
    and the policy says which of those words are final. Speakers are labelled only in `finish`,
    when the whole recording has been heard. So are terms, unless someone waits for the words.
    """

    def __init__(
        self,
        model: Model[EncodingT],
        method: Method[EncodingT],
        policy: Policy,
        progress: Progress | None = None,
        diarizer: Diarizer | None = None,
        on_final: Callable[[Passage], None] | None = None,
    ) -> None:
        self.method = method
        """It may be replaced between calls."""
        self.final = Passage([])
        self._model, self._policy, self._progress = model, policy, progress
        self._diarizer, self._on_final = diarizer, on_final
        self._pool = ThreadPoolExecutor(model.windows_at_once)
        self._running: deque[tuple[Window, Future[_Recognized[EncodingT]]]] = deque()
        self._held: deque[tuple[Window, Passage | Undecided]] = deque()
        self._taken, self._seconds_done = (0, 0, 0), 0.0
        self._seconds_expected: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def feed(self, samples: Samples) -> None:
        # Copied, since a caller may fill the same buffer again.
        self._submit(self._policy.feed(np.array(samples, np.float32)))

    def flush(self) -> None:
        """Make final all that has been fed."""
        self._submit(self._policy.flush())
        self._collect(leave=0)
        self._commit()

    def take(self) -> Passage:
        """What has become final since the last call."""
        words, corrections, suggestions = self._taken
        final = self.final
        self._taken = len(final.words), len(final.corrections), len(final.suggestions)
        return Passage(
            final.words[words:], final.corrections[corrections:], final.suggestions[suggestions:]
        )

    def run(self, recording: Recording) -> Transcript:
        """Feed a whole recording, finish and close."""
        with self:
            for count, block in enumerate(recording.blocks(), 1):
                self._seconds_expected = recording.seconds_expected
                self.feed(block)
                # A caller gives up a job by raising from `progress`, and silence makes no windows.
                if self._progress and not count % _BLOCKS_BETWEEN_REPORTS:
                    self._progress(self._seconds_done, self._seconds_expected)
            return self.finish()

    def run_encoded(self, windows: EncodedWindows[EncodingT]) -> Transcript:
        """`run`, for windows that the model has already encoded."""
        with self:
            for window, encoding in windows:
                self._hold(window, encoding, self._decode(window, encoding))
            return self.finish()

    def finish(self) -> Transcript:
        self.flush()
        final, reports = self.final, self.method.reports_corrections
        words = self._diarizer.labelled(final.words) if self._diarizer else final.words
        return Transcript(
            final.text,
            words,
            segment(words),
            final.corrections if reports else None,
            list(self.method.skipped),
            suggestions=final.suggestions if reports else None,
        )

    def _submit(self, windows: Iterable[Window]) -> None:
        for window in windows:
            # The context says whether the call has been cancelled.
            recognized = self._pool.submit(copy_context().run, self._recognize, window)
            self._running.append((window, recognized))
            # Compiles the list while the first window is encoded, in the thread that hears Ctrl+C.
            _ = self.method.skipped
            self._collect(leave=self._policy.backlog)

    def _recognize(self, window: Window) -> _Recognized[EncodingT]:
        encoding = self._model.encode(window.samples, window.known, self._policy.is_live)
        return encoding, self._decode(window, encoding)

    def _decode(self, window: Window, encoding: EncodingT) -> Passage | Undecided:
        if not isinstance(decoded := self.method.decode(encoding), str):
            return decoded
        # Seams, speakers and subtitles need times, which the text takes from the model's own words.
        seconds = len(window.samples) / SAMPLE_RATE
        words = greedy_words(self._model, encoding) or [Word("…", 0, seconds)]
        heard = Transcript(Passage(words).text, words, duration=seconds)
        return Passage(timed_text.edited(heard, decoded).words or [])

    def _collect(self, leave: int) -> None:
        while len(self._running) > leave:
            window, recognized = self._running.popleft()
            self._hold(window, *recognized.result())

    def _hold(self, window: Window, encoding: EncodingT, decoded: Passage | Undecided) -> None:
        if isinstance(decoded, Undecided):
            decoded.note(window)
        if self._diarizer:
            self._diarizer.hear(encoding)
        self._held.append((replace(window, samples=window.samples[:0].copy()), decoded))
        if self._policy.is_live or self._on_final or isinstance(self._held[0][1], Passage):
            self._commit()
        self._seconds_done = done = window.seconds_done
        if self._progress:
            self._progress(done, done if window.last else self._seconds_expected)

    def _commit(self) -> None:
        while self._held:
            window, decoded = self._held.popleft()
            passage = decoded.decided(window) if isinstance(decoded, Undecided) else decoded
            shortened = self._policy.commit(window, passage)
            final = restored(shortened, window.skips)
            self.final.extend(final)
            if self._on_final and final.words:
                self._on_final(final)
            if self._diarizer:
                self._diarizer.add(window, shortened.words)
