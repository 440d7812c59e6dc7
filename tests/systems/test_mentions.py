"""Every way of calling a system gives mentions."""

from datetime import date
from pathlib import Path

import numpy as np
import pytest

from earmark import Term, Transcript
from earmark.audio import Recording
from earmark.transcript import Word
from tests.recognition.tones import RATE, speech, tone_system
from tests.server.fakes import Scripted, running
from tests.server.test_app import client_of, transcribe
from tests.systems.fakes import FakeRecognizer

SAMPLE = Path(__file__).parents[2] / "examples/sample.opus"
TERMS = [Term("Kessaryn", ("kessarin",), id="k"), Term("boats", id="b")]
TALK = speech("we sell boats to kessarin")


def ids(transcript):
    return [each.id for each in transcript.mentions]


def test_a_term_is_mentioned_whether_or_not_the_list_changed_it():
    system = tone_system()
    heard = system.transcribe(TALK, TERMS, sample_rate=RATE)
    assert [(each.term, each.start) for each in heard.mentions] == [
        ("boats", 0.8),
        ("Kessaryn", 1.6),
    ]
    assert date.fromisoformat(heard.transcribed) <= date.today()
    assert system.decode(system.encode(TALK, sample_rate=RATE), TERMS).mentions == heard.mentions
    unaided = system.transcribe(TALK, TERMS, sample_rate=RATE, strength=0)
    assert (unaided.corrections, ids(unaided)) == ([], ["b", "k"])
    assert system.transcribe(TALK, sample_rate=RATE).mentions == []


def test_a_stream_keeps_the_mentions_of_each_list_that_it_had():
    with tone_system().stream(TERMS) as stream:
        stream.feed(TALK)
        stream.flush()
        stream.set_vocabulary([Term("boats", id="other"), Term("sell", id="s")])
        stream.feed(TALK)
        assert ids(stream.finish()) == ["b", "k", "s", "other"]


def test_a_mentioned_namesake_is_warned_of():
    terms = [*TERMS, Term("boats", id="c"), Term("cars", id="1"), Term("cars", id="2")]
    heard = tone_system().transcribe(TALK, terms, sample_rate=RATE)
    assert ids(heard) == [None, "k"]
    assert heard.warnings == ["boats is listed with the ids b, c, so its mentions have none"]


class Sides(FakeRecognizer):
    """Ana speaks on the first side, and a stranger on the second."""

    def __init__(self):
        self.said = iter([Word("Kessaryn.", 1, 2, speaker="Ana"), Word("Boats.", 0, 1)])

    def recognize_mono(self, recording, options):
        recording.read()
        return Transcript((word := next(self.said)).text, [word])


def test_channels_share_their_mentions_and_one_warning_for_an_unheard_voice():
    voice = Recording(SAMPLE).read()[: 4 * RATE]
    heard = Sides().transcribe(
        np.stack([TALK, TALK[::-1]], axis=1),
        TERMS,
        sample_rate=RATE,
        channels="separate",
        voices={"Ana": voice, "Bo": voice},
    )
    assert ids(heard) == ["b", "k"]
    assert heard.warnings == ["no speaker sounds like the voice 'Bo', so nobody has that name"]


def test_the_server_answers_with_mentions_and_languages():
    with running(Scripted(), [Term("Kessaryn", id="k")]) as url, client_of(url) as client:
        *_, streamed = transcribe(client, stream=True)
        for answer in (transcribe(client), streamed):
            assert [(each["term"], each["id"]) for each in answer.mentions] == [("Kessaryn", "k")]
            assert [each.code for each in answer.languages] == ["en"]


@pytest.mark.model
def test_a_word_that_two_names_share_goes_to_the_one_that_was_said(parakeet):
    names = ["Kessaryn Capital", "Kessaryn Group", "Dravonyx Partners", "Dravonyx Labs"]
    terms = [Term(name, id=str(number)) for number, name in enumerate(names)]
    draft = parakeet.transcribe(SAMPLE).text
    for heard in (parakeet.transcribe(SAMPLE, terms), parakeet.correct(SAMPLE, draft, terms)):
        assert {each.term for each in heard.corrections} == {"Kessaryn", "Dravonyx Labs"}
        assert set(ids(heard)) == {"3"}
