import numpy as np

from earmark.models.pruning import BLOCKS
from earmark.models.smoothing import Smoothed, Smoothing
from tests.models.checkpoints import WIDTH, distance, edit_checkpoint, encoded, write_checkpoint


def test_smoothing_changes_nothing_in_float32_and_undoes_an_outliers_harm_in_int8(tmp_path):
    folder, layer = write_checkpoint(tmp_path / "tiny", "parakeet_tdt"), "encoder.layers.0"
    centre, scale = np.zeros(WIDTH, "f"), np.ones(WIDTH, "f")
    centre[0], scale[1] = 200, 50

    def add_outliers(tensors):
        for kind, (norm, firsts, _) in BLOCKS.items():
            tensors[f"{layer}.{norm}.bias"] += centre
            tensors[f"{layer}.{norm}.weight"] *= scale
            for first in firsts:
                tensors[f"{layer}.{kind}.{first}.weight"][:, :2] /= 50

    plain = edit_checkpoint(folder, add_outliers)
    smoothed = Smoothed(plain, {f"{layer}.{kind}": Smoothing(centre, scale) for kind in BLOCKS})
    exact = encoded(plain, folder, "float32")
    assert distance(encoded(smoothed, folder, "float32"), exact) < 1e-4
    assert distance(encoded(smoothed, folder), exact) < distance(encoded(plain, folder), exact) / 3
