import random

import pytest

from benchmarks.coverage import measure
from earmark.lab.report.intervals import difference, estimate, per_thousand
from earmark.scoring import Score


def test_the_interval_of_independent_trials_is_the_binomial_one():
    recall = estimate([Score(tp=1)] * 320 + [Score(fn=1)] * 80)["recall"]
    margin = 1.96 * (0.8 * 0.2 / 400) ** 0.5
    assert recall.value == 0.8
    assert recall.interval == pytest.approx((0.8 - margin, 0.8 + margin), abs=0.005)


def test_pairing_finds_a_steady_gain_that_the_calls_differences_would_hide():
    errors = random.Random(0).choices(range(5, 60), k=20)
    better, worse = ([Score(errors=n + more, words=100) for n in errors] for more in (0, 1))
    assert estimate(better)["wer"].interval[1] > estimate(worse)["wer"].value
    gain = difference(better, worse)["wer"]
    assert gain.interval == pytest.approx((-0.01 - 3 / 2000, -0.01 + 3 / 2000))
    assert gain.sign == -1
    assert difference(better, better)["wer"].sign == 0


def test_calls_with_no_term_add_no_certainty_about_terms():
    better, worse = ([first, *[Score(words=5)] * 19] for first in (Score(tp=4), Score(tp=1, fn=3)))
    gain = difference(better, worse)["f"]
    assert (gain.value, gain.interval, gain.sign) == (0.6, None, 0)
    assert estimate(worse)["recall"].interval is None


def test_no_interval_for_one_call_or_an_undefined_rate():
    assert estimate([Score(tp=3, fn=1)])["recall"].interval is None
    assert estimate([Score(words=5)] * 3)["f"].interval is None
    assert difference([Score(tp=1)] * 2, [Score()] * 2)["f"].value is None


@pytest.mark.parametrize(("calls", "t"), [(2, 12.706), (3, 4.303), (12, 2.201), (1001, 1.962)])
def test_no_miss_gives_wilsons_bound_with_students_t(calls, t):
    rates = estimate([Score(tp=6, words=50)] * calls)
    low = 6 * calls / (6 * calls + t**2)
    assert rates["recall"].interval == (pytest.approx(low, rel=1e-3), 1)
    assert rates["f"].interval == (pytest.approx(2 * low / (1 + low), rel=1e-3), 1)
    assert rates["wer"].interval == (0, pytest.approx(t**2 / (50 * calls), rel=1e-3))
    assert per_thousand([(0, 50)] * calls).interval[1] == 1000 * rates["wer"].interval[1]


def test_a_wer_may_pass_one():
    low, high = estimate([Score(errors=n, words=10) for n in (12, 15, 18)])["wer"].interval
    assert 0 < low < 1.5 < high


@pytest.mark.parametrize(("calls", "rate"), [(3, 0.8), (5, 0.99), (20, 0.5)])
def test_intervals_hold_the_truth_in_uneven_correlated_calls(calls, rate):
    means, false = measure(calls, rate, terms_a_call=4, trials=150)
    # Three standard errors of 150 trials are 5 points.
    assert min(coverage for coverage, _ in means.values()) > 0.9
    assert false < 0.1
