import numpy as np
import pytest

from earmark.lab.fitting.activity import Group, activities


def test_a_little_speech_in_one_of_the_models_languages_outweighs_much_of_another():
    def units_of(window):
        return {"block": np.stack([window, -2 * window], 1)}

    groups = {Group("mt"): [np.full(70, 7, "f")], Group("ja"): [np.zeros(700, "f")] * 100}
    [(mean, variance, covariance)] = activities(units_of, groups).values()
    # With no English, Maltese has 45 parts of the weight and Japanese 15.
    assert mean == pytest.approx(np.array([1, -2]) * 7 * 0.75)
    assert variance == pytest.approx(np.array([1, 4]) * 7**2 * 0.75 * 0.25, rel=1e-4)
    assert covariance / covariance[0, 0] == pytest.approx(np.array([[1, -2], [-2, 4]]))
