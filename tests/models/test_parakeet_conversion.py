from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from earmark.errors import ModelError
from earmark.models.parakeet import ParakeetCtc, ParakeetTdt
from earmark.models.scheduling import Scheduler
from tests.models.checkpoints import write_checkpoint


def refused(home, checkpoint):
    with pytest.raises(ModelError) as caught:
        ParakeetTdt(checkpoint, Scheduler(1))
    assert not any(path.is_dir() for path in home.iterdir())
    assert checkpoint in str(caught.value)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
@pytest.mark.parametrize("damage", ["missing", "empty", "cut short"])
def test_a_damaged_file_is_named_and_nothing_is_kept(tmp_path, home, name, damage):
    path = Path(checkpoint := write_checkpoint(tmp_path / "tiny", "parakeet_tdt"), name)
    path.write_bytes(path.read_bytes()[:-20] if damage == "cut short" else b"")
    if damage == "missing":
        path.unlink()
    assert name in refused(home, checkpoint)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"blank_token_id": 0}, "blank_token_id is 0; only 5 is supported"),
        ({"encoder_config": {"subsampling_factor": 4}}, "subsampling_factor is 4; only 8"),
        ({"encoder_config": {"num_hidden_layers": 3}}, "has no tensor encoder.layers.2."),
        ({"encoder_config": {"hidden_size": 32}}, "the weights do not fit config.json"),
    ],
)
def test_a_config_that_the_graphs_cannot_follow_is_refused(tmp_path, home, config, cause):
    assert cause in refused(home, write_checkpoint(tmp_path / "tiny", "parakeet_tdt", **config))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"model_type": "parakeet_ctc"}', "is parakeet_ctc, where parakeet_tdt is needed"),
        ("[]", "has neither a config.json with a model_type"),
        ('{"model_type": "parakeet_tdt"}', "has no 'vocab_size'"),
    ],
)
def test_another_models_config_is_refused(tmp_path, home, text, cause):
    checkpoint = write_checkpoint(tmp_path / "tiny", "parakeet_tdt")
    Path(checkpoint, "config.json").write_text(text)
    assert cause in refused(home, checkpoint)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_weights_saved_in_half_precision_give_the_same_model(tmp_path, home, dtype):
    samples = np.random.default_rng(0).normal(0, 0.1, 16_000).astype(np.float32)
    full, half = (
        ParakeetCtc(
            write_checkpoint(tmp_path / name, "parakeet_ctc", dtype=kind), Scheduler(1)
        ).encode(samples)
        for name, kind in (("full", np.float32), ("half", dtype))
    )
    np.testing.assert_allclose(half, full, atol=0.2)
