"""Lists that are near what was said, through the real model. `speech/README.md` has the texts."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from earmark.audio import SAMPLE_RATE, Recording

pytestmark = pytest.mark.model

SPEECH = Path(__file__).parent / "speech"


@pytest.fixture(scope="module")
def heard(parakeet):
    encoded = cache(lambda name: parakeet.encode(SPEECH / f"{name}.opus"))
    return lambda name, *terms, **options: parakeet.decode(encoded(name), terms, **options)


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("drugs", ["prednisolone", "hyperglycemia", "hypertension"]),
        ("versions", ["Windows 11", "Python 3.12"]),
        ("figures", ["A100", "365", "H200"]),
        ("everyday", ["LoRA", "Rust", "Claude"]),
        ("german", ["Mitglied", "Ausschuss", "Professor"]),
        ("russian", ["программа", "работа", "компания"]),
    ],
)
def test_neighbours_and_dictionary_forms_change_nothing(parakeet, heard, name, terms):
    plain = heard(name).text
    assert heard(name, *terms).text == plain
    assert parakeet.correct(SPEECH / f"{name}.opus", plain, terms).text == plain


@pytest.mark.parametrize("seed", range(4))
def test_a_drugs_neighbour_is_only_suggested_however_the_drug_is_misspelt(parakeet, seed):
    """Noise 100 dB down changes the model's spelling, as another processor's rounding does."""
    samples = Recording(SPEECH / "drugs.opus").read()
    samples = samples + 1e-5 * np.random.default_rng(seed).standard_normal(len(samples), "f")
    transcript = parakeet.transcribe(samples, ["prednisolone"], sample_rate=SAMPLE_RATE)
    assert "prednisolone" not in transcript.text


@pytest.mark.parametrize(
    ("name", "terms", "expected"),
    [
        ("drugs", ["prednisone", "prednisolone", "hypoglycemia"], "prednisone"),
        ("drugs", ["hyperglycemia", "hypoglycemia"], "hypoglycemia"),
        ("versions", ["Windows 7", "Windows 11"], "Windows 7"),
        ("figures", ["H100", "H200"], "new H100 servers"),
        ("aliases", ["Geoff | Jeff"], "Geoff"),
        ("aliases", ["Sara | Sarah"], "Sara will"),
    ],
)
def test_what_was_said_is_written_with_its_confidence(heard, name, terms, expected):
    transcript = heard(name, *terms)
    assert expected in transcript.text
    assert all(0.5 < each.confidence <= 1 for each in transcript.corrections)
    written = set(transcript.words) - set(heard(name).words)
    assert {w.confidence for w in written} == {each.confidence for each in transcript.corrections}


@pytest.mark.parametrize(("name", "code"), [("drugs", "en"), ("german", "de"), ("russian", "ru")])
def test_the_language_is_found_unless_it_is_given(heard, name, code):
    assert heard(name).language == code
    assert heard(name, language="uk").language == "uk"


def test_a_latin_term_is_found_in_speech_that_is_written_in_cyrillic(heard):
    assert "Google" not in heard("russian", language="ru").text
    assert "компании Google" in heard("russian", "Google", language="ru").text


def test_a_doubtful_term_is_suggested_on_standard_error_and_in_the_json(run_earmark, parakeet):
    done = run_earmark("transcribe", SPEECH / "everyday.opus", "--term", "LoRA", "--format", "json")
    [suggestion] = json.loads(done.stdout)["suggestions"]
    assert (suggestion["term"], suggestion["replaced"]) == ("LoRA", "Laura")
    assert "Laura, or LoRA? (at 0:00, " in done.stderr


@pytest.mark.realdata
def test_the_reported_cases_come_out_right(parakeet, data):
    folder, wrong = data / "cases/speech", []
    for case in map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines()):
        text = parakeet.transcribe(
            folder / case["audio"], case["terms"], language=case["language"]
        ).text
        if any(w not in text for w in case["must_have"]) or any(
            w in text for w in case["must_not"]
        ):
            wrong.append(case["id"])
    # In this one the plain transcript lacks the word, whatever the list.
    assert set(wrong) <= {"french-ordinary-17681931"}
