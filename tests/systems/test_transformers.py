"""The system `transformers` without torch: a scripted model stands in for the pipeline."""

import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import earmark
from earmark.audio import SAMPLE_RATE, Recording
from earmark.errors import EarmarkError, UsageError
from earmark.transcript import Word

SAMPLE = Path(__file__).parents[2] / "examples" / "sample.opus"
MODULE = "earmark.models.speech_pipeline"


@pytest.fixture
def load(monkeypatch):
    """Loads a model that says `plain`, or `prompted` if it gets a prompt, and lists its calls."""

    def load(plain="we launched Zintara", prompted="we launched Zyntara", whisper=True, times=True):
        def transcribe(samples, prompt, language):
            calls.append(SimpleNamespace(samples=samples, prompt=prompt, language=language))
            texts = (prompted if prompt else plain).split()
            step = len(samples) / SAMPLE_RATE / len(texts)
            return [Word(text, n * step, (n + 1) * step) for n, text in enumerate(texts)]

        calls = []
        pipeline = SimpleNamespace(
            is_whisper=whisper,
            has_times=times,
            languages=["en", "de"] if whisper else [],
            count_tokens=len,
            transcribe=transcribe,
        )
        module = SimpleNamespace(SpeechPipeline=lambda checkpoint, threads, device: pipeline)
        monkeypatch.setitem(sys.modules, MODULE, module)
        return earmark.load("transformers", model="acme/asr"), calls

    return load


def test_it_has_no_default_model():
    with pytest.raises(UsageError, match="transformers needs --model"):
        earmark.load("transformers")


def test_without_the_extra_it_gives_the_install_command(monkeypatch):
    monkeypatch.delitem(sys.modules, MODULE, raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(EarmarkError, match=r"torch is not installed.*pip install '\.\[torch\]'"):
        earmark.load("transformers", model="acme/asr")


def test_terms_that_fit_are_the_prompt_and_the_others_are_reported(load):
    system, calls = load()
    terms = ["Zyntara", "<|translate|>", *(f"Quorvia {n}" for n in range(100, 130))]
    transcript = system.transcribe(SAMPLE, map(earmark.Term, terms), language="de-AT")
    skipped = [each.term for each in transcript.skipped_terms]
    assert transcript.text == "we launched Zyntara"
    assert skipped == [terms[1], *terms[18:]]
    assert calls[0].prompt == ", ".join(term for term in terms if term not in skipped)
    assert {call.language for call in calls} == {"de"}
    assert (system.note, transcript.warnings) == (None, [])


def test_a_model_without_a_prompt_says_that_the_list_is_not_used(load):
    system, calls = load(whisper=False)
    transcript = system.transcribe(SAMPLE, ["Zyntara"])
    statement = "the model takes no prompt, so the list is not used"
    assert [call.prompt for call in calls] == [""]
    assert [(each.term, each.reason) for each in transcript.skipped_terms] == [
        ("Zyntara", statement)
    ]
    assert transcript.warnings == [statement]
    assert "Uses no list in any context" in system.note
    assert system.identity()["takes_list"] is False
    assert system.transcribe(SAMPLE).warnings == []


def test_the_guards_put_back_speech_that_the_prompt_lost(load):
    plain = "we launched Zintara and completed the purchase of the labs"
    system, _ = load(plain)
    assert system.transcribe(SAMPLE, ["Zyntara"]).text == plain.replace("Zintara", "Zyntara")
    unguarded = system.with_settings({"guards": False})
    assert unguarded.transcribe(SAMPLE, ["Zyntara"]).text == "we launched Zyntara"


def test_lists_share_the_unprompted_decode(load):
    system, calls = load()
    encoded = system.encode(SAMPLE)
    assert system.decode(encoded, ["Zyntara"], strength=0).text == "we launched Zintara"
    system.decode(encoded, ["Zyntara"])
    assert [call.prompt for call in calls] == ["", "Zyntara"]


def test_a_model_without_times_hears_all_of_a_long_recording_and_gives_none(load):
    system, calls = load(whisper=False, times=False)
    samples = np.tile(Recording(SAMPLE).read(), 4)
    transcript = system.transcribe(samples, sample_rate=SAMPLE_RATE)
    assert len(calls) > 2
    assert np.array_equal(np.concatenate([call.samples for call in calls]), samples)
    assert transcript.text.split() == "we launched Zintara".split() * len(calls)
    assert (transcript.words, transcript.segments) == (None, None)


@pytest.mark.parametrize(("seconds", "level"), [(0.001, 0.1), (40, 0), (40, 0.01)])
def test_silence_and_steady_noise_never_reach_the_model(load, seconds, level):
    system, calls = load()
    noise = np.random.default_rng(0).normal(0, level, int(seconds * SAMPLE_RATE))
    assert system.transcribe(noise.astype(np.float32), ["Zyntara"], sample_rate=16_000).text == ""
    assert calls == []


@pytest.mark.parametrize(
    ("whisper", "options", "message"),
    [
        (True, {"speakers": "auto"}, "transformers cannot label speakers"),
        (True, {"strength": 2}, "a strength of 0 or 1, not 2"),
        (True, {"language": "fr"}, "cannot be told the language 'fr'; it has: de, en"),
        (False, {"language": "en"}, "cannot be told the language 'en'; it takes none"),
    ],
)
def test_an_option_that_it_cannot_honour_is_refused_by_name(load, whisper, options, message):
    with pytest.raises(UsageError, match=message):
        load(whisper=whisper, times=whisper)[0].transcribe(SAMPLE, ["Zyntara"], **options)
