from pathlib import Path

import numpy as np
import pytest

from earmark.audio import SAMPLE_RATE
from earmark.lab.fitting.activity import Activity, Group
from earmark.models.parakeet import ParakeetTdt
from tests.models.checkpoints import (
    PIECES,
    WIDTH,
    distance,
    edit_checkpoint,
    encoded,
    write_checkpoint,
)

pytest.importorskip("transformers", reason="calibrating needs the torch extra")
from earmark.lab.fitting.calibrating import calibrated, folded, measured

RANDOM = np.random.default_rng(0)


def test_kept_units_stand_in_for_dropped_ones_that_follow_them():
    units = RANDOM.normal(size=(5000, 3)) @ RANDOM.normal(size=(3, 40)) + RANDOM.normal(size=40)
    weight, kept = RANDOM.normal(size=(20, 40)), np.arange(40) < 30
    cut = folded(kept, weight, Activity(units.mean(0), units.var(0), np.cov(units.T)))
    found = units[:, kept] @ (cut.left @ cut.right).T + cut.bias
    assert distance(found, units[:, ~kept] @ weight[:, ~kept].T) < 0.1


def test_units_that_vary_but_hardly_reach_the_output_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setenv("EARMARK_HOME", str(tmp_path / "home"))
    encoder = {"intermediate_size": 16 * WIDTH, "num_key_value_heads": 2}
    options = {"encoder_config": encoder, "blank_token_id": len(PIECES)}
    folder = write_checkpoint(tmp_path / "tiny", "parakeet_tdt", **options)

    def mute(tensors):
        for name in (name for name in tensors if name.endswith("linear2.weight")):
            tensors[name][:, ::2] /= 1e5

    whole = edit_checkpoint(folder, mute)
    windows = [RANDOM.standard_normal(4 * SAMPLE_RATE, "f") / 10 for _ in range(3)]
    found = measured(Path(folder), ParakeetTdt(folder), {Group("en"): windows})
    calibration = calibrated(Path(folder), *found, kept=0.5)
    for block in (block for block in calibration.cuts if "feed_forward" in block):
        assert calibration.cuts[block].kept.tolist() == [False, True] * (8 * WIDTH)
    assert distance(encoded(calibration.applied(whole), folder), encoded(whole, folder)) < 0.1
