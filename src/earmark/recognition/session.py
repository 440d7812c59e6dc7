"""One recording's way from samples to a transcript."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, Self, TypeVar

import numpy as np

from earmark.audio import Recording, Samples
from earmark.recognition.diarizer import Diarizer
from earmark.recognition.methods import Method
from earmark.recognition.models import Model
from earmark.recognition.options import Progress
from earmark.recognition.policy import Policy
from earmark.recognition.windows import Window
from earmark.transcript import Correction, Passage, Transcript, Word, segment

EncodingT = TypeVar("EncodingT")


class Session(Generic[EncodingT]):
    """Takes 16 kHz mono audio in pieces of any size. Use it in a `with` block, from one thread.

    The policy cuts windows, the model encodes each, the method decodes it with the call's terms,
    and the policy says which of those words are final. Speakers are labelled only in `finish`,
    when every voice has been heard.
    """

    def __init__(
        self,
        model: Model[EncodingT],
        method: Method[EncodingT],
        policy: Policy,
        progress: Progress | None = None,
        diarizer: Diarizer | None = None,
    ) -> None:
        self._model, self._method, self._policy, self._progress = model, method, policy, progress
        self._diarizer = diarizer
        self._pool = ThreadPoolExecutor(model.windows_at_once)
        self._running: deque[tuple[Window, Future[tuple[EncodingT, Passage]]]] = deque()
        self._words: list[Word] = []
        self._corrections: list[Correction] = []
        self._suggestions: list[Correction] = []
        self._seconds_expected: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def feed(self, samples: Samples) -> list[Word]:
        """Add audio, and return the words that became final."""
        known = len(self._words)
        # Copied, since a caller may fill the same buffer again.
        self._submit(self._policy.feed(np.array(samples, np.float32)))
        return self._words[known:]

    def feed_recording(self, recording: Recording) -> None:
        for block in recording.blocks():
            self._seconds_expected = recording.seconds_expected
            self.feed(block)

    def feed_encoded(self, windows: Iterable[tuple[Window, EncodingT]]) -> None:
        """Add windows that the model has already encoded."""
        for window, encoding in windows:
            self._commit(window, encoding, self._method.decode(encoding))

    def finish(self) -> Transcript:
        self._submit(self._policy.flush())
        self._collect(leave=0)
        words = self._diarizer.labelled(self._words) if self._diarizer else self._words
        return Transcript(
            " ".join(word.text for word in words),
            words,
            segment(words),
            self._corrections if self._method.reports_corrections else None,
            list(self._method.skipped),
            suggestions=self._suggestions if self._method.reports_corrections else None,
        )

    def _submit(self, windows: Iterable[Window]) -> None:
        for window in windows:
            self._running.append((window, self._pool.submit(self._recognize, window)))
            self._collect(leave=self._policy.backlog)

    def _recognize(self, window: Window) -> tuple[EncodingT, Passage]:
        encoding = self._model.encode(window.samples)
        return encoding, self._method.decode(encoding)

    def _collect(self, leave: int) -> None:
        while len(self._running) > leave:
            window, recognized = self._running.popleft()
            self._commit(window, *recognized.result())

    def _commit(self, window: Window, encoding: EncodingT, passage: Passage) -> None:
        final = self._policy.commit(window, passage)
        self._words += final.words
        self._corrections += final.corrections
        self._suggestions += final.suggestions
        if self._diarizer:
            self._diarizer.add(window, encoding, final.words)
        if self._progress:
            self._progress(window.cut, window.cut if window.last else self._seconds_expected)
