"""What transformers makes of the sample with Parakeet TDT in float32, stored in float16.

    python -m tests.models.stored_reference

writes it again, and needs the `torch` extra and librosa.
"""

from pathlib import Path

import numpy as np

from earmark.audio import SAMPLE_RATE, Recording
from earmark.models.parakeet import ParakeetTdt

FILE = Path(__file__).with_name("parakeet_tdt_reference.npz")
FEATURE_STEP = 10  # Only every tenth row of features is kept, to keep the file small.


def samples():
    return Recording(Path(__file__).parents[2] / "examples" / "sample.opus").read()


def read():
    with np.load(FILE) as stored:
        return {name: values.astype(np.float32) for name, values in stored.items()}


def distances(ours, theirs):
    """How far each row is from the reference's, as a share of that row's length."""
    assert ours.shape == theirs.shape
    return np.linalg.norm(ours - theirs, axis=1) / np.linalg.norm(theirs, axis=1)


def compute():
    from transformers import AutoFeatureExtractor, ParakeetForTDT

    location, revision = ParakeetTdt.default.location, ParakeetTdt.default.revision
    extractor = AutoFeatureExtractor.from_pretrained(location, revision=revision)
    model = ParakeetForTDT.from_pretrained(location, revision=revision, dtype="float32")
    model.requires_grad_(False)
    inputs = extractor(samples(), sampling_rate=SAMPLE_RATE, return_tensors="pt")
    features = inputs.input_features[0, inputs.attention_mask[0].bool()]
    frames = model.encoder_projector(model.encoder(**inputs).last_hidden_state)[0]
    return {"features": features.numpy()[::FEATURE_STEP], "frames": frames.numpy()}


if __name__ == "__main__":
    np.savez_compressed(FILE, **{name: x.astype(np.float16) for name, x in compute().items()})
