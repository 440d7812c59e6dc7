import json

import numpy as np
import pytest

from earmark.biasing.search.decision import HARM, WRONG_ANYWAY, Decision
from earmark.biasing.search.features import Features
from earmark.lab.fitting.examples import Said

pytest.importorskip("torch", reason="fitting needs the fitting extra")
from earmark.lab.fitting.training import fit

BLANK = Features(*[0.0] * len(Features._fields))


@pytest.fixture(scope="module")
def decision():
    """The term if its loss is under 10. Otherwise the decoded words, if they are common."""
    rows = [
        (BLANK._replace(loss=loss, decoded_zipf=zipf), Said((loss > 10) * (2 - (zipf > 3))), 1.0)
        for loss, zipf in np.random.default_rng(0).uniform(0, (20, 6), (3000, 2)).tolist()
    ]
    return Decision({"decide": json.loads(json.dumps(fit(rows)))})


def test_the_stored_network_gives_the_odds_and_what_is_at_stake(decision):
    cases = [BLANK._replace(loss=a, decoded_zipf=b) for a, b in ((4, 1), (16, 1), (16, 5))]
    said, gibberish, right = decision.decide(cases)
    assert said.chance > 0.95 > 0.05 > max(gibberish.chance, right.chance)
    assert (gibberish.stake, right.stake) == pytest.approx((WRONG_ANYWAY, HARM), abs=0.1)


def test_an_input_beyond_the_fitted_range_counts_as_its_edge(decision):
    beyond, further = decision.decide([BLANK._replace(loss=21), BLANK._replace(loss=1e6)])
    assert beyond == further
