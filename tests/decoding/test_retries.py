import numpy as np
import pytest

from earmark.audio import SAMPLE_RATE
from earmark.decoding.retries import PADDING_FRAMES, decode_with_retries
from tests.audio.sounds import vowel
from tests.decoding.toys import FRAME_SECONDS, ToyTransducer, spelled

HOP = round(FRAME_SECONDS * SAMPLE_RATE)
GAP = [""] * 50


class Forgetful(ToyTransducer):
    """Each call of `encode` gives the next script, and blanks to the end of the audio.

    A retry's script starts after its padding, which `lengths` leaves out.
    """

    def __init__(self, *scripts):
        super().__init__()
        self.scripts, self.lengths = list(scripts), []

    def encode(self, samples):
        padding = PADDING_FRAMES if self.lengths else 0
        assert not samples[: padding * HOP].any()
        self.lengths.append(len(samples) // HOP - 2 * padding)
        script = [""] * padding + (self.scripts.pop(0) if self.scripts else [])
        return self.frames(*script, *[""] * (len(samples) // HOP - len(script)))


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


def voice(frames):
    return vowel(frames * FRAME_SECONDS)


def test_what_a_second_try_passes_over_gets_a_third():
    model = Forgetful([], [*[""] * 40, *spelled("second.")], spelled("first"))
    assert text_of(model, voice(50)) == "first second."
    assert model.lengths[:3] == [50, 50, 40]


def test_a_voice_that_a_second_try_misses_is_tried_in_two_parts():
    model = Forgetful(spelled("One"), [], spelled("more"), [], spelled("now."))
    assert text_of(model, voice(53)) == "One more now."


def test_a_quick_phrase_is_heard_again_by_its_voice():
    model = Forgetful([*spelled("One"), *[""] * 12, *spelled("end")], spelled("I do too"))
    assert text_of(model, voice(18)) == "One I do too end"


def test_a_mark_in_the_middle_of_skipped_speech_neither_hides_it_nor_stays_in_it():
    model = Forgetful([*spelled("One"), *[""] * 6, ".", *[""] * 6], spelled("more of it now"))
    assert text_of(model, voice(16)) == "One more of it now"


def test_the_end_of_a_drawn_out_word_is_not_written_again():
    model = Forgetful(spelled("Well"), spelled("Well maybe"))
    assert text_of(model, voice(20)) == "Well maybe"


def test_a_short_clip_of_one_word_is_tried_between_silences():
    assert text_of(Forgetful([], spelled("No")), voice(6)) == "No"
    assert text_of(Forgetful([], spelled("No")), steady(6)) == ""


def test_sound_that_is_never_speech_costs_a_bounded_number_of_tries():
    model = Forgetful()
    assert text_of(model, voice(300)) == ""
    assert sum(model.lengths) <= 3 * 300
