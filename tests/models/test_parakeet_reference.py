"""The real models beside transformers' float32 ones. Run with `pytest -m reference`.

test_parakeet_int8.py makes the int8 TDT encoder's comparison from a stored copy, with no torch.
"""

from pathlib import Path

import numpy as np
import pytest

from earmark.audio import SAMPLE_RATE, Recording
from earmark.decoding.transducer import greedy
from earmark.models.features import standard_features
from earmark.models.parakeet import ParakeetCtc, ParakeetTdt
from tests.models import stored_reference

pytestmark = pytest.mark.reference


@pytest.fixture(scope="module")
def samples():
    return Recording(Path(__file__).parents[2] / "examples" / "sample.opus").read()[:67_000]


def pretrained(name, kind, **options):
    pytest.importorskip("librosa")
    loader = getattr(pytest.importorskip("transformers"), name)
    return loader.from_pretrained(kind.default.location, revision=kind.default.revision, **options)


def features_of(kind, samples):
    extractor = pretrained("AutoFeatureExtractor", kind)
    return extractor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt")


def distance(ours, theirs):
    theirs = theirs.detach().numpy()[: len(ours)]
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs - theirs.mean())


@pytest.mark.parametrize(("kind", "bins"), [(ParakeetTdt, 128), (ParakeetCtc, 80)])
def test_features(kind, bins, samples):
    theirs = features_of(kind, samples)
    heard = theirs.input_features[0, theirs.attention_mask[0].bool()]
    np.testing.assert_allclose(standard_features(bins)(samples), heard, atol=1e-3)


def test_ctc_encoder(samples, gpu_on_cpu):
    model = pretrained("ParakeetForCTC", ParakeetCtc, dtype="float32").requires_grad_(False)
    theirs = model(**features_of(ParakeetCtc, samples)).logits[0].log_softmax(-1)
    assert distance(ParakeetCtc(device="cuda").encode(samples), theirs) < 0.01
    assert distance(ParakeetCtc().encode(samples), theirs) < 0.2


def test_tdt_encoder_and_decoding(samples, gpu_on_cpu):
    model = pretrained("ParakeetForTDT", ParakeetTdt, dtype="float32").requires_grad_(False)
    features = features_of(ParakeetTdt, samples)
    theirs = model.encoder_projector(model.encoder(**features).last_hidden_state)[0]
    half = ParakeetTdt(device="cuda")
    assert distance(frames := half.encode(samples), theirs) < 0.01
    written = model.generate(**features, return_dict_in_generate=True).sequences[0].tolist()
    assert [token.id for token in greedy(half, frames).tokens] == [
        token for token in written if half.pieces.texts[token]
    ]


def test_the_stored_reference_is_what_transformers_gives():
    pytest.importorskip("librosa")
    pytest.importorskip("transformers")
    fresh, stored = stored_reference.compute(), stored_reference.read()
    # Storing in float16 moves a value by up to 0.0005 of itself. int8 moves a frame by 0.07.
    for name in ("features", "frames"):
        assert np.median(stored_reference.distances(fresh[name], stored[name])) < 0.005
