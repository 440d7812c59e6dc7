"""How often the report's 95% intervals hold the true value, on simulated calls.

    python -m benchmarks.coverage

Each cell has the mean coverage over `RATES` and `TERMS_A_CALL`, the lowest, and the mean width.
The last column is how often two equal systems are said to differ in F or in WER, at the worst.
"""

from collections import defaultdict
from itertools import product

import numpy as np

from earmark.lab.report.intervals import difference, estimate
from earmark.scoring import Score

CALLS = (2, 3, 5, 10, 20, 50)
RATES = (0.5, 0.8, 0.95, 0.99)
TERMS_A_CALL = (4, 26)
TRIALS = 300

# As in one recogniser's output on 27 Earnings-22 calls, which have 26 terms each on average.
SIZE_SPREAD = 1.2  # The standard deviation of the logarithm of a call's number of terms.
WORDS_A_TERM = 18
TERM_CORRELATION, WORD_CORRELATION = 0.1, 0.02  # Between two errors in a call.

KEPT = 0.7  # The share of errors that the better system still makes.


def simulated(random, calls, rate, terms_a_call):
    """Each call's score for a system, and for two that are better than it and equal to each other.

    The first system's precision, recall and F are `rate`, and its WER is 1 - `rate`.
    """

    def some(counts, share, correlation):
        scale = 1 / correlation - 1
        return random.binomial(counts, random.beta(share * scale, (1 - share) * scale, calls))

    centre = np.log(terms_a_call) - SIZE_SPREAD**2 / 2
    terms = np.ceil(random.lognormal(centre, SIZE_SPREAD, calls)).astype(int)
    words = terms * WORDS_A_TERM
    wrong = [some(terms, 1 - rate, TERM_CORRELATION) for _ in ("misses", "false alarms")]
    wrong.append(some(words, 1 - rate, WORD_CORRELATION))
    better = ([some(each, KEPT, TERM_CORRELATION) for each in wrong] for _ in range(2))
    return [
        [
            Score(errors=errors, words=length, tp=said - fn, fp=fp, fn=fn)
            for said, length, fn, fp, errors in np.array([terms, words, *system]).T.tolist()
        ]
        for system in (wrong, *better)
    ]


def measure(calls, rate, terms_a_call, trials):
    """Each measure's coverage and mean width, and how often equal systems are said to differ."""
    random = np.random.default_rng([calls, round(100 * rate), terms_a_call])
    gain = (1 - rate) * (1 - KEPT)
    truths = {"precision": rate, "recall": rate, "f": rate, "wer": 1 - rate}
    gains = {"f": gain, "wer": -gain}
    held, marked = defaultdict(list), defaultdict(int)
    for _ in range(trials):
        plain, better, twin = simulated(random, calls, rate, terms_a_call)
        rates, paired, equal = estimate(plain), difference(better, plain), difference(better, twin)
        found = [(name, rates[name], truth) for name, truth in truths.items()]
        found += [(f"Δ {name}", paired[name], truth) for name, truth in gains.items()]
        for name, each, truth in found:
            if each.interval:
                low, high = each.interval
                held[name].append((low <= truth <= high, high - low))
        for name in gains:
            marked[name] += abs(equal[name].sign)
    means = {name: np.mean(each, axis=0) for name, each in held.items()}
    return means, max(marked.values()) / trials


def main():
    names = "precision", "recall", "f", "wer", "Δ f", "Δ wer"
    print("calls", *(f"{name:>14}" for name in names), "  false")
    for calls in CALLS:
        settings = [measure(calls, *each, TRIALS) for each in product(RATES, TERMS_A_CALL)]
        cells = []
        for name in names:
            coverage, width = np.transpose([means[name] for means, _ in settings])
            cells.append(f"{coverage.mean():.0%} {coverage.min():.0%} {width.mean():.2f}")
        false = max(share for _, share in settings)
        print(f"{calls:>5}", *(f"{cell:>14}" for cell in cells), f"{false:7.1%}", flush=True)


if __name__ == "__main__":
    main()
