import pytest

from earmark.audio import Recording
from earmark.lab.building.listening import LOUDNESS_STEPS, listen
from earmark.lab.building.timing import time_words
from tests.lab.dataset.tones import ToneModel, say, talk

WORDS = talk(400).split()


def hear(text, cache):
    samples, starts = say(text)
    return listen(ToneModel(), Recording(samples, 16_000), cache, lambda *_: None), starts


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    return hear(" ".join(WORDS), tmp_path_factory.mktemp("frames"))


def starts_of(words):
    return pytest.approx([word.start for word in words], abs=0.03)


def test_every_word_is_timed_across_the_windows(speech):
    hearing, starts = speech
    assert [word.text for word in hearing.words] == WORDS
    assert len(hearing.loudness) == pytest.approx(hearing.seconds * LOUDNESS_STEPS, abs=1)
    assert starts == starts_of(time_words(WORDS, hearing, ToneModel()))


@pytest.mark.parametrize(("first", "last"), [(0, 150), (120, 270), (250, 400)])
def test_a_paragraph_missing_from_the_transcript_moves_no_other_word(speech, first, last):
    hearing, starts = speech
    timed = time_words(WORDS[:first] + WORDS[last:], hearing, ToneModel())
    assert starts[:first] + starts[last:] == starts_of(timed)


@pytest.mark.parametrize("place", [0, 200, 400])
def test_a_paragraph_that_was_not_said_is_told_apart(speech, place):
    hearing, starts = speech
    timed = time_words([*WORDS[:place], *["lorem"] * 60, *WORDS[place:]], hearing, ToneModel())
    assert {word.evidence for word in timed[place : place + 60]} == {"unsaid"}
    assert starts == starts_of(timed[:place] + timed[place + 60 :])


def test_numerals_fillers_and_a_misheard_name(tmp_path):
    said = "so um sales rose four point six percent uh said win to us"
    hearing, starts = hear(said, tmp_path)
    timed = time_words("So sales rose 4.6%, said 阮 to us.".split(), hearing, ToneModel())
    assert [starts[index] for index in (0, 2, 3, 4, 9, 10, 11, 12)] == starts_of(timed)
    assert (timed[3].said, timed[5].evidence) == ("four point six percent", "misheard")
