from earmark.speakers.diarization import diarized
from earmark.speakers.naming import named
from earmark.speakers.voiceprints import Voiceprints
from tests.speakers.talks import SENTENCE, talk


def sample(*speakers):
    heard = (talk([(speaker, SENTENCE)], seed=1) for speaker in speakers)
    return Voiceprints.joined([diarized(words, prints, 1)[1] for words, prints, _ in heard])


def names(known):
    words, prints, _ = talk([(2, SENTENCE), (0, SENTENCE), (1, SENTENCE)] * 3)
    return list(dict.fromkeys(named(*diarized(words, prints, None), known)))


def test_speakers_are_numbered_by_first_appearance():
    assert names({}) == ["Speaker 1", "Speaker 2", "Speaker 3"]


def test_a_known_voice_is_named_and_strangers_are_not():
    assert names({"Ben": sample(7), "Ana": sample(0)}) == ["Speaker 1", "Ana", "Speaker 2"]


def test_a_name_goes_to_one_speaker_whichever_of_its_rows_match():
    assert names({"Ana": sample(7, 1)}) == ["Speaker 1", "Speaker 2", "Ana"]
    assert len(names({"Ana": sample(0, 1)})) == 3


def test_a_number_that_is_a_known_name_is_not_given_to_a_stranger():
    assert names({"Speaker 1": sample(1)}) == ["Speaker 2", "Speaker 3", "Speaker 1"]
