"""95% bootstrap intervals. Whole calls are resampled, as their clips share speakers and terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from earmark.scoring import Score

RESAMPLES = 2_000
RATES = ("wer", "precision", "recall", "f")
ALL_RATES = (*RATES, "b_wer", "u_wer")
# With fewer calls than this, bootstrap intervals tend to be too narrow.
FEW_CALLS = 10


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float | None
    interval: tuple[float, float] | None
    calls: int = 0
    """How many calls the rate is defined in. Recall is not, in a call with no term."""

    @property
    def has_few_calls(self) -> bool:
        return self.calls < FEW_CALLS

    @property
    def sign(self) -> int:
        """1 or -1 if enough calls put the whole interval on that side of zero, otherwise 0."""
        low, high = self.interval or (0, 0)
        return 0 if self.has_few_calls else (low > 0) - (high < 0)


def estimate(calls: Sequence[Score]) -> Mapping[str, Estimate]:
    total, draws = sum(calls, Score()), _resampled(calls)
    return {
        rate: _estimate(getattr(total, rate), draws[rate], _defined_in(calls, rate))
        for rate in ALL_RATES
    }


def per_thousand(calls: Sequence[tuple[int, int]]) -> Estimate:
    """A rate per 1,000 words, from each call's (count, words)."""
    scores = [Score(errors=1000 * count, words=words) for count, words in calls]
    return estimate(scores)["wer"] if scores else Estimate(None, None)


def difference(first: Sequence[Score], second: Sequence[Score]) -> Mapping[str, Estimate]:
    """`first` minus `second`, by paired bootstrap. Both list the same calls in the same order."""
    totals = sum(first, Score()), sum(second, Score())
    draws = _resampled(first), _resampled(second)
    differences = {}
    for rate in ALL_RATES:
        ours, theirs = (getattr(total, rate) for total in totals)
        value = None if ours is None or theirs is None else ours - theirs
        calls = min(_defined_in(first, rate), _defined_in(second, rate))
        differences[rate] = _estimate(value, draws[0][rate] - draws[1][rate], calls)
    return differences


def _resampled(calls: Sequence[Score]) -> dict[str, NDArray[np.float64]]:
    """Each rate in each resample; not finite where it is undefined."""
    counts = np.array([list(vars(s).values()) for s in calls], np.float64)
    # Multiply in blocks to save memory, since the product converts the weights to float64.
    blocks = np.array_split(_weights(len(calls)), 20)
    errors, words, tp, fp, fn, b_errors, b_words = np.vstack([block @ counts for block in blocks]).T
    ratios = (errors, words), (tp, tp + fp), (tp, tp + fn), (2 * tp, 2 * tp + fp + fn)
    biased = (b_errors, b_words), (errors - b_errors, words - b_words)
    return {
        rate: part / np.where(whole > 0, whole, np.nan)
        for rate, (part, whole) in zip(ALL_RATES, (*ratios, *biased), strict=True)
    }


@lru_cache(maxsize=2)
def _weights(calls: int) -> NDArray[np.uint8]:
    """How often each resample draws each call. Seeded, so a report is the same every time."""
    random = np.random.default_rng(0)
    weights = np.empty((RESAMPLES, calls), np.uint8)
    for row in weights:
        row[:] = np.bincount(random.integers(calls, size=calls), minlength=calls)
    return weights


def _defined_in(calls: Sequence[Score], rate: str) -> int:
    return sum(getattr(call, rate) is not None for call in calls)


def _estimate(value: float | None, draws: NDArray[np.float64], calls: int) -> Estimate:
    defined = draws[np.isfinite(draws)]
    if calls < 2 or not len(defined):
        return Estimate(value, None, calls)
    low, high = np.quantile(defined, [0.025, 0.975])
    return Estimate(value, (float(low), float(high)), calls)
