"""One recording's way from samples to a transcript."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, Self, TypeVar

import numpy as np

from earmark.audio import Recording, Samples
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
    and the policy says which of those words are final.
    """

    def __init__(
        self,
        model: Model[EncodingT],
        method: Method[EncodingT],
        policy: Policy,
        progress: Progress | None = None,
    ) -> None:
        self._model, self._method, self._policy, self._progress = model, method, policy, progress
        self._pool = ThreadPoolExecutor(model.windows_at_once)
        self._running: deque[tuple[Window, Future[Passage]]] = deque()
        self._words: list[Word] = []
        self._corrections: list[Correction] = []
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
            self._commit(window, self._method.decode(encoding))

    def finish(self) -> Transcript:
        self._submit(self._policy.flush())
        self._collect(leave=0)
        return Transcript(
            " ".join(word.text for word in self._words),
            self._words,
            segment(self._words),
            self._corrections if self._method.reports_corrections else None,
            list(self._method.skipped),
        )

    def _submit(self, windows: Iterable[Window]) -> None:
        for window in windows:
            self._running.append((window, self._pool.submit(self._recognize, window)))
            self._collect(leave=self._policy.backlog)

    def _recognize(self, window: Window) -> Passage:
        return self._method.decode(self._model.encode(window.samples))

    def _collect(self, leave: int) -> None:
        while len(self._running) > leave:
            window, passage = self._running.popleft()
            self._commit(window, passage.result())

    def _commit(self, window: Window, passage: Passage) -> None:
        final = self._policy.commit(window, passage)
        self._words += final.words
        self._corrections += final.corrections
        if self._progress:
            self._progress(window.cut, window.cut if window.last else self._seconds_expected)
