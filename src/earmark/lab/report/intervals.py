"""95% intervals for rates, and for their differences, when clips come in calls.

The clips of a call share speakers and terms, so variance comes from the jackknife, which leaves
out one call at a time. `benchmarks/coverage.py` measures how often the intervals hold the truth.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.scoring import Score

RATES = ("wer", "precision", "recall", "f")
ALL_RATES = (*RATES, "b_wer", "u_wer")
# Five calls all favour the same one of two equal systems once in 16 times, which is over 5%.
FEW_CALLS = 6

_Z = 1.959964  # The normal distribution's 97.5% point.
_RATIOS: dict[str, Callable[[Score], tuple[float, float]]] = {
    "wer": lambda s: (s.errors, s.words),
    "precision": lambda s: (s.tp, s.tp + s.fp),
    "recall": lambda s: (s.tp, s.tp + s.fn),
    "f": lambda s: (s.tp, s.tp + (s.fp + s.fn) / 2),
    "b_wer": lambda s: (s.b_errors, s.b_words),
    "u_wer": lambda s: (s.errors - s.b_errors, s.words - s.b_words),
}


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


class _Ratio(NamedTuple):
    """A rate's numerator and denominator in each call."""

    parts: NDArray[np.float64]
    wholes: NDArray[np.float64]

    @classmethod
    def of(cls, calls: Sequence[tuple[float, float]]) -> "_Ratio":
        return cls(*np.array(calls, np.float64).reshape(-1, 2).T)

    @property
    def size(self) -> float:
        return float(self.wholes.sum())

    @property
    def value(self) -> float | None:
        return float(self.parts.sum()) / self.size if self.size else None

    @property
    def calls(self) -> int:
        return int(np.count_nonzero(self.wholes))

    def shifts(self) -> NDArray[np.float64]:
        """How far the rate moves when each call is left out."""
        total = self.parts.sum()
        moved = (total - self.parts) / (self.size - self.wholes) - total / self.size
        return np.asarray(moved, np.float64)


def estimate(calls: Sequence[Score]) -> Mapping[str, Estimate]:
    """Each of `ALL_RATES`, from each call's score."""
    return {
        rate: _f(calls) if rate == "f" else _rate(_ratio(calls, rate), _is_share(rate))
        for rate in ALL_RATES
    }


def per_thousand(calls: Sequence[tuple[int, int]]) -> Estimate:
    """A rate per 1,000 words, from each call's (count, words)."""
    return _mapped(_rate(_Ratio.of(calls), is_share=False), lambda rate: 1000 * rate)


def difference(first: Sequence[Score], second: Sequence[Score]) -> Mapping[str, Estimate]:
    """`first` minus `second` in each of `ALL_RATES`. Both list the same calls in the same order."""
    return {
        rate: _difference(_ratio(first, rate), _ratio(second, rate), _is_share(rate))
        for rate in ALL_RATES
    }


def _ratio(calls: Sequence[Score], rate: str) -> _Ratio:
    return _Ratio.of([_RATIOS[rate](call) for call in calls])


def _is_share(rate: str) -> bool:
    """Whether the rate ends at 1. Insertions can take a WER past it."""
    return not rate.endswith("wer")


def _rate(ratio: _Ratio, is_share: bool) -> Estimate:
    """Wilson's score interval, or Poisson's, at Korn and Graubard's effective sample size."""
    value = ratio.value
    if value is None or ratio.calls < 2:
        return Estimate(value, None, ratio.calls)
    of_one_trial = value * (1 - value * is_share)  # Binomial or Poisson variance.
    variance = _variance(ratio.shifts(), ratio.calls)
    # The design effect. A rate at the end of its range shows no variance from which to find it.
    effect = variance / of_one_trial * ratio.size if of_one_trial else 1
    # z² over the effective size, which is never more than the real one.
    weight = max(_t(ratio.wholes) ** 2 * effect, _Z**2) / ratio.size
    centre, margin = value + weight / 2, math.sqrt(weight * of_one_trial + weight**2 / 4)
    low, high = ((centre + side * margin) / (1 + weight * is_share) for side in (-1, 1))
    ends = (low if value else 0.0, 1.0 if is_share and value == 1 else high)  # Despite rounding.
    return Estimate(value, ends, ratio.calls)


def _f(calls: Sequence[Score]) -> Estimate:
    """F is not a share of trials, but it rises with one: hits among hits and errors."""
    hits = _Ratio.of([(s.tp, s.tp + s.fp + s.fn) for s in calls])
    found = _mapped(_rate(hits, is_share=True), lambda share: 2 * share / (1 + share))
    return Estimate(sum(calls, Score()).f, found.interval, found.calls)


def _difference(first: _Ratio, second: _Ratio, is_share: bool) -> Estimate:
    """Student's interval. Swapping the two mirrors it exactly."""
    calls = min(first.calls, second.calls)
    value = None if first.value is None or second.value is None else first.value - second.value
    if value is None or calls < 2:
        return Estimate(value, None, calls)
    variance = _variance(first.shifts() - second.shifts(), max(first.calls, second.calls))
    # The rule of three: systems that never disagree in n trials may yet differ by 3 / n.
    unseen = 3 / min(first.size, second.size)
    margin = math.hypot(_t(first.wholes + second.wholes) * math.sqrt(variance), unseen)
    most = 1.0 if is_share else math.inf
    return Estimate(value, (max(value - margin, -most), min(value + margin, most)), calls)


def _variance(shifts: NDArray[np.float64], calls: int) -> float:
    return float(shifts @ shifts) * (calls - 1) / calls


def _t(sizes: NDArray[np.float64]) -> float:
    """The 97.5% point of Student's t. Uneven calls count as fewer, by Kish's formula."""
    freedom = min(float(sizes.sum() ** 2 / (sizes @ sizes)), int(np.count_nonzero(sizes)) - 1)
    # If t = sqrt(freedom) tan(angle), the angle's density goes as cos(angle) ** (freedom - 1).
    angles = np.linspace(0, min(math.pi / 2, 8 / math.sqrt(freedom)), 500)
    areas = np.cumsum(np.cos((angles[:-1] + angles[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * areas[-1], areas, angles[1:]))


def _mapped(found: Estimate, rising: Callable[[float], float]) -> Estimate:
    value = None if found.value is None else rising(found.value)
    ends = found.interval and (rising(found.interval[0]), rising(found.interval[1]))
    return Estimate(value, ends, found.calls)
