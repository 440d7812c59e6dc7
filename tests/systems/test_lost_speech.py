"""With no list, the default system loses no speech and makes none up."""

from pathlib import Path

import pytest

from earmark.audio import SAMPLE_RATE, Recording
from tests.audio.sounds import NOISES

pytestmark = pytest.mark.model

SAMPLE = Path(__file__).parents[2] / "examples" / "sample.opus"


@pytest.fixture(scope="module")
def heard(parakeet):
    """The text for the part of the sample between two times."""
    samples = Recording(SAMPLE).read()

    def between(start, stop):
        part = samples[round(start * SAMPLE_RATE) : round(stop * SAMPLE_RATE)]
        return parakeet.transcribe(part, sample_rate=SAMPLE_RATE).text.lower()

    return between


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("seconds", [0.4, 0.6, 1.2])
def test_noise_gives_nothing(parakeet, noise, seconds):
    assert parakeet.transcribe(noise(seconds), sample_rate=SAMPLE_RATE).text == ""


def test_a_word_with_no_silence_round_it_is_written(heard):
    # An earlier cut clips the last sound, and 20 ms then decide between this and "completely".
    assert heard(7.36, 7.84).strip(".") == "completed"


@pytest.mark.parametrize(
    ("start", "stop", "said"),
    [
        (3.5, 6.5, "we launched"),
        (5.6, 8.6, "platform"),
        (6.2, 9.2, "and completed the purchase of"),
    ],
)
def test_speech_that_is_cut_off_at_both_ends_is_written(heard, start, stop, said):
    assert said in heard(start, stop)


def test_no_sentence_is_made_up_for_part_of_a_word(heard):
    text = heard(2.6, 5.6)
    assert "this quarter we launched" in text
    assert len(text.partition("this quarter")[0].split()) <= 2


@pytest.mark.realdata
def test_the_opening_of_a_call_keeps_its_words_at_the_seam_and_gains_no_ending(parakeet, data):
    opening = Recording(data / "calls/amazon.opus").read()[: 25 * SAMPLE_RATE]
    text = parakeet.transcribe(opening, sample_rate=SAMPLE_RATE).text
    assert "of you, which includes our financial results as well as metrics" in text
    assert text.rstrip(".").endswith("all comparisons")
