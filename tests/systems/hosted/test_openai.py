import numpy as np
import pytest
from tokenizers import Tokenizer

import earmark
from earmark.errors import ModelError
from earmark.systems import download

pytestmark = pytest.mark.parametrize("name", ["openai"])


def test_gpt_transcribe_gets_keywords_and_gives_no_times(vendor, transcribe):
    transcript = transcribe(["Amazon.com, Inc.", "a<b"], model="gpt-transcribe", language="en-GB")
    form = vendor.calls[0].form()
    assert (form["keywords[]"], form["languages[]"]) == (["Amazon.com, Inc."], ["en"])
    assert "prompt" not in form
    assert (transcript.words, transcript.segments) == (None, None)
    assert [each.term for each in transcript.skipped_terms] == ["a<b"]


def test_text_that_has_no_timed_word_stays_between_its_neighbours(vendor, transcribe):
    vendor.words = [("Up", 0.0, 0.2), ("—", 0.3, 0.4), ("$3.5", 0.5, 0.9)]
    words = [(word.text, word.start, word.end) for word in transcribe().words]
    assert words == [("Up", 0.0, 0.2), ("—", 0.2, 0.2), ("$3.5", 0.5, 0.9)]


def test_audio_of_over_25_megabytes_is_sent_in_files_that_are_not(name, vendor):
    noise = np.random.default_rng(0).uniform(-1, 1, 800 * 16_000).astype(np.float32)
    sizes = []
    vendor.serve = lambda call: sizes.append(len(call.body)) or {"text": "Hiss."}
    assert earmark.load(name).transcribe(noise, sample_rate=16_000).text == "Hiss. Hiss."
    assert max(sizes) < 25_000_000 < sum(sizes)


@pytest.mark.model
def test_whisper_gets_as_many_whole_terms_as_its_tokeniser_has_room_for(name, vendor, transcribe):
    terms = [f"Danareksa {number}" for number in range(1000)]
    transcript = transcribe(terms)
    tokenizer = Tokenizer.from_file(str(download(name)[0] / "tokenizer.json"))
    (prompt,) = vendor.calls[0].form()["prompt"]
    assert 215 <= len(tokenizer.encode(f" {prompt}", add_special_tokens=False)) <= 223
    assert vendor.jobs[0].terms + [each.term for each in transcript.skipped_terms] == terms


def test_a_gpt_4o_model_gets_uploads_that_fit_its_output(vendor, transcribe):
    assert "Cut off" not in transcribe(model="gpt-4o-transcribe", seconds=510).text
    assert sum(job.seconds for job in vendor.jobs) == pytest.approx(510)


def test_an_answer_that_is_cut_off_is_asked_for_again_in_halves(vendor, transcribe):
    vendor.tokens_a_second = 60
    transcript = transcribe(model="gpt-4o-mini-transcribe", seconds=40)
    assert transcript.text == f"{vendor.text} {vendor.text}"
    whole, *halves = (job.seconds for job in vendor.jobs)
    assert whole == pytest.approx(sum(halves)) == 40


def test_an_answer_that_is_cut_off_however_short_the_audio_is_an_error(vendor, transcribe):
    vendor.tokens_a_second = 2000
    with pytest.raises(ModelError, match="limit on output in the 1 s from 0:00:00"):
        transcribe(model="gpt-4o-transcribe")


def test_published_joins_the_timed_words(vendor, transcribe):
    vendor.words = [("Up", 0.0, 0.2), ("$3.5", 0.5, 0.9)]
    assert transcribe().text == "Up $3.5"
    assert transcribe(settings={"published": True}).text == "Up 3 5"


@pytest.mark.model
def test_published_sends_a_long_prompt_whole_and_reports_its_lost_start(vendor, transcribe):
    terms = [f"DANAREKSA {number}" for number in range(100)]
    lost = [each.term for each in transcribe(terms, settings={"published": True}).skipped_terms]
    assert vendor.calls[0].form()["prompt"] == [", ".join(terms)]
    assert 50 < len(lost) < 100
    assert lost == terms[: len(lost)]
