"""Each side effect of a prompt that the paper or Whisper's users report, on scripted decodes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.biasing.prompt.guards import VoiceActivity, guarded, is_clear_speech
from earmark.transcript import Word

TERMS = ["Sify", "Exane", "BRI Danareksa", "Ozempic", "Samarth Agarwal", "Citi"]
PLAIN = "our next question comes from the line of Samar Agawal with City please go ahead"
RIGHT = "our next question comes from the line of Samarth Agarwal with Citi please go ahead"


def said(text, start=0.0, pace=0.4, confidence=0.9):
    return [
        Word(word, start + index * pace, start + (index + 1) * pace, confidence)
        for index, word in enumerate(text.split())
    ]


def result(prompted, plain, voice_ends=None):
    speech = VoiceActivity(((0, voice_ends or plain[-1].end),))
    return " ".join(word.text for word in guarded(prompted, plain, speech, TERMS))


def test_respelled_terms_are_kept():
    assert result(said(RIGHT), said(PLAIN)) == RIGHT


@pytest.mark.parametrize("misheard", ["Oh, Zempik.", "as in pick", "you", ""])
def test_a_term_that_is_all_that_was_said_survives(misheard):
    assert result(said("Ozempic.", pace=0.8), said(misheard), voice_ends=0.8) == "Ozempic."


def test_a_term_that_stands_for_several_misheard_words_survives():
    plain = said("Nico from be are I done a wreck sir asks", pace=0.2)
    assert result(said("Nico from BRI Danareksa asks"), plain) == "Nico from BRI Danareksa asks"


@pytest.mark.parametrize("echo", ["Exane", "Exane, BRI Danareksa, Ozempic"])
def test_terms_echoed_in_the_silence_after_speech_are_removed(echo):
    assert result(said(RIGHT) + said(echo, start=7), said(PLAIN)) == RIGHT


def test_the_list_recited_over_other_speech_is_replaced():
    plain = said("thank you all for joining")
    assert result(said("Sify, Exane, BRI Danareksa, Ozempic"), plain) == "thank you all for joining"


def test_an_empty_decode_of_speech_is_replaced():
    assert result([], said(PLAIN)) == PLAIN


def test_output_that_stops_early_is_completed_and_keeps_its_terms():
    assert result(said(RIGHT)[:12], said(PLAIN)) == RIGHT


def test_a_dropped_opening_is_restored_and_a_looping_term_removed():
    prompted = said(RIGHT)[5:] + said("Sify " * 16, start=5.2, pace=0.05)
    assert result(prompted, said(PLAIN)) == RIGHT


def test_a_loop_in_place_of_speech_is_replaced():
    prompted = said(RIGHT)[:12] + said("Sify, " * 6, start=4.8, pace=0.2)
    assert result(prompted, said(PLAIN)) == RIGHT


def test_a_repetition_that_was_spoken_stays():
    assert (
        result(said("Sify Sify Sify Sify"), said("Siffy Siffy Siffy Siffy"))
        == "Sify Sify Sify Sify"
    )


def test_a_switch_of_language_is_undone():
    swedish = "vår nästa fråga kommer från Samarth Agarwal på Citi varsågod och börja"
    assert result(said(swedish, pace=0.5, confidence=0.2), said(PLAIN)) == PLAIN


def test_what_the_plain_decode_invents_is_not_brought_in():
    in_silence = said(PLAIN) + said("thanks for watching everyone", start=9)
    looping = said(f"{PLAIN} {'thank you ' * 5}")
    assert result(said(RIGHT), in_silence, voice_ends=6) == RIGHT
    assert result(said(RIGHT), looping) == RIGHT


def test_a_prompt_does_not_move_word_times():
    words = guarded(said(RIGHT, start=1, pace=0.3), said(PLAIN), VoiceActivity(((0, 6),)), TERMS)
    assert [(w.start, w.end) for w in words] == [(w.start, w.end) for w in said(PLAIN)]


@given(st.lists(st.sampled_from(["Sify", "the", "a", "no", "Citi,", "—"]), max_size=30))
def test_two_decodes_that_agree_are_left_alone(texts):
    words = said(" ".join(texts))
    assert guarded(words, words, VoiceActivity(((0, 12),)), TERMS) == words


def test_only_a_long_confident_decode_overrules_the_voice_detector():
    assert is_clear_speech(said(PLAIN))
    assert not is_clear_speech(said("Thanks for watching!"))
    assert not is_clear_speech(said("Thank you. " * 5))
    assert not is_clear_speech(said(PLAIN, confidence=0.4))
