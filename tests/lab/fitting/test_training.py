import json

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from earmark.biasing.search.network import Network
from earmark.lab.fitting.training import merged


@pytest.fixture(scope="module")
def fitted():
    random = np.random.default_rng(0)
    table = random.normal([0, 10, -3], [1, 5, 0.1], (200, 3))
    labels = table[:, 0] * (table[:, 1] - 10) + random.normal(size=200) > 0
    scaler = StandardScaler().fit(table)
    members = [
        MLPClassifier((4,), "tanh", solver="lbfgs", alpha=1, max_iter=1000, random_state=seed).fit(
            scaler.transform(table), labels
        )
        for seed in range(2)
    ]
    stored = json.dumps(merged(members, scaler, dict(zip("abc", table.T, strict=True))))
    return table, scaler, members, json.loads(stored)


def test_the_stored_network_gives_the_mean_of_its_members_log_odds(fitted):
    table, scaler, members, stored = fitted
    chances = np.array([each.predict_proba(scaler.transform(table)) for each in members])
    expected = np.log(chances[..., 1] / chances[..., 0]).mean(axis=0)
    reordered = [(c, 99, a, b) for a, b, c in table]
    network = Network.of(stored, ["c", "unused", "a", "b"])
    assert network(reordered) == pytest.approx(expected, abs=0.01)


def test_an_input_beyond_the_fitted_range_counts_as_its_edge(fitted):
    table, _, _, stored = fitted
    beyond, edge = Network.of(stored, "abc")([(1e6, 10, -3), (table[:, 0].max(), 10, -3)])
    assert beyond == pytest.approx(edge, abs=1e-3)
