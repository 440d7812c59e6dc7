import subprocess
import sys
from pathlib import Path

import pytest

import earmark
from earmark.audio import SAMPLE_RATE, Recording
from earmark.lab.dataset import open_dataset

EXAMPLES = Path(__file__).parents[2] / "examples"
SAMPLE, TERMS = EXAMPLES / "sample.opus", earmark.Vocabulary.read(EXAMPLES / "sample.terms.txt")


@pytest.mark.model
def test_the_second_model_runs_only_with_a_list():
    dual = earmark.load("tdt-ctc-ws")
    calls, encode = [], (ctc := dual.acoustic_model.ctc).encode
    ctc.encode = lambda samples: calls.append(1) or encode(samples)
    opening = {"audio": Recording(SAMPLE).read()[: 2 * SAMPLE_RATE], "sample_rate": SAMPLE_RATE}
    assert dual.transcribe(**opening).text
    assert not calls
    dual.transcribe(**opening, vocabulary=TERMS)
    assert calls


@pytest.mark.model
def test_a_draft_must_be_text(parakeet):
    with pytest.raises(earmark.EarmarkError, match="must be the transcript"):
        parakeet.correct(SAMPLE, Path("draft.txt"), TERMS)


@pytest.mark.realdata
def test_a_real_call_gets_the_name_that_the_model_misspells(parakeet, data):
    opening = Recording(data / "calls/amazon.opus").read()[: 40 * SAMPLE_RATE]
    encoded = parakeet.encode(opening, sample_rate=SAMPLE_RATE)
    terms = earmark.Vocabulary.read(data / "calls/amazon.terms.txt")
    assert "Olsavsky" not in parakeet.decode(encoded).text
    assert "Brian Olsavsky" in parakeet.decode(encoded, terms).text


def scored(system, path, step):
    """With no list and with the global one, on every `step`th clip."""
    dataset, plain, helped = open_dataset(path), earmark.Score(), earmark.Score()
    for clip, samples in dataset.audio(dataset.clips[::step]):
        encoded = system.encode(samples, sample_rate=SAMPLE_RATE)
        plain += earmark.score(clip.text, system.decode(encoded).text, clip.keywords)
        text = system.decode(encoded, clip.keywords).text
        helped += earmark.score(clip.text, text, clip.keywords)
    return plain, helped


@pytest.mark.realdata
def test_the_list_finds_real_speakers_names(parakeet, data):
    plain, helped = scored(parakeet, data / "names.parquet", 6)
    assert plain.f < 0.8 < 0.95 < helped.f
    assert helped.wer < plain.wer


@pytest.mark.realdata
def test_a_list_of_terms_that_were_not_said_inserts_none(parakeet, data):
    plain, helped = scored(parakeet, data / "plain.parquet", 6)
    assert (helped.fp, helped.errors) == (0, plain.errors)


@pytest.mark.model
def test_with_no_list_no_pronunciations_are_read():
    code = """
import sys, earmark
from earmark.language.english import sounds
earmark.load().transcribe(sys.argv[1])
print(sounds._lexicon.cache_info().misses, sounds._tagger.cache_info().misses)
"""
    assert subprocess.check_output([sys.executable, "-c", code, SAMPLE]).split() == [b"0", b"0"]
