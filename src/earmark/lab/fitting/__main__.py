"""Fit the decision's weights, and score them on speakers that they were not fitted to.

    python -m earmark.lab.fitting DATA --out src/earmark/biasing/search/weights.json

DATA holds `names.parquet`, `synthetic.parquet`, `plain.parquet`, `terms-1782.txt` and `calls/`.
The installed weights decide which candidates are seen, so a new fit can differ a little from them.
"""

import argparse
import json
from collections import defaultdict
from itertools import chain
from pathlib import Path

import numpy as np

from earmark.biasing.search.decision import Features
from earmark.biasing.search.matches import with_repeats
from earmark.biasing.search.term_search import changes
from earmark.files import write_atomically
from earmark.lab.fitting.examples import FOLDS, SETS, Trial, calls, clips, trials
from earmark.recognition.models import DualModel, TdtModel
from earmark.scoring import Score, score
from earmark.transcript.edits import edited_text

RIDGE = 0.3
# The degraded copies repeat the clean clips, and the long list repeats their true terms.
SET_WEIGHTS = {"telephone": 0.5, "noise": 0.5}
LIST_WEIGHTS = {"local": 0.0, "global": 1.0, "long": 0.5, "decoys": 0.6}
MISPLACED_WEIGHT = 0.3  # Such a candidate loses to a better placing of its term anyway.
# The sets hold almost no plurals of terms, so this weight is set: one mention in twenty is one.
INFLECTED = -8.0


def fit(found: list[Trial]) -> Features:
    """Logistic regression by Newton's method, scaled so that a nat of loss weighs -1."""
    rows = [(t, c, label) for t in found for c, label in zip(t.cases, t.labels, strict=True)]
    rows = [row for row in rows if not row[1].features.inflected]
    x = np.array([[*case.features, max(case.hypothesis.loss, 0)] for _, case, _ in rows])
    y = np.array([bool(label) for _, _, label in rows])
    weight = np.array([SET_WEIGHTS.get(t.set, 1) * LIST_WEIGHTS[t.context] for t, _, _ in rows])
    weight *= [MISPLACED_WEIGHT if label is None else 1 for _, _, label in rows]
    ridge = np.diag(RIDGE * x.var(axis=0) + 1e-6)
    slopes = np.zeros(x.shape[1])
    for _ in range(30):
        p = 1 / (1 + np.exp(-np.clip(x @ slopes, -30, 30)))
        curvature = (x.T * (weight * p * (1 - p))) @ x + ridge
        slopes -= np.linalg.solve(curvature, x.T @ (weight * (p - y)) + ridge @ slopes)
    return Features(*(slopes[:-1] / -slopes[-1]).round(1).tolist())._replace(inflected=INFLECTED)


def cross_validate(found: list[Trial]) -> None:
    """The calls only train: their edited transcripts are too loose to score a window against."""
    weights = [fit([trial for trial in found if trial.fold != fold]) for fold in range(FOLDS)]
    totals: dict[tuple[str, str], Score] = defaultdict(Score)
    for t in found:
        if t.context != "long" and t.set != "calls":
            matches = t.search.decide(t.text, t.said, t.cases, weights[t.fold])
            text = edited_text(t.text, changes(t.text, with_repeats(t.text, t.runs, matches)))
            totals[t.set, t.context] += score(t.reference, text, t.terms)
    for (name, terms), total in totals.items():
        print(
            f"{name:<10} {terms:<7} F {total.f or 0:.3f}  "
            f"TP {total.tp:3}  FP {total.fp:2}  FN {total.fn:2}  WER {total.wer:.2%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    stored: dict[str, object] = {"format": 1}
    for name, kind in (("tdt", TdtModel), ("with_ctc", DualModel)):
        model = kind(None, None, "cpu")
        sets = [clips(model, arguments.data, each) for each in SETS]
        if not model.ctc:
            sets.append(calls(model, arguments.data))
        found = [trial for clip in chain(*sets) for trial in trials(model, clip)]
        print(name)
        cross_validate(found)
        stored[name] = fit(found)._asdict()
    write_atomically(arguments.out, json.dumps(stored, indent=2) + "\n")


if __name__ == "__main__":
    main()
