"""Comparisons with NeMo, on small models that it writes."""

import numpy as np
import pytest

import earmark
from earmark.audio import SAMPLE_RATE
from earmark.decoding.transducer import greedy
from earmark.errors import ModelError
from earmark.models.parakeet import ParakeetCtc, ParakeetTdt
from earmark.models.scheduling import Scheduler
from earmark.models.torch_file import TorchFile
from tests.models.nemo_files import HYBRID, NEMOS_OUTPUT, speech

pytestmark = [pytest.mark.reference, pytest.mark.usefixtures("home")]


@pytest.fixture(scope="module")
def nemo():
    pytest.importorskip("nemo.collections.asr")
    from tests.models import nemo_models

    return nemo_models


def distance(one, other):
    assert one.shape == other.shape
    return np.linalg.norm(one - other) / np.linalg.norm(other - other.mean(0))


_OTHER_FEATURES = {"window": "hamming", "window_size": 0.04, "n_fft": 1024, "highfreq": 7000}


@pytest.mark.parametrize(
    ("family", "changes"),
    [
        ("tdt", {}),
        ("hybrid", {}),
        ("ctc", {}),
        ("tdt", {"dropout": 0, "encoder": {"untie_biases": False, "conv_kernel_size": 31}}),
        ("ctc", {"bins": 60, "preprocessor": {**_OTHER_FEATURES, "preemph": None, "pad_to": 16}}),
    ],
)
def test_each_head_gives_what_it_gives_in_nemo(nemo, tmp_path, family, changes):
    path = str(tmp_path / "small.nemo")
    model = nemo.write(path, family, **changes)
    for samples in (speech(1.28), speech(4.03), speech(15), speech(2) * 0.1):
        theirs = nemo.outputs(model, samples)
        for kind, key in ((ParakeetCtc, "log_probs"), (ParakeetTdt, "frames")):
            if key not in theirs:
                with pytest.raises(ModelError, match="is needed here"):
                    kind(path, Scheduler(1))
                continue
            exact, int8 = (
                kind(path, Scheduler(1), float32=x, published=True) for x in (True, False)
            )
            assert distance(exact.encode(samples), theirs[key]) < 1e-3
            assert distance(int8.encode(samples), theirs[key]) < 0.1
            if kind is ParakeetTdt:
                tokens = greedy(exact, exact.encode(samples)).tokens
                assert len({token.id for token in tokens}) > 1
                assert [token.id for token in tokens] == theirs["tokens"].tolist()
                assert [token.frame for token in tokens] == theirs["times"].tolist()


@pytest.mark.parametrize("family", ["hybrid", "ctc"])
def test_terms_get_nemos_tokens(nemo, tmp_path, family):
    theirs = nemo.write(tmp_path / "small.nemo", family).tokenizer
    ours = ParakeetCtc(str(tmp_path / "small.nemo"), Scheduler(1))
    for term in ("anna", "quorvia outlook", "quarterly  margin"):
        assert list(ours.tokenize(term)) == theirs.text_to_ids(term)


@pytest.mark.parametrize(("family", "system"), [("ctc", "ctc-ws"), ("hybrid", "tdt-ctc-ws")])
def test_with_no_list_a_published_system_writes_nemos_letters(nemo, tmp_path, family, system):
    path = tmp_path / "small.nemo"
    [theirs] = nemo.write(path, family).transcribe([speech(15)], verbose=False)
    model = path if system == "ctc-ws" else f"{path}+{path}"
    ours = earmark.load(system, model=model, settings={"published": True})
    text = ours.transcribe(speech(15), sample_rate=SAMPLE_RATE).text
    assert len(text) > 20
    # NeMo shows an unknown token, and takes out a space before a mark.
    assert text.replace(" ", "") == theirs.text.replace("⁇", "").replace(" ", "")


def test_the_stored_output_is_nemos(nemo):
    model = nemo.models.ASRModel.restore_from(str(HYBRID)).eval()
    for key, values in nemo.outputs(model, speech()).items():
        np.testing.assert_allclose(np.load(NEMOS_OUTPUT)[key], values, atol=1e-3)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_any_view_that_torch_saves_is_read(tmp_path, dtype):
    torch = pytest.importorskip("torch")
    whole = torch.arange(24.0).reshape(2, 3, 4).to(getattr(torch, dtype))
    tensors = {"whole": whole, "part": whole[1, 1:], "turned": whole.mT, "one": whole[1, 1, 1]}
    torch.save(tensors, tmp_path / "weights.ckpt")
    with (tmp_path / "weights.ckpt").open("rb") as file:
        saved = TorchFile(file)
        for name, tensor in tensors.items():
            assert saved[name].astype(float).tolist() == tensor.tolist()
