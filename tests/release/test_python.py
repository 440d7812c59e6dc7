"""Each Python call that the release's manual shows."""

from pathlib import Path

import av
import numpy as np
import pytest

import earmark
from tests.release.using import EXAMPLES, STORED

CALL = STORED / "recordings/calls/demand.opus"
SECONDS = 2.5


def test_scoring() -> None:
    first = earmark.score("Thanks, Johan.", "Thanks, Julien.", keywords=["Johan", "Julien"])
    second = earmark.score("Dan from Exane", "Dan from Exane", keywords=["Dan", "Exane"])
    total = first + second
    assert (total.tp, total.fp, total.fn, total.wer, total.recall) == (2, 1, 1, 0.2, 2 / 3)
    assert sum([first, second]) == total
    assert earmark.score("Dan", "dan", rules="openbench", normalizer="none").wer == 1
    assert earmark.score("Dan", "Dan").recall is None


def test_learning() -> None:
    vocabulary = earmark.learn("Welcome to the Kessarin call.", "Welcome to the Kessaryn call.")
    assert [str(term) for term in vocabulary] == ["Kessaryn | Kessarin"]


def test_reading_a_list() -> None:
    vocabulary = earmark.Vocabulary.read(EXAMPLES / "sample.terms.txt")
    assert "Zyntara" in map(str, vocabulary)
    assert "4 terms" in str(vocabulary.description)
    assert not vocabulary.notes


def test_converting_a_transcript(tmp_path: Path) -> None:
    earmark.Transcript.read(str(STORED / "transcript.json")).save(tmp_path / "a.srt", line_width=32)
    assert max(map(len, (tmp_path / "a.srt").read_text("utf-8").splitlines())) <= 32
    assert earmark.Transcript("Only text").text == "Only text"


@pytest.mark.parametrize("vendor", ["deepgram", "openai", "assemblyai", "elevenlabs"])
def test_loading_a_hosted_system(vendor: str, monkeypatch: pytest.MonkeyPatch) -> None:
    """Loading sends nothing."""
    monkeypatch.setenv(f"{vendor.upper()}_API_KEY", "key")
    settings = {"base_url": "http://127.0.0.1:1", "concurrency": 2, "retries": 0, "deadline": 5}
    assert isinstance(earmark.load(vendor, settings=settings), earmark.Recognizer)
    with pytest.raises(earmark.EarmarkError):
        earmark.load(vendor, settings={"absent": 1})


@pytest.mark.model
def test_loading_with_the_papers_settings() -> None:
    recognizer: earmark.Recognizer = earmark.load(
        "ctc-ws", device="cpu", settings={"published": True}
    )
    assert recognizer.note
    assert recognizer.transcribe(str(CALL)).text.endswith("remains strong")


@pytest.mark.model
def test_transcribing(parakeet: earmark.Recognizer, tmp_path: Path) -> None:
    shown = []
    with CALL.open("rb") as file:
        heard = parakeet.transcribe(
            file,
            vocabulary=earmark.Vocabulary.read(EXAMPLES / "sample.terms.txt"),
            strength=1.5,
            language="en",
            channels="mix",
            style="readable",
            progress=lambda done, total: shown.append((done, total)),
        )
    assert shown[-1] == pytest.approx((SECONDS, SECONDS), abs=0.05)
    assert (heard.system, heard.language, heard.style) == ("parakeet", "en", "readable")
    [correction] = heard.corrections or []
    assert correction.term == "Quorvia" != correction.replaced
    assert 0 < correction.start < correction.end < SECONDS

    assert parakeet.transcribe(np.zeros(8000, np.float32), sample_rate=8000).text == ""
    with pytest.raises(earmark.EarmarkError):
        parakeet.transcribe(tmp_path / "absent.opus")


@pytest.mark.model
def test_naming_speakers(parakeet: earmark.Recognizer) -> None:
    voices = {"Ana": str(EXAMPLES / "sample.opus")}
    heard = parakeet.transcribe(CALL, speakers="auto", voices=voices)
    assert {word.speaker for word in heard.words or []} == {"Ana"}
    assert list(heard.renamed({"Ana": "Ines"}).speakers) == ["Ines"]


@pytest.mark.model
def test_correcting(parakeet: earmark.Recognizer) -> None:
    fixed = parakeet.correct(str(CALL), "Demand for Corvia remains strong.", vocabulary=["Quorvia"])
    assert fixed.text == "Demand for Quorvia remains strong."
    assert [correction.replaced for correction in fixed.corrections or []] == ["Corvia"]


@pytest.mark.model
def test_streaming(parakeet: earmark.Recognizer) -> None:
    with av.open(CALL) as file:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    with parakeet.stream(
        ["Zyntara"], strength=1, language="en", style="verbatim", sample_rate=48000, pause_seconds=1
    ) as stream:
        stream.set_vocabulary(["Quorvia", "北京"])
        first = stream.feed(samples[:, None])
        assert first.speaking
        assert first.pending
        assert first.pending_start is not None
        last = stream.flush()
        assert stream.seconds == pytest.approx(SECONDS, abs=0.05)
        assert [each.term for each in stream.skipped_terms] == ["北京"]
        assert [each.term for each in [*first.corrections, *last.corrections]] == ["Quorvia"]
        assert not last.suggestions
        said = " ".join(word.text for word in [*first.words, *last.words])
        assert said == stream.transcript().text == stream.finish().text
    parakeet.stream().close()
