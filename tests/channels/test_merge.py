import numpy as np
import pytest

from earmark.channels.merge import SideTranscript
from earmark.channels.transcribe import conversation
from earmark.recognition.options import Options
from earmark.recognition.voices import Voice
from earmark.transcript import Correction, Transcript, Word
from earmark.vocabulary import Vocabulary


def said(start, text, speaker=None):
    """A word every half second."""
    return [
        Word(word, start + at / 2, start + at / 2 + 0.4, speaker=speaker)
        for at, word in enumerate(text.split())
    ]


def side(words, loud=(0, 30), **fields):
    """25 dB louder between the seconds `loud` than elsewhere."""
    power = np.full(300, 10**-2.5, np.float32)
    power[10 * loud[0] : 10 * loud[1]] = 1
    return SideTranscript(Transcript(" ".join(w.text for w in words), words, **fields), power)


def merge(*sides, **options):
    return conversation("call", sides, Options(Vocabulary(()), **options))


def lines(transcript):
    return [f"{each.speaker}: {each.text}" for each in transcript.segments]


def test_sentences_stay_whole_and_speakers_are_numbered_as_they_appear():
    transcript = merge(side(said(1, "Right.")), side(said(0, "We grew a lot. Costs fell.")))
    assert lines(transcript) == [
        "Speaker 1: We grew a lot.",
        "Speaker 2: Right.",
        "Speaker 1: Costs fell.",
    ]
    assert transcript.text == " ".join(word.text for word in transcript.words)


def test_an_answer_in_a_pause_divides_the_sentence():
    transcript = merge(side(said(0, "your name") + said(2.5, "and age")), side(said(1.2, "Ana.")))
    assert transcript.text == "your name Ana. and age"


def test_corrections_and_suggestions_follow_the_text():
    late, early = Correction("Acme", "ack me", 2, 2.4), Correction("Zed", "said", 1, 1.4)
    transcript = merge(
        side(said(0, "We have bought up Acme."), corrections=[late], suggestions=[late]),
        side(said(1, "Zed?"), corrections=[early], suggestions=[early]),
    )
    assert transcript.corrections == transcript.suggestions == [late, early]


def test_a_faint_copy_is_written_once_with_its_correction():
    fixes = [Correction("Acme", "ack me", 1, 1.4)]
    transcript = merge(
        side(said(0.1, "He bought Acme.") + said(5, "Good."), (5, 6), corrections=fixes),
        side(said(0, "We bought Acme."), (0, 2), corrections=fixes),
    )
    assert lines(transcript) == ["Speaker 1: We bought Acme.", "Speaker 2: Good."]
    assert transcript.corrections == fixes


def test_two_people_may_say_the_same_at_once():
    assert merge(side(said(0, "Thank you.")), side(said(0.1, "Thank you."))).text.count("you") == 2


def test_one_talk_on_both_channels_is_written_once_and_unlabelled():
    words = said(0, "Welcome to the third quarter call.")
    assert merge(side(words), side(words)).words == words


ROOM = side(said(0, "Hello from the two of us.", "Speaker 1") + said(8, "Bye.", "Speaker 2"))
CALLER = side(said(4, "Hi there.", "Speaker 1"))


@pytest.mark.parametrize(
    ("speakers", "numbers", "warning"),
    [
        ("auto", "123", ""),
        (3, "123", ""),
        (2, "121", ""),
        (1, "111", "share"),
        (4, "123", "only 3"),
    ],
)
def test_a_count_is_of_the_whole_recording(speakers, numbers, warning):
    transcript = merge(ROOM, CALLER, speakers=speakers)
    assert "".join(each.speaker[-1] for each in transcript.segments) == numbers
    said = " ".join(transcript.warnings)
    assert warning in said
    assert ("speakers is" in said) == bool(warning)


def test_a_known_name_is_kept_and_takes_no_number():
    voices = (Voice("Ana", np.zeros(1, np.float32)),)
    transcript = merge(side(said(0, "Hello.", "Ana")), CALLER, speakers="auto", voices=voices)
    assert lines(transcript) == ["Ana: Hello.", "Speaker 1: Hi there."]
