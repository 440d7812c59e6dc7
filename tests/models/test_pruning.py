import numpy as np
import pytest

from earmark.models.conformer import live_units

WIDTH, UNITS = 32, 128


def layer(seed=0):
    random = np.random.default_rng(seed)
    norm = np.ones(WIDTH, "f"), random.normal(0, 0.1, WIDTH).astype("f")
    weight, second = random.normal(size=(2, UNITS, WIDTH)).astype("f") / WIDTH**0.5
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
    inputs = (np.random.default_rng(9).normal(size=(500, WIDTH)) + norm[1]) @ weight.T + bias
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
