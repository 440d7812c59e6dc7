import pickle
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from earmark.audio import SAMPLE_RATE, Recording
from earmark.errors import InputError, UsageError
from earmark.recognition.diarizer import Diarizer
from earmark.recognition.options import Options

EXAMPLES = Path(__file__).parents[2] / "examples"
DIALOGUE, ANSWERING_VOICE = EXAMPLES / "dialogue.opus", EXAMPLES / "sample.opus"


@pytest.fixture(scope="module")
def label(parakeet):
    """Transcribes the dialogue twice over, which takes two windows, with the given options."""
    samples = np.tile(Recording(DIALOGUE).read(), 2)
    encoded = pickle.loads(pickle.dumps(parakeet.encode(samples, sample_rate=SAMPLE_RATE)))
    [windows] = encoded.sides
    return lambda **options: parakeet.session(Options.of(["Zyntara"], **options)).run_encoded(
        windows
    )


def turns(spans):
    return [speaker for speaker, _ in groupby(span.speaker for span in spans)]


@pytest.mark.model
@pytest.mark.parametrize("speakers", ["auto", 2])
def test_two_voices_are_labelled_and_the_words_do_not_change(label, speakers):
    plain, labelled = label(), label(speakers=speakers)
    assert turns(labelled.words) == turns(labelled.segments) == ["Speaker 1", "Speaker 2"] * 2
    asked = " ".join(word.text for word in labelled.words if word.speaker == "Speaker 1")
    assert (asked.count("fourth quarter"), asked.count("revenue")) == (2, 0)
    # Rounding decides whether the model hears enough of the second mention for it to be mended.
    assert asked.count("Zyntara") == len(labelled.corrections) > 0
    assert [replace(word, speaker=None) for word in labelled.words] == plain.words
    assert labelled.corrections == plain.corrections


@pytest.mark.model
def test_a_known_voice_is_named_and_the_stranger_is_not(label):
    sample = Recording(ANSWERING_VOICE).read()[: 5 * SAMPLE_RATE]
    named = label(voices={"Ana": sample}, sample_rate=SAMPLE_RATE)
    assert turns(named.words) == ["Speaker 1", "Ana"] * 2


@pytest.mark.model
def test_a_long_sample_with_a_word_or_two_is_refused_by_name(label):
    word = Recording(ANSWERING_VOICE).read()[: SAMPLE_RATE // 2]
    with pytest.raises(InputError, match=r"^voice 'Ben': the speech in the sample is too short"):
        label(voices={"Ben": np.pad(word, 2 * SAMPLE_RATE)}, sample_rate=SAMPLE_RATE)


@pytest.mark.model
def test_one_voice_gets_one_label_and_silence_none(parakeet):
    assert turns(parakeet.transcribe(ANSWERING_VOICE, speakers="auto").words) == ["Speaker 1"]
    silence = np.zeros(SAMPLE_RATE, np.float32)
    assert parakeet.transcribe(silence, sample_rate=SAMPLE_RATE, speakers=2).words == []


def test_a_model_that_knows_no_voices_says_so_by_name():
    whisper = SimpleNamespace(checkpoint="openai/whisper-tiny@main")
    with pytest.raises(UsageError, match=r"^openai/whisper-tiny cannot label speakers"):
        Diarizer(whisper, Options.of(None, speakers="auto"))


@pytest.mark.model
def test_a_voice_may_be_an_array_where_the_recording_is_a_file(parakeet):
    voices = {"Ana": Recording(ANSWERING_VOICE).read()}
    transcript = parakeet.transcribe(DIALOGUE, voices=voices, sample_rate=SAMPLE_RATE)
    assert transcript.words[-1].speaker == "Ana"
