import tracemalloc

import numpy as np
import pytest

from earmark.speakers.diarization import diarized
from earmark.speakers.voiceprints import Voiceprints
from earmark.transcript import Word
from tests.speakers.talks import SENTENCE, in_order_heard, talk, voice


def found(turns, count=None):
    words, prints, truth = talk(turns)
    return in_order_heard(diarized(words, prints, count)[0].tolist()), in_order_heard(truth)


@pytest.mark.parametrize("count", [1, 2, 5, 12])
def test_the_count_and_every_word_are_found(count):
    labels, truth = found([(speaker, SENTENCE) for speaker in range(count)] * 4)
    assert labels == truth


@pytest.mark.parametrize("count", [1, 2, 3, 32])
def test_a_given_count_is_kept_to(count):
    labels, _ = found([(0, SENTENCE), (1, SENTENCE)] * 10, count)
    assert len(set(labels)) == count


@pytest.mark.parametrize("count", [None, 1, 4])
def test_one_word_is_one_speaker(count):
    assert found([(0, "Yes.")], count)[0] == [0]


def test_a_lone_yes_goes_to_the_person_who_said_it():
    long = f"{SENTENCE} " * 3
    labels, truth = found([(0, long), (1, long), (0, "Is it?"), (1, "Yes."), (0, long)])
    assert labels == truth


def test_a_change_inside_a_sentence_is_placed_at_its_word():
    long = f"{SENTENCE} " * 3
    labels, truth = found([(0, long + "And then we"), (1, "sorry to cut in. " + long)])
    assert labels == truth


def test_a_word_that_is_said_again_and_again_is_no_speaker():
    words, prints, truth = talk([(0, SENTENCE), (1, SENTENCE), (0, "Okay.")] * 30)
    prints.means[[word.text == "Okay." for word in words]] += voice(60)
    assert in_order_heard(diarized(words, prints, None)[0].tolist()) == truth


def test_a_voice_that_drifts_over_an_hour_stays_one_speaker():
    words, prints, _ = talk([(0, SENTENCE)] * 900)
    prints.means[len(words) // 2 :] += voice(60) * 0.6
    assert not diarized(words, prints, None)[0].any()


def test_a_speaker_who_returns_after_an_hour_is_the_same():
    guest = [(2, SENTENCE)] * 3
    labels, truth = found([*guest, *[(0, SENTENCE), (1, SENTENCE)] * 450, *guest])
    assert labels == truth


def test_memory_is_in_proportion_at_ten_times_the_length():
    def peak(turns):
        words, prints, _ = talk([(0, SENTENCE), (1, SENTENCE)] * turns)
        tracemalloc.start()
        try:
            diarized(words, prints, None)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(400) < 11 * peak(40)


def test_a_word_outside_its_window_takes_the_nearest_frame():
    frames = np.arange(10, dtype=np.float32)[:, None]
    words = [Word("a", -0.5, -0.2), Word("b", 0.16, 0.4), Word("c", 0.5, 0.5), Word("d", 2, 3)]
    prints = Voiceprints.of_words(words, frames, 0.08)
    assert prints.means.ravel().tolist() == [0, 3, 6, 9]
    assert prints.frames.tolist() == [1, 3, 1, 1]
    assert not len(Voiceprints.of_words([], frames, 0.08))


def test_audio_that_is_played_many_times_keeps_its_speakers():
    words, prints, truth = talk([(n % 3, SENTENCE) for n in range(12)])
    labels, _ = diarized(words * 30, Voiceprints.joined([prints] * 30), None)
    assert in_order_heard(labels.tolist()) == truth * 30


def interview(question, answerer):
    """Sentences that all differ, so that none is taken for repeated audio."""
    pairs = [
        (f"And how was day {n} for you{question}", f"It was {n} times better.") for n in range(40)
    ]
    return [
        turn
        for asked, said in pairs
        for turn in ((0, f"{SENTENCE} {asked}"), (answerer, f"{said} {SENTENCE}"))
    ]


@pytest.mark.parametrize(("mark", "count"), [("?", 2), (".", 1)])
def test_like_voices_are_told_apart_only_if_one_answers_the_other(mark, count):
    words, prints, speakers = talk(interview(mark, answerer=1), distance=0.5)
    labels = in_order_heard(diarized(words, prints, None)[0].tolist())
    assert len(set(labels)) == count
    assert count == 1 or np.mean(np.equal(labels, speakers)) > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_one_who_answers_their_own_questions_is_one_speaker(seed):
    words, prints, _ = talk(interview("?", answerer=0), seed)
    assert set(diarized(words, prints, None)[0]) == {0}
