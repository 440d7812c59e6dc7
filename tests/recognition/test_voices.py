from pathlib import Path

import numpy as np
import pytest

from earmark.audio import SAMPLE_RATE, Recording
from earmark.errors import InputError, UsageError
from earmark.recognition.voices import read_voices

SAMPLE = Path(__file__).parents[2] / "examples" / "sample.opus"
SPEECH = Recording(SAMPLE).read()


def test_files_and_arrays_may_be_given_together():
    ana, ben = read_voices({" Ana ": SAMPLE, "Ben": np.repeat(SPEECH, 3)}, 3 * SAMPLE_RATE)
    assert (ana.name, ben.name) == ("Ana", "Ben")
    assert len(ana.samples) == pytest.approx(len(ben.samples), abs=100)


@pytest.mark.parametrize(
    ("audio", "cause"),
    [
        (SPEECH[:SAMPLE_RATE], "too short"),
        (np.zeros(5 * SAMPLE_RATE, np.float32), "silent"),
        (np.random.default_rng(0).normal(0, 0.1, 5 * SAMPLE_RATE), "silent"),
        ("missing.wav", "missing.wav"),
        (__file__, "test_voices.py"),
    ],
    ids=["short", "silence", "noise", "missing", "not audio"],
)
def test_a_sample_that_cannot_be_used_is_refused_by_name(audio, cause):
    with pytest.raises(InputError, match=f"^voice 'Ben': .*{cause}"):
        read_voices({"Ana": SAMPLE, "Ben": audio}, SAMPLE_RATE)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (["ana.wav"], "maps names to samples"),
        ("", "maps names to samples"),
        ({" ": SAMPLE}, "one line of text"),
        ({"Ana\nBen": SAMPLE}, "one line of text"),
        ({1: SAMPLE}, "one line of text"),
        ({"Ana": SAMPLE, "Ana ": SAMPLE}, "'Ana' is given twice"),
        ({"Ana": None}, "voice 'Ana': audio is a path"),
        ({"Ana": SPEECH}, "voice 'Ana': .*sample_rate"),
    ],
)
def test_a_bad_name_or_type_is_a_usage_error(given, cause):
    with pytest.raises(UsageError, match=cause):
        read_voices(given, None)
