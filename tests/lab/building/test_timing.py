import pytest

from earmark.audio import Recording
from earmark.lab.building.emissions import STEPS_PER_SECOND, compute_emissions
from earmark.lab.building.timing import time_words
from tests.lab.dataset.tones import ToneModel, say, talk

WORDS = talk(400).split()


def emissions_of(text, cache):
    samples, starts = say(text)
    return compute_emissions(
        ToneModel(), Recording(samples, 16_000), cache, lambda *_: None
    ), starts


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    return emissions_of(" ".join(WORDS), tmp_path_factory.mktemp("frames"))


def starts_of(words):
    return pytest.approx([word.start for word in words], abs=0.03)


def test_every_word_is_timed_across_the_windows(speech):
    emissions, starts = speech
    assert [word.text for word in emissions.hypothesis] == WORDS
    assert len(emissions.loudness) == pytest.approx(emissions.seconds * STEPS_PER_SECOND, abs=1)
    assert starts == starts_of(time_words(WORDS, emissions, ToneModel()))


@pytest.mark.parametrize(("first", "last"), [(0, 150), (120, 270), (250, 400)])
def test_a_paragraph_missing_from_the_transcript_moves_no_other_word(speech, first, last):
    emissions, starts = speech
    timed = time_words(WORDS[:first] + WORDS[last:], emissions, ToneModel())
    assert starts[:first] + starts[last:] == starts_of(timed)


@pytest.mark.parametrize("place", [0, 200, 400])
def test_a_paragraph_that_was_not_said_is_told_apart(speech, place):
    emissions, starts = speech
    timed = time_words([*WORDS[:place], *["lorem"] * 60, *WORDS[place:]], emissions, ToneModel())
    assert {word.status for word in timed[place : place + 60]} == {"unspoken"}
    assert starts == starts_of(timed[:place] + timed[place + 60 :])


def test_numerals_fillers_and_a_misheard_name(tmp_path):
    said = "so um sales rose four point six percent uh said win to us"
    emissions, starts = emissions_of(said, tmp_path)
    timed = time_words("So sales rose 4.6%, said 阮 to us.".split(), emissions, ToneModel())
    assert [starts[index] for index in (0, 2, 3, 4, 9, 10, 11, 12)] == starts_of(timed)
    assert (timed[3].said, timed[5].status) == ("four point six percent", "substituted")
