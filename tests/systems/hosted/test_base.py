"""What holds for all four vendors, each through its real SDK."""

import logging
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import earmark
from earmark.errors import ModelError, UsageError
from tests.systems.hosted.vendors import KEY, TEXT, VENDORS, WORDS, Answer

DEFAULT_MODELS = {
    "deepgram": "nova-3",
    "openai": "whisper-1",
    "assemblyai": "universal-2",
    "elevenlabs": "scribe_v2",
}
one_vendor = pytest.mark.parametrize("name", ["deepgram"])


def test_terms_arrive_whole_and_words_come_back_timed(name, vendor, transcribe):
    terms = ["BRI Danareksa", "R&D 2", "C++ 2", "Nestlé", "a=b#c", '"Quo"']
    transcript = transcribe(terms)
    (job,) = vendor.jobs
    assert (job.model, job.terms, job.language, job.seconds) == (
        DEFAULT_MODELS[name],
        terms,
        None,
        1,
    )
    assert transcript.text == TEXT
    assert [(word.text, word.start, word.end) for word in transcript.words] == WORDS
    assert transcript.words[0].confidence == (None if name == "openai" else 0.5)
    assert [each.text for each in transcript.segments] == ["Thanks, Exane.", "Phi-4 grew."]
    assert (transcript.corrections, transcript.skipped_terms) == (None, [])


def test_model_and_language_are_passed_on_and_strength_zero_sends_no_terms(
    name, vendor, transcribe
):
    transcribe(["Exane"], model="next", language="PT_br", strength=0)
    (job,) = vendor.jobs
    assert (job.model, job.terms) == ("next", [])
    assert job.language == ("pt-BR" if name == "deepgram" else "pt")


def test_no_speech_is_an_empty_transcript(vendor, transcribe):
    vendor.words = []
    transcript = transcribe()
    assert (transcript.text, transcript.words) == ("", [])


def test_a_long_recording_goes_in_parts_that_each_carry_the_terms(name, vendor):
    system = earmark.load(name)
    system.upload_seconds = 3
    sound = np.random.default_rng(0).uniform(-0.5, 0.5, 5 * 16_000).astype(np.float32)
    sound[36_000:44_000] = 0
    done = []
    transcript = system.transcribe(
        sound, ["Exane"], sample_rate=16_000, progress=lambda seconds, _: done.append(seconds)
    )
    first, second = vendor.jobs
    assert 2.25 < first.seconds < 2.75
    assert done == [first.seconds, first.seconds + second.seconds] == [first.seconds, 5]
    assert first.terms == second.terms == ["Exane"]
    assert transcript.text == f"{TEXT} {TEXT}"
    assert transcript.words[4].start == pytest.approx(first.seconds + 0.1)


def test_passing_failures_are_retried_after_growing_waits(vendor, transcribe, clock):
    vendor.script = [
        Answer(503),
        "hang up",
        Answer(429, vendor.error("slow"), {"Retry-After": "17"}),
    ]
    assert transcribe().text == TEXT
    assert 0.75 <= clock.sleeps[0] <= 1
    assert 1.5 <= clock.sleeps[1] <= 2
    assert clock.sleeps[2] == 17
    assert len(vendor.jobs) == 1


@pytest.mark.parametrize("status", [429, 500])
def test_retries_are_bounded_and_the_sdk_adds_none(name, vendor, transcribe, status):
    vendor.script = [Answer(status, vendor.error("Not\nnow."))] * 9
    with pytest.raises(ModelError, match=rf"^{name}: HTTP {status}: .*Not now\.$"):
        transcribe(settings={"retries": 2})
    assert len(vendor.calls) == 3


def test_a_refusal_is_not_retried(vendor, transcribe):
    vendor.script = [Answer(vendor.refusal, vendor.error("No such model."))]
    with pytest.raises(ModelError, match="No such model"):
        transcribe()
    assert len(vendor.calls) == 1


def test_no_wait_runs_past_the_deadline(vendor, transcribe, clock):
    vendor.script = [Answer(429, vendor.error("slow"), {"Retry-After": "40"})] * 9
    with pytest.raises(ModelError, match="deadline of 60 s: HTTP 429"):
        transcribe(settings={"deadline": 60})
    assert clock.sleeps == [40]


def test_a_server_that_never_answers_meets_the_deadline(vendor, transcribe):
    over = threading.Event()
    vendor.script = [lambda: over.wait(30) and "hang up"]
    try:
        with pytest.raises(ModelError, match=r"deadline of 0\.05 s: no answer"):
            transcribe(settings={"deadline": 0.05})
    finally:
        over.set()


@pytest.mark.parametrize("body", ["<html>Sign in</html>", {"text": None}])
def test_an_answer_that_is_no_transcript_is_an_error(vendor, transcribe, body):
    vendor.script = [Answer(200, body)]
    with pytest.raises(ModelError):
        transcribe()


def test_a_refused_key_is_in_no_error_or_log(name, vendor, transcribe, monkeypatch, caplog):
    wrong = "sk-wrong-fedcba9876543210"
    monkeypatch.setenv(f"{name.upper()}_API_KEY", wrong)
    with caplog.at_level(logging.DEBUG), pytest.raises(ModelError) as caught:
        transcribe()
    assert str(caught.value).endswith(f"[key] (check {name.upper()}_API_KEY)")
    assert caught.value.__context__ is None
    assert caplog.text
    assert wrong not in caplog.text + "".join(traceback.format_exception(caught.value))
    assert len(vendor.calls) == 1


def test_the_key_does_not_follow_a_redirect_to_another_server(name, vendor, transcribe):
    with VENDORS[name]() as other:
        vendor.script = [Answer(307, "moved", {"Location": other.url})]
        with pytest.raises(ModelError):
            transcribe()
        other.shutdown()
    assert not any(KEY in str(call.headers) for call in other.calls)


def test_identity_holds_no_key_and_nothing_that_leaves_results_alone(name, vendor):
    identity = earmark.load(name, settings={"retries": 1, "concurrency": 9}).identity()
    assert identity == {"model": DEFAULT_MODELS[name], "settings": {"base_url": vendor.url}}


@one_vendor
def test_a_key_quoted_in_part_is_hidden_too(vendor, transcribe):
    vendor.script = [Answer(401, vendor.error("Incorrect key: sk-test***********cdef."))]
    with pytest.raises(ModelError, match=r"Incorrect key: \[key\] "):
        transcribe()


@one_vendor
@pytest.mark.parametrize("key", ["", " \n", "sk-one\nsk-two", "“sk-one”"])
def test_a_missing_or_mangled_key_names_its_variable(name, monkeypatch, key):
    monkeypatch.setenv("DEEPGRAM_API_KEY", key)
    with pytest.raises(UsageError, match="DEEPGRAM_API_KEY") as caught:
        earmark.load(name)
    assert "sk-one" not in str(caught.value)


@one_vendor
def test_a_key_saved_with_its_line_end_works(transcribe, monkeypatch):
    monkeypatch.setenv("DEEPGRAM_API_KEY", f"{KEY}\r\n")
    assert transcribe().text == TEXT


@one_vendor
@pytest.mark.parametrize(
    "url",
    [
        "",
        "127.0.0.1:{port}",
        "http://127.0.0.1:port",
        "http://me:{key}@127.0.0.1:{port}",
        "http://127.0.0.1:{port}?key={key}",
        "http://127.0.0.1:{port}/{key}",
    ],
)
def test_a_base_url_that_is_malformed_or_secret_is_refused(name, vendor, url):
    with pytest.raises(UsageError, match="base_url") as caught:
        earmark.load(name, settings={"base_url": url.format(port=vendor.server_port, key=KEY)})
    assert KEY not in str(caught.value)


def test_the_base_url_setting_outranks_the_variable(name, vendor):
    with VENDORS[name]() as other:
        system = earmark.load(name).with_settings({"base_url": f"{other.url}/"})
        system.transcribe(np.zeros(16_000, np.float32), sample_rate=16_000)
        other.shutdown()
    assert (len(other.jobs), vendor.calls) == (1, [])


@one_vendor
def test_uploads_overlap_up_to_the_concurrency_and_no_further(name, vendor, monkeypatch):
    """Uploads are counted once every call has stopped: at the vendor, or waiting for a slot."""
    stopped, answer = threading.Semaphore(0), threading.Event()

    class Slots(threading.BoundedSemaphore):
        def __enter__(self):
            if not self.acquire(blocking=False):
                stopped.release()
                self.acquire()

    def hold():
        stopped.release()
        answer.wait()

    monkeypatch.setattr(threading, "BoundedSemaphore", Slots)
    vendor.script = [hold] * 4
    system = earmark.load(name, settings={"concurrency": 2})
    with ThreadPoolExecutor(4) as pool:
        sounds = [np.zeros(1600, np.float32)] * 4
        texts = pool.map(lambda sound: system.transcribe(sound, sample_rate=16_000).text, sounds)
        try:
            assert all(stopped.acquire(timeout=30) for _ in sounds)
            assert len(vendor.calls) == system.concurrency == 2
        finally:
            answer.set()
        assert list(texts) == [TEXT] * 4
