import errno
import itertools
import threading
import tracemalloc
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from earmark.audio.samples import Chunk
from earmark.errors import InputError
from earmark.recognition.live import backlog
from earmark.recognition.live.backlog import MOST_SECONDS, Backlog


class Counter:
    """Each second of its audio holds that second's number."""

    name = "counter"

    def __init__(self, seconds, failure=None):
        self.seconds, self.failure, self.sent = seconds, failure, 0
        self.has_ended = threading.Event()

    def chunks(self):
        try:
            for self.sent in range(self.seconds):  # noqa: B020
                yield Chunk(16_000, np.full((16_000, 1), self.sent, np.float32))
            if self.failure:
                raise self.failure
        finally:
            self.has_ended.set()

    def stop(self):
        pass


@pytest.fixture
def in_real_time(monkeypatch):
    """A clock that advances by a second for each second of audio."""
    monkeypatch.setattr(backlog, "time", SimpleNamespace(monotonic=itertools.count().__next__))


def drained(waiting):
    numbers = []
    while (samples := waiting.take(1)) is not None:
        assert len(samples) <= MOST_SECONDS * 16_000
        numbers += samples[::16_000].tolist()
    return numbers


def test_live_audio_is_all_kept_in_little_memory_while_nobody_takes_it(in_real_time):
    source = Counter(600)
    tracemalloc.start()
    with closing(Backlog(source)) as waiting:
        source.has_ended.wait()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert waiting.seconds == 600
        assert drained(waiting) == list(range(600))
    assert peak < 6e6  # The audio is 38 MB.


def test_a_source_that_is_ahead_of_the_clock_is_held_back(monkeypatch):
    monkeypatch.setattr(backlog, "time", SimpleNamespace(monotonic=lambda: 0))
    source, taken = Counter(600), 0
    with closing(Backlog(source)) as waiting:
        while (samples := waiting.take(1)) is not None:
            taken += len(samples) // 16_000
            assert source.sent - taken <= MOST_SECONDS
    assert taken == 600


def test_the_audio_before_a_failure_is_kept():
    with closing(Backlog(Counter(3, failure := InputError("unplugged")))) as waiting:
        assert drained(waiting) == [0, 1, 2]
        assert waiting.failure is failure


def test_a_full_disk_is_reported_and_costs_none_of_the_audio_before(in_real_time, monkeypatch):
    def full(**options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(backlog.tempfile, "TemporaryFile", full)
    with closing(Backlog(source := Counter(60))) as waiting:
        source.has_ended.wait()
        assert drained(waiting) == list(range(MOST_SECONDS))
        assert "waits to be transcribed: No space left" in str(waiting.failure)
