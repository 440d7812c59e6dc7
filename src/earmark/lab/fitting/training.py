"""Fitting the decision's network, in the form that `Network` reads."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from earmark.biasing.search.features import Features
from earmark.lab.fitting.examples import Trial
from earmark.language.text import letters

# Chosen by held-out log loss, which was lower than that of logistic regression or boosted trees.
MEMBERS, HIDDEN_UNITS, PENALTY, STEPS = 3, 16, 10.0, 150
# The degraded copies repeat the clean clips. The few neighbours stand for the costliest errors.
SET_WEIGHTS = {"telephone": 0.5, "noise": 0.5, "books": 0.5, "neighbours": 2.0}
# The long list repeats the true terms. The three lists of look-alikes together weigh as much as
# the true lists do: the prior is that a rare word near a term is as likely to be another word.
LIST_WEIGHTS = {
    "local": 0,
    "long": 0.5,
    "decoys": 0.6,
    "lookalike": 0.6,
    "second": 0.4,
    "invented": 0.5,
}
MISPLACED_WEIGHT = 0.3  # Such a candidate loses to a better placing of its term anyway.
MISSPELT_WEIGHT = 0.15  # A name that the model misspelt is wrong with or without a look-alike.
UNSEEN_WEIGHT = 0.25  # Nor is a spelling that no word list has seen often worth keeping.
_DECIMALS = 5


def fit(trials: Sequence[Trial], with_ctc: bool) -> dict[str, Any]:
    names = [name for name in Features._fields if with_ctc or not name.startswith("ctc_")]
    rows = [row for trial in trials for row in _rows(trial) if row[0].english or not with_ctc]
    values, labels, weights = map(np.array, zip(*rows, strict=True))
    table = values[:, [Features._fields.index(name) for name in names]]
    scaler = StandardScaler().fit(table)
    members = [_member(scaler.transform(table), labels, weights, seed) for seed in range(MEMBERS)]
    return merged(members, scaler, dict(zip(names, table.T, strict=True)))


def merged(
    members: Sequence[MLPClassifier],
    scaler: StandardScaler,
    columns: dict[str, NDArray[np.float64]],
) -> dict[str, Any]:
    """One wider network on unscaled inputs, which gives the mean of the members' log-odds."""
    weights = np.hstack([each.coefs_[0] for each in members]) / scaler.scale_[:, None]
    biases = np.hstack([each.intercepts_[0] for each in members]) - scaler.mean_ @ weights
    outputs = np.hstack([each.coefs_[1].ravel() for each in members]) / len(members)
    inputs = {
        name: {"lowest": _stored(of.min()), "highest": _stored(of.max()), "weights": _stored(row)}
        for (name, of), row in zip(columns.items(), weights, strict=True)
    }
    return {
        "inputs": inputs,
        "biases": _stored(biases),
        "output_weights": _stored(outputs),
        "output_bias": _stored(np.mean([each.intercepts_[1] for each in members])),
    }


def _rows(trial: Trial) -> Iterator[tuple[Features, bool, float]]:
    """Each case with its label and its weight."""
    said = set(map(letters, trial.clip.text.split()))
    for case, label in zip(trial.cases, trial.labels, strict=True):
        known = case.features
        weight = SET_WEIGHTS.get(trial.set, 1) * LIST_WEIGHTS.get(trial.context, 1)
        is_lookalike = case.candidate.entries[0].term.text in trial.listed.swaps.values()
        is_misspelt = not said.issuperset(case.candidate.span.form.words)
        if label is None:
            weight *= MISPLACED_WEIGHT
        elif is_lookalike and is_misspelt and known.term_capital:
            weight *= MISSPELT_WEIGHT
        if not (label or known.decoded_zipf):
            weight *= UNSEEN_WEIGHT
        if weight:
            yield known, bool(label), weight


def _member(
    table: NDArray[np.float64], labels: NDArray[np.bool_], weights: NDArray[np.float64], seed: int
) -> MLPClassifier:
    model = MLPClassifier(
        (HIDDEN_UNITS,), "tanh", solver="lbfgs", alpha=PENALTY, max_iter=STEPS, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(table, labels, sample_weight=weights)


def _stored(values: Any) -> Any:
    return np.round(values, _DECIMALS).tolist()
