"""The whole system on whisper-tiny, with the failures that users of prompted Whisper report."""

from pathlib import Path

import numpy as np
import pytest
from faster_whisper import WhisperModel
from wordfreq import top_n_list

import earmark
from earmark.audio import Recording
from earmark.errors import UsageError
from earmark.transcript import Word

pytestmark = pytest.mark.model

SAMPLE = Path(__file__).parents[2] / "examples" / "sample.opus"
TERMS = ["Kessaryn", "Zyntara", "Dravonyx Labs", "Quorvia"]
LONG_LIST = [*TERMS, *map(str.title, top_n_list("en", 21_000)[20_000:])]


@pytest.fixture(scope="module")
def whisper():
    return earmark.load("whisper", model="openai/whisper-tiny", threads=1)


@pytest.fixture(scope="module")
def samples():
    return Recording(SAMPLE).read()


@pytest.fixture(scope="module")
def encoded(whisper):
    return whisper.encode(SAMPLE)


@pytest.fixture
def prompts(monkeypatch):
    """The tokens and text of each prompt that reaches the decoder."""
    seen, generate = [], WhisperModel.generate_with_fallback

    def spy(self, states, prompt, tokenizer, options):
        seen.append((prompt, tokenizer.decode(prompt).strip()))
        return generate(self, states, prompt, tokenizer, options)

    monkeypatch.setattr(WhisperModel, "generate_with_fallback", spy)
    return seen


def hiss(seconds, level):
    return np.random.default_rng(0).normal(0, level, seconds * 16_000).astype(np.float32)


def test_a_list_mends_names_and_leaves_other_words_and_their_times(whisper, encoded):
    plain, prompted = whisper.decode(encoded), whisper.decode(encoded, TERMS)
    assert "our new billing platform" in plain.text
    assert [term for term in TERMS if term in plain.text] == []
    assert [term for term in TERMS if term in prompted.text] == TERMS
    times = {word.text: (word.start, word.end) for word in prompted.words}
    assert all(
        times[w.text] == (w.start, w.end) for w in plain.words if w.text in ("new", "strong.")
    )
    assert times["Quorvia"] == pytest.approx((10.6, 11.1), abs=0.3)
    assert whisper.decode(encoded, TERMS, strength=0) == plain


def test_a_clip_is_encoded_once_for_all_lists(whisper, encoded, monkeypatch):
    expected = whisper.transcribe(SAMPLE, TERMS)
    monkeypatch.delattr(WhisperModel, "encode")
    assert whisper.decode(encoded, TERMS) == expected


def test_without_guards_there_is_one_decode_with_the_papers_prompt(whisper, samples, prompts):
    whisper.with_settings({"guards": False}).transcribe(samples, TERMS, sample_rate=16_000)
    assert [text for _, text in prompts] == ["Kessaryn, Zyntara, Dravonyx Labs, Quorvia"]


@pytest.mark.parametrize("level", [0, 0.003])
def test_silence_is_never_prompted_and_gives_nothing(whisper, prompts, level):
    assert whisper.transcribe(hiss(3, level), TERMS, sample_rate=16_000).text == ""
    assert not any("Kessaryn" in text for _, text in prompts)


def test_a_term_spoken_alone_is_kept(whisper, samples):
    sound = np.concatenate([hiss(1, 1e-4), samples[72_000:86_000], hiss(2, 1e-4)])
    assert whisper.transcribe(sound, TERMS, sample_rate=16_000).text.strip(",.") == "Zyntara"


def test_quiet_speech_is_not_silence(whisper, samples):
    assert "Dravonyx Labs" in whisper.transcribe(samples / 300, TERMS, sample_rate=16_000).text


def test_a_long_list_is_cut_at_whole_terms_and_reaches_every_window(whisper, samples, prompts):
    sound = np.concatenate([samples, hiss(20, 1e-4), samples])
    transcript = whisper.transcribe(sound, LONG_LIST, sample_rate=16_000)
    skipped = {each.term for each in transcript.skipped_terms}
    sent = ", ".join(term for term in LONG_LIST if term not in skipped)
    listed = [(tokens, text) for tokens, text in prompts if "Kessaryn, Zyntara" in text]
    assert len(listed) >= 2
    for tokens, text in listed:
        assert text.startswith(sent)
        assert 215 < len(tokens) <= 1 + 223 + 3
    early, late = (word for word in transcript.words if word.text.lower() == "billing")
    assert late.start - early.start == pytest.approx(len(samples) / 16_000 + 20, abs=0.3)


@pytest.mark.parametrize(
    ("given", "used"), [(None, ["en", "en", "de", "de"]), ("en", ["en", "en", "en", "en"])]
)
def test_the_language_changes_where_a_window_is_clearly_in_another(
    whisper, samples, monkeypatch, given, used
):
    detected, asked = iter([("en", 0.5), ("cy", 0.8), ("de", 0.95), ("nl", 0.6)]), []
    model = whisper.acoustic_model.whisper
    monkeypatch.setattr(model, "detect_language", lambda encoding: next(detected))
    monkeypatch.setattr(
        model, "decode", lambda _, prompt, code, *rest: asked.append(code) or [Word("So.", 0, 1)]
    )
    whisper.transcribe(np.resize(samples, 100 * 16_000), sample_rate=16_000, language=given)
    assert asked == used


def test_a_language_is_taken_as_people_type_it_or_refused(whisper, encoded):
    assert whisper.decode(encoded, language="EN-us").words == whisper.decode(encoded).words
    with pytest.raises(UsageError, match=r"no language 'klingon'; it has: af, "):
        whisper.decode(encoded, language="klingon")


def test_published_decodes_once_in_float32_and_keeps_the_end_of_a_long_prompt(samples, prompts):
    system = earmark.load("whisper", model="openai/whisper-tiny", settings={"published": True})
    assert system.acoustic_model.whisper._whisper.model.compute_type == "float32"
    terms = [*LONG_LIST[4:200], *TERMS]
    transcript = system.transcribe(samples, terms, sample_rate=16_000)
    (tokens, text), *_ = prompts
    assert len(tokens) == 1 + 223 + 3
    assert ", ".join(terms).endswith(text)
    lost = [each.term for each in transcript.skipped_terms]
    assert text.endswith(", ".join(terms[len(lost) :]))
    assert lost == terms[: len(lost)]
    assert terms[len(lost) - 2] not in text
