from dataclasses import replace

import numpy as np
import pytest

from earmark.decoding.hallucinations import without_bursts, without_guessed_ending, without_noise
from earmark.decoding.transducer import greedy
from tests.decoding.toys import ToyTransducer, spelled

MODEL = ToyTransducer()
PAUSE = [""] * 20


def doubtful(text):
    first, *rest = spelled(text)
    return [{first: 0.4, "": 0.3, "z": 0.3}, *rest]


def text_of(path):
    assert len(path.states) == len(path.capital) == len(path.tokens)
    return MODEL.pieces.text(path.tokens).strip()


def ending_with(crowded, silence=0):
    """`crowded` is emitted all in one frame."""
    path = greedy(MODEL, MODEL.frames(*spelled("We are"), *crowded))
    tokens = [replace(t, frame=min(t.frame, 5), end=min(t.end, 6)) for t in path.tokens]
    path = replace(path, tokens=tokens)
    return text_of(without_guessed_ending(path, MODEL.pieces, 7 + silence))


def test_a_sentence_that_was_cut_off_is_not_finished():
    assert ending_with([*spelled("not"), *doubtful("a good thing.")]) == "We are not"


def test_sure_words_one_doubtful_word_or_words_before_a_silence_may_end_the_audio():
    assert ending_with(spelled("at it")) == "We are at it"
    assert ending_with(doubtful("here")) == "We are here"
    assert ending_with(doubtful("at it"), silence=3) == "We are at it"


def test_doubtful_words_that_come_faster_than_speech_go_and_sure_ones_stay():
    def after(burst):
        path = greedy(MODEL, MODEL.frames("▁I", *[""] * 4, *burst, *[""] * 4, *spelled("do")))
        tokens = [replace(t, frame=5) if 5 < t.frame < 10 else t for t in path.tokens]
        return text_of(without_bursts(replace(path, tokens=tokens), MODEL.pieces))

    assert after(doubtful("a") * 5) == "I do"
    assert after(spelled("a b c d e")) == "I a b c d e do"


def test_an_interjection_that_is_a_mere_guess_goes_even_with_a_pitch():
    guess = {"▁a": 0.25, "": 0.2, "b": 0.2, "c": 0.2, "d": 0.15}
    assert denoised(guess, "h", voice=slice(16)) == ""


def denoised(*heard, voice=slice(0)):
    flags = np.zeros(8 * len(heard), bool)
    flags[voice] = True
    path = greedy(MODEL, MODEL.frames(*heard))
    return text_of(without_noise(path, MODEL.pieces, lambda hops: flags[hops]))


@pytest.mark.parametrize("word", ["Yeah.", "Uh", "Mm-hmm."])
def test_a_doubtful_interjection_needs_a_voice(word):
    assert denoised(*doubtful(word)) == ""
    assert denoised(*doubtful(word), voice=slice(10)) == word


def test_a_whisper_is_kept_if_it_is_clear_or_is_no_interjection():
    assert denoised(*spelled("Yeah.")) == "Yeah."
    assert denoised(*doubtful("No.")) == "No."
    assert denoised(*doubtful("Hamm")) == "Hamm"


def test_a_noise_in_a_pause_goes_and_a_word_in_a_sentence_stays():
    heard = [*spelled("So"), *doubtful("uh"), *PAUSE, *doubtful("Yeah."), *PAUSE, *spelled("on")]
    assert denoised(*heard, voice=slice(16)) == "So uh on"
