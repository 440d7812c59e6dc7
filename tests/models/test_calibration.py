from pathlib import Path

import numpy as np
import pytest

from earmark.models.calibration import Calibration
from earmark.models.manifest import file_digest
from earmark.models.parakeet import ParakeetTdt
from earmark.models.pruning import Cut, KeyCut
from earmark.models.smoothing import Smoothing
from tests.models.checkpoints import WIDTH, edit_checkpoint, write_checkpoint

BLOCK, UNITS = "encoder.layers.0.feed_forward1", 16 * WIDTH


def size(*arguments, **options):
    return (ParakeetTdt.download(*arguments, **options) / "encoder.data").stat().st_size


def test_a_calibration_is_read_back_as_it_was_written():
    kept, halves = np.arange(4) < 2, np.arange(4, dtype="f") / 2
    cuts = {"a": Cut(kept, halves, halves[:, None], halves[None, :2])}
    written = Calibration(
        2**32, "0a1b", cuts, {"b": KeyCut(16)}, {"a": Smoothing(halves, halves + 1)}
    )
    read = Calibration.from_bytes(written.to_bytes())
    np.testing.assert_equal(read, written)
    assert read.cuts["a"].left.dtype == np.float32


@pytest.mark.usefixtures("home")
def test_only_the_calibrated_checkpoint_is_cut_and_never_as_published(tmp_path, monkeypatch):
    own, other = (write_checkpoint(tmp_path / name, "parakeet_tdt") for name in ("own", "other"))
    edit_checkpoint(other, lambda tensors: tensors["joint.head.bias"].fill(0))
    path, cut = Path(own, "model.safetensors"), Cut.without_stand_in(np.arange(UNITS) < 16)
    calibration = Calibration(path.stat().st_size, file_digest(path), {BLOCK: cut}, {}, {})
    monkeypatch.setattr(Calibration, "installed", lambda: calibration)
    assert size(own) < size(own, published=True) == size(other)


@pytest.mark.model
def test_the_default_model_is_pruned_by_its_calibration():
    assert size() < 530e6  # It would be 559 MB with only its dead units gone.
