import numpy as np
import pytest

from earmark.audio import SAMPLE_RATE
from earmark.decoding.retries import decode_with_retries
from tests.decoding.toys import FRAME_SECONDS, ToyTransducer, spelled

HOP = round(FRAME_SECONDS * SAMPLE_RATE)
GAP = [""] * 50


class Forgetful(ToyTransducer):
    """Each call of `encode` gives the next script, and blanks to the end of the audio."""

    def __init__(self, *scripts):
        super().__init__()
        self.scripts, self.lengths = list(scripts), []

    def encode(self, samples):
        self.lengths.append(len(samples) // HOP)
        script = self.scripts.pop(0)
        return self.frames(*script, *[""] * (self.lengths[-1] - len(script)))


def steady(frames, level=0.1):
    return np.random.default_rng(0).normal(0, level, frames * HOP).astype(np.float32)


def speech(frames, level=0.1):
    """Syllables of 0.2 s, 0.1 s apart."""
    return steady(frames, level) * np.where(np.arange(frames * HOP) % 4800 < 3200, 1, 0.01)


def text_of(model, samples):
    return model.pieces.text(decode_with_retries(model, samples).tokens).strip()


@pytest.mark.parametrize("level", [0.1, 0.002])
def test_speech_passed_over_is_heard_again_however_quiet(level):
    model = Forgetful([*spelled("One"), *GAP, *spelled("end")], ["", "", *spelled("more now")])
    path = decode_with_retries(model, np.concatenate([speech(3), speech(50, level), speech(3)]))
    assert model.pieces.text(path.tokens) == " One more now end"
    assert model.lengths == [56, 50]
    assert [token.frame for token in path.tokens] == [0, 1, 2, *range(5, 12), 53, 54, 55]
    assert all(path.frames[t.frame, : len(model.ids)].argmax() == t.id for t in path.tokens)
    assert len(path.states) == len(path.capital) == len(path.tokens)


def test_a_full_stop_that_came_after_the_gap_is_not_doubled():
    model = Forgetful([*spelled("One"), *GAP, "."], spelled("more now."))
    path = decode_with_retries(model, speech(54))
    assert model.pieces.text(path.tokens) == " One more now."
    assert len(path.states) == len(path.capital) == len(path.tokens)


def test_a_window_with_no_words_is_tried_in_two_parts():
    model = Forgetful([], spelled("first"), spelled("second."))
    assert text_of(model, speech(90)) == "first second."
    assert 30 <= model.lengths[1] <= 60
    assert sum(model.lengths[1:]) == 90


@pytest.mark.parametrize(
    "gap", [np.zeros(50 * HOP), steady(50), np.append(speech(10), steady(40, 0.001))]
)
def test_silence_noise_or_a_short_sound_costs_no_second_try(gap):
    model = Forgetful(spelled("One"))
    assert text_of(model, np.append(speech(3), gap)) == "One"
    assert len(model.lengths) == 1


@pytest.mark.parametrize("offer", [spelled("uh"), [{"▁a": 0.5, "b": 0.3, "": 0.2}] * 6])
def test_a_brief_or_doubtful_second_try_is_dropped(offer):
    model = Forgetful(spelled("One"), offer)
    assert text_of(model, speech(53)) == "One"
    assert len(model.lengths) == 2
