import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.audio import SAMPLE_RATE, Recording
from earmark.recognition.options import Options
from earmark.recognition.policy import FilePolicy
from earmark.recognition.session import Session
from earmark.transcript import Passage, Word

EXAMPLES = Path(__file__).parents[2] / "examples"
HALF = SAMPLE_RATE // 2


class Checksums:
    """A model and a method. Each half second is a word that any change to its window alters."""

    window_seconds, margin_seconds, windows_at_once = 6, 1, 2
    reports_corrections, skipped, skips_silence = True, (), False

    def encode(self, samples, known, live):
        return zlib.crc32(samples), len(samples) // HALF

    def decode(self, encoding):
        checksum, count = encoding
        return Passage([Word(f"{checksum}n{n}", n / 2, n / 2 + 0.4) for n in range(count)])


def session(progress=None):
    return Session(Checksums(), Checksums(), FilePolicy(Checksums()), progress)


def noise(seconds, seed=0):
    return np.random.default_rng(seed).random(round(seconds * SAMPLE_RATE), np.float32) - 0.5


def fed(opened, pieces):
    with opened:
        early = []
        for piece in pieces:
            opened.feed(piece)
            early += opened.take().words
        return early, opened.finish()


@settings(max_examples=60)
@given(st.floats(0.5, 50), st.lists(st.floats(0, 1), max_size=40))
def test_the_words_are_the_same_however_the_audio_is_divided(seconds, places):
    samples = noise(seconds)
    pieces = np.split(samples, sorted(int(place * len(samples)) for place in places))
    early, transcript = fed(session(), pieces)
    assert transcript.words
    assert (early, transcript) == fed(session(), [samples])
    assert early == transcript.words[: len(early)]


def test_a_caller_may_fill_one_buffer_again_and_again():
    samples, buffer = noise(40), np.empty(HALF, np.float32)

    def pieces():
        for piece in samples.reshape(-1, HALF):
            buffer[:] = piece
            yield buffer

    early, transcript = fed(session(), pieces())
    assert early
    assert transcript == fed(session(), [samples])[1]


def test_no_audio_gives_an_empty_transcript():
    assert fed(session(), [noise(0)])[1].text == ""


def test_progress_rises_to_the_recordings_length():
    reports = []
    session(lambda *report: reports.append(report)).run(Recording(noise(30), SAMPLE_RATE))
    assert len(reports) > 5
    assert reports == sorted(reports)
    assert {total for _, total in reports} == {reports[-1][0]} == {30}


def test_memory_does_not_grow_with_length():
    block = noise(5)

    def peak(seconds):
        tracemalloc.start()
        try:
            fed(session(), [block] * (seconds // 5))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(600) < 1.25 * peak(60)


@pytest.mark.model
def test_the_real_model_writes_the_same_from_pieces_as_from_a_whole(parakeet):
    samples = np.tile(Recording(EXAMPLES / "sample.opus").read(), 2)
    cuts = np.sort(np.random.default_rng(0).integers(0, len(samples), 300))
    opened = parakeet.session(Options.of(["Zyntara"]))
    _, pieced = fed(opened, np.split(samples, cuts))
    assert [fix.term for fix in pieced.corrections] == ["Zyntara"] * 2
    assert pieced.words == parakeet.transcribe(samples, ["Zyntara"], sample_rate=SAMPLE_RATE).words


@pytest.mark.parametrize("is_live", [False, True])
def test_the_model_is_told_whether_the_windows_are_live(is_live, monkeypatch):
    told, encode = set(), Checksums().encode

    def spy(self, samples, known, live):
        told.add(live)
        return encode(samples, known, live)

    monkeypatch.setattr(Checksums, "encode", spy)
    monkeypatch.setattr(FilePolicy, "is_live", is_live)
    fed(session(), [noise(10)])
    assert told == {is_live}
