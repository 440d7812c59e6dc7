import numpy as np
import pytest

from earmark.models.pruning import BLOCKS, Cut, KeyCut, Pruned, live_units
from tests.models.checkpoints import (
    HEADS,
    WIDTH,
    distance,
    edit_checkpoint,
    encoded,
    write_checkpoint,
)

INPUTS, UNITS = 32, 128
RANDOM = np.random.default_rng(0)


@pytest.fixture
def folder(tmp_path):
    return write_checkpoint(tmp_path / "tiny", "parakeet_tdt")


@pytest.mark.parametrize("kind", ["feed_forward1", "conv", "feed_forward2"])
def test_a_cut_block_equals_the_whole_one_with_its_last_layer_changed(folder, kind):
    block = f"encoder.layers.1.{kind}"
    last, whole = f"{block}.{BLOCKS[kind].last}", edit_checkpoint(folder, lambda _: None)
    kept = RANDOM.random(whole.linear(last)[0].shape[1]) < 0.5
    shapes = (WIDTH,), (WIDTH, 2), (2, kept.sum())
    cut = Cut(kept, *(RANDOM.standard_normal(shape, "f") / 4 for shape in shapes))
    found = encoded(Pruned(whole, {block: cut}, {}), folder, "float32")

    def change(tensors):
        weight = tensors[f"{last}.weight"].reshape(WIDTH, -1)
        weight[:, ~kept] = 0
        weight[:, kept] += cut.left @ cut.right
        tensors[f"{last}.bias"] += cut.bias

    assert distance(found, encoded(edit_checkpoint(folder, change), folder, "float32")) < 1e-4


def test_keys_lose_only_the_directions_that_their_projection_does_not_use(folder):
    block, size = "encoder.layers.0.self_attn", WIDTH // HEADS

    def to_rank_8(tensors):
        low = RANDOM.normal(size=(HEADS, size, 8)) @ RANDOM.normal(size=(HEADS, 8, WIDTH)) / 8
        tensors[f"{block}.k_proj.weight"][:] = low.reshape(WIDTH, WIDTH)

    whole = edit_checkpoint(folder, to_rank_8)
    exact = encoded(whole, folder, "float32")
    rounding = distance(encoded(whole, folder), exact)
    pruned = (Pruned(whole, {}, {block: KeyCut(size)}) for size in (8, 2))
    enough, too_few = (distance(encoded(each, folder), exact) for each in pruned)
    assert enough < 1.2 * rounding < too_few / 2


def layer(seed=0):
    random = np.random.default_rng(seed)
    norm = np.ones(INPUTS, "f"), random.normal(0, 0.1, INPUTS).astype("f")
    weight, second = random.normal(size=(2, UNITS, INPUTS)).astype("f") / INPUTS**0.5
    return norm, (weight, np.zeros(UNITS, "f")), second.T


def test_a_healthy_layer_keeps_every_unit():
    assert live_units(*layer()).tolist() == list(range(UNITS))


@pytest.mark.parametrize("seed", range(5))
def test_dead_units_go_and_the_output_stays(seed):
    norm, (weight, bias), second = layer(seed)
    dead = np.random.default_rng(seed).permutation(UNITS)[:32]
    bias[dead], second[:, dead] = -12, second[:, dead] / 10
    units = live_units(norm, (weight, bias), second)
    assert units.tolist() == sorted(set(range(UNITS)) - set(dead))
    inputs = (np.random.default_rng(9).normal(size=(500, INPUTS)) + norm[1]) @ weight.T + bias
    hidden = inputs / (1 + np.exp(-inputs))
    np.testing.assert_allclose(hidden[:, units] @ second[:, units].T, hidden @ second.T, atol=1e-3)


def test_a_unit_that_seldom_fires_but_writes_in_full_stays():
    norm, (weight, bias), second = layer()
    bias[:32], second[:, :32] = -12, second[:, :32] * 2
    assert len(live_units(norm, (weight, bias), second)) == UNITS


def test_a_layer_in_which_all_units_seldom_fire_keeps_them():
    norm, (weight, bias), second = layer()
    second[:, :32] /= 10
    assert len(live_units(norm, (weight, bias - 8), second)) == UNITS


def test_the_last_block_is_filled_with_the_units_nearest_to_firing():
    norm, (weight, bias), second = layer()
    bias[:16], bias[16:20], second[:, :20] = -40, -8, second[:, :20] / 10
    assert live_units(norm, (weight, bias), second).tolist() == list(range(16, UNITS))
