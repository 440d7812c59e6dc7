"""A user's own method, on a tiny model that has both a transducer and a CTC head."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

import earmark
from earmark.audio import SAMPLE_RATE, encode
from earmark.decoding.ctc import greedy_tokens
from earmark.decoding.pieces import Pieces
from earmark.decoding.transducer import greedy
from earmark.errors import ModelError, UsageError
from earmark.models.kept_encodings import EncodingStore
from earmark.models.parakeet import _ParakeetEncoder
from tests.docs.pages import ROOT, blocks
from tests.lab.bench.harness_fixtures import earmark_here  # noqa: F401
from tests.lab.bench.test_harness import results
from tests.models.nemo_files import HYBRID, speech

HERE, BOTH = __name__, f"{HYBRID}+{HYBRID}"
[FUSION] = [b.text for b in blocks(ROOT / "docs/guides/methods.md") if b.file == "fusion.py"]
HEARD = {"sample_rate": SAMPLE_RATE}


class Ctc(earmark.Method):
    model_type = earmark.CtcModel

    def __init__(self, model, options, answer=None):
        self.pieces, self.answer = model.ctc.pieces, answer

    def decode(self, log_probs):
        text = self.pieces.text(greedy_tokens(log_probs, self.pieces.blank))
        log_probs[:] = 0
        if self.answer == "library":
            np.stack([])
        return text if self.answer is None else {"text": "a b", "list": ["a"]}[self.answer]


class Transducer(earmark.Method):
    model_type = earmark.TdtModel

    def __init__(self, model, options, needed):
        self.tdt = model.tdt

    def decode(self, encoding):
        return self.tdt.pieces.text(greedy(self.tdt, encoding.path.frames).tokens)


class Modelless(earmark.Method):
    pass


class Unrelated:
    decode = None


@pytest.fixture(scope="module", autouse=True)
def home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EARMARK_HOME", str(tmp_path_factory.mktemp("home")))
        yield


def timed(transcript):
    return [(word.text, word.start, word.end) for word in transcript.words]


def test_text_takes_the_models_times_across_windows_and_may_spoil_its_input():
    audio = np.tile(speech(), 1 + 30 * SAMPLE_RATE // len(speech()))
    plain = earmark.load("ctc-ws", model=HYBRID).transcribe(audio, **HEARD)
    system = earmark.load(f"{HERE}:Ctc", model=HYBRID)
    own, encoded = system.transcribe(audio, **HEARD), system.encode(audio, **HEARD)
    assert plain.words[-1].end > 25
    assert (timed(own), own.corrections) == (timed(plain), None)
    assert system.decode(encoded) == system.decode(encoded) == own


def test_text_is_kept_where_the_model_heard_nothing(monkeypatch):
    monkeypatch.setattr("earmark.recognition.session.greedy_words", lambda *given: [])
    heard = earmark.load(f"{HERE}:Ctc,answer=text", model=HYBRID).transcribe(speech(), **HEARD)
    assert [word.text for word in heard.words] == ["a", "b"]
    assert heard.words[-1].end == pytest.approx(heard.duration, abs=0.01)


def test_a_method_can_run_the_predictor_and_the_joint_and_be_live():
    system = earmark.load(f"{HERE}:Transducer,needed=1", model=HYBRID)
    assert system.transcribe(speech(), **HEARD).text
    tdt = system.acoustic_model.tdt
    assert "".join(tdt.pieces.texts[token] for token in tdt.tokenize("the end")) == " the end"
    with system.stream() as stream:
        stream.feed(speech())
        assert stream.finish().text


@pytest.mark.parametrize(
    ("name", "method", "model"),
    [
        ("parakeet", "SearchMethod", HYBRID),
        ("ctc-ws", "CtcSpotterMethod", HYBRID),
        ("tdt-ctc-ws", "TdtSpotterMethod", BOTH),
    ],
)
def test_our_methods_work_as_anyones_and_a_variants_strength_is_the_calls(name, method, model):
    variant = earmark.load(f"{name},strength=9", model=model)
    encoded, terms = variant.encode(speech(), **HEARD), ["Anna"]
    own = earmark.load(f"earmark.recognition.methods:{method}", model=model)
    ours, theirs = variant.decode(encoded, terms), own.decode(encoded, terms, strength=9)
    assert (ours.words, ours.corrections) == (theirs.words, theirs.corrections)
    assert name == "parakeet" or ours.text != own.decode(encoded).text


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Ctc,anwser=1", "has no setting 'anwser'; it has: answer$"),
        ("Transducer", "missing a required argument: 'needed'"),
        ("Modelless", "set its model_type"),
        ("Unrelated", "must be a subclass of earmark.Method"),
    ],
)
def test_a_wrong_method_is_refused_before_a_model_is_loaded(name, message):
    with pytest.raises(UsageError, match=message):
        earmark.load(f"{HERE}:{name}", model="absent.nemo")


def test_a_syntax_error_gives_only_its_own_line(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "slip.py").write_text("import earmark\nclass Slip(earmark.Method)\n")
    with pytest.raises(ModelError, match=r"SyntaxError: expected ':' \(slip.py, line 2\)$"):
        earmark.load(f"{tmp_path}/slip.py:Slip")


def test_its_faults_and_limits_are_named():
    system = earmark.load(f"{HERE}:Ctc", model=HYBRID)
    with pytest.raises(ModelError, match=r"KeyError: 'x' \(test_own_method.py, line \d+\)"):
        system.with_settings({"answer": "x"}).transcribe(speech(), **HEARD)
    with pytest.raises(ModelError, match=r"to stack \(test_own_method.py, line \d+\)"):
        system.with_settings({"answer": "library"}).transcribe(speech(), **HEARD)
    with pytest.raises(ModelError, match=r"decode must return text, not \['a'\]"):
        system.with_settings({"answer": "list"}).transcribe(speech(), **HEARD)
    with pytest.raises(UsageError, match="cannot label speakers"):
        system.transcribe(speech(), speakers=2, **HEARD)
    with pytest.raises(UsageError, match=f"correct works with parakeet, not {HERE}:Ctc"):
        system.correct(speech(), "draft", ["Anna"], **HEARD)


def test_stored_encodings_are_exact_and_shared_only_by_the_same_encoder_and_audio(
    monkeypatch, tmp_path
):
    monkeypatch.setenv("EARMARK_HOME", str(tmp_path))

    def encoded(name, model, audio):
        store = EncodingStore()
        [[(_, encoding)]] = (
            earmark.load(name, model=model).keeping(store).encode(audio, **HEARD).sides
        )
        return encoding, store.was_read

    (made, _), (read, was_read) = (encoded("tdt-ctc-ws", BOTH, speech()) for _ in range(2))
    assert was_read
    assert read.path.tokens == made.path.tokens
    assert read.path.frames.tobytes() == made.path.frames.tobytes()
    assert read.log_probs.tobytes() == made.log_probs.tobytes()
    assert encoded(f"{HERE}:Ctc", HYBRID, speech())[1]
    assert not encoded("ctc-ws", HYBRID, speech() * np.float32(0.99))[1]
    assert not encoded("ctc-ws,float32=true", HYBRID, speech())[1]
    assert not encoded("ctc-ws,published=true,float32=false", HYBRID, speech())[1]


@pytest.mark.parametrize(
    ("terms", "weight", "text"),
    [(["Ab"], 2, " ab c"), (["Ab"], 0.1, " ac c"), ([], 2, " ac c"), (["Abb"], 2, " ac c")],
)
def test_the_documented_fusion_favours_only_whole_terms(terms, weight, text):
    exec(FUSION, names := {})
    ctc = type("Ctc", (), {"pieces": Pieces(["▁a", "b", "c", "▁c", ""], 4, 0.08)})
    ctc.tokenize = lambda term: (0, *(1 for _ in term[1:]))
    odds = np.full((4, 5), 1e-9)
    odds[[0, 1, 1, 2, 3], [0, 1, 2, 4, 3]] = 1, 0.3, 0.7, 1, 1
    method = names["Fusion"](type("Model", (), {"ctc": ctc}), earmark.Options.of(terms), weight)
    assert method.decode(np.log(odds)) == text


def test_a_changed_method_is_benched_again_with_no_encoder(earmark_here, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.setenv("EARMARK_HOME", str(tmp_path))
    Path("clip.ogg").write_bytes(encode(speech(), "ogg", "libopus", 32_000))
    clip = {"audio_filepath": "clip.ogg", "text": "Anna", "dictionary": ["Anna"]}
    Path("clips.jsonl").write_text(json.dumps(clip))

    def bench(code):
        Path("retried.py").write_text(code)  # The manual's tests may have imported a `fusion`.
        command = f"bench clips.jsonl --out out --context local --model {HYBRID}"
        status, _ = earmark_here(f"{command} --system retried.py:Fusion,weight=1")
        del sys.modules["retried"]
        [row] = results()
        return status, row["hypothesis"], row["includes_encoder"]

    status, text, includes_encoder = bench(FUSION)
    assert (status, includes_encoder, text.islower()) == (0, True, True)
    monkeypatch.setattr(_ParakeetEncoder, "_run", lambda *_: pytest.fail("encoded again"))
    assert bench(FUSION.replace("))[0]", "))[0].upper()")) == (0, text.upper(), False)
