"""Live audio that has arrived and is not yet transcribed."""

import io
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import groupby
from typing import IO, Protocol

import numpy as np

from earmark.audio.samples import SAMPLE_RATE, Chunk, Mixer, Resampler, Samples
from earmark.errors import EarmarkError

MOST_SECONDS = 30
"""Of audio in memory, and in one `take`."""
_CLOSING_SECONDS = 2.0
_BYTES_A_SECOND = SAMPLE_RATE * np.float32().itemsize


class LiveSource(Protocol):
    name: str

    def chunks(self) -> Iterator[Chunk]: ...

    def stop(self) -> None:
        """End `chunks` after the audio that has arrived. Safe in a signal handler."""


class Backlog:
    """A thread reads the source, so that a slow recognizer never makes live audio wait.

    What does not fit in memory goes to a temporary file. Only a source that runs ahead of the
    clock, such as a file through a pipe, is held back instead.
    """

    def __init__(self, source: LiveSource) -> None:
        self.source = source
        self.failure: Exception | None = None
        """What ended the source, if it did not end well. The audio before that is kept."""
        self._changed = threading.Condition()
        self._store: IO[bytes] = io.BytesIO()
        self._taken = self._stored = 0  # Bytes, from the store's start.
        self._has_ended = self._is_closed = False
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def seconds(self) -> float:
        with self._changed:
            return (self._stored - self._taken) / _BYTES_A_SECOND

    def take(self, timeout: float) -> Samples | None:
        """The oldest audio, which is empty if none came in time. `None` after the last."""
        with self._changed:
            self._changed.wait_for(lambda: self.seconds or self._has_ended, timeout)
            if self._has_ended and not self.seconds:
                return None
            self._store.seek(self._taken)
            data = self._store.read(min(self._stored - self._taken, MOST_SECONDS * _BYTES_A_SECOND))
            self._taken += len(data)
            if not self.seconds:
                self._store.close()
                self._store, self._taken, self._stored = io.BytesIO(), 0, 0
            self._changed.notify_all()
        return np.frombuffer(data, np.float32).copy()

    def close(self) -> None:
        self.source.stop()
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
            self._store.close()
        # PortAudio shuts down at exit, and must not find the thread still closing its device.
        self._reader.join(_CLOSING_SECONDS)

    def _read(self) -> None:
        began, heard = time.monotonic(), 0.0
        try:
            for samples in _mono(self.source.chunks()):
                heard += len(samples) / SAMPLE_RATE
                with self._changed:
                    lead = heard - (time.monotonic() - began) - MOST_SECONDS / 2
                    self._changed.wait_for(self._has_room, max(lead, 0))
                    if self._is_closed:
                        return
                    self._put(samples)
        except Exception as error:  # noqa: BLE001 - Raised again by whoever takes the audio.
            self.failure = error
        finally:
            with self._changed:
                self._has_ended = True
                self._changed.notify_all()

    def _has_room(self) -> bool:
        return self._is_closed or self.seconds < MOST_SECONDS / 2

    def _put(self, samples: Samples) -> None:
        data = samples.astype(np.float32, copy=False).tobytes()
        try:
            if self._stored + len(data) > MOST_SECONDS * _BYTES_A_SECOND:
                self._move_to_disk()
            self._store.seek(self._stored)
            _write_all(self._store, data)
        except OSError as error:
            problem = "cannot keep the audio that waits to be transcribed"
            raise EarmarkError(f"{tempfile.gettempdir()}: {problem}: {error.strerror}") from error
        self._stored += len(data)
        self._changed.notify_all()

    def _move_to_disk(self) -> None:
        """Unlike a `SpooledTemporaryFile`, this keeps the audio if the disk is full."""
        if isinstance(self._store, io.BytesIO):
            with ExitStack() as on_failure:
                file = on_failure.enter_context(tempfile.TemporaryFile(buffering=0))
                _write_all(file, self._store.getvalue())
                on_failure.pop_all()
            self._store = file


def _mono(chunks: Iterable[Chunk]) -> Iterator[Samples]:
    """`samples.to_mono`, without waiting for whole seconds."""
    for rate, alike in groupby(chunks, lambda chunk: chunk.rate):
        mix, resample = Mixer(rate), Resampler(rate)
        yield from (resample(mix(chunk.samples)) for chunk in alike)
        yield resample(None)


def _write_all(file: IO[bytes], data: bytes) -> None:
    while data:
        data = data[file.write(data) :]
