"""Fitting the decision network, and cross-validating it on held-out speakers and words."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from earmark.biasing.search.features import Features
from earmark.biasing.search.matches import changes, choose
from earmark.biasing.search.network import Network
from earmark.lab.fitting.examples import FOLDS, Example
from earmark.language.text import letters
from earmark.scoring import Score, score
from earmark.transcript.edits import Edit, edited_text

# Chosen by held-out log loss, which was lower than that of logistic regression or boosted trees.
MEMBERS, HIDDEN_UNITS, PENALTY, STEPS = 3, 16, 10.0, 150
# Sample weights by dataset. `telephone` and `noise` are copies of clean clips, so they count less.
# `neighbours` is small, but holds the costliest error: one real name written for another.
SET_WEIGHTS = {"telephone": 0.5, "noise": 0.5, "books": 0.5, "neighbours": 2.0}
# Sample weights by list. `long` repeats the true terms. The three look-alike lists together weigh
# as much as the true lists: a rare word that resembles a term is taken as even odds to be the term.
LIST_WEIGHTS = {
    "local": 0,
    "long": 0.5,
    "decoys": 0.6,
    "lookalike": 0.6,
    "second": 0.4,
    "invented": 0.5,
}
MISPLACED_WEIGHT = 0.3  # For a candidate that a better span for the same term beats anyway.
MISSPELT_WEIGHT = 0.15  # For a look-alike that would replace a name that is already wrong.
UNSEEN_WEIGHT = 0.25  # For a wrong candidate that would replace a word unknown to wordfreq.
_DECIMALS = 5
SURE = 0.9  # Corrections of this confidence or more are counted apart in the report.


def fit(examples: Sequence[Example], with_ctc: bool) -> dict[str, Any]:
    """Fit the network, and return its weights in the form that `Network` reads."""
    names = [name for name in Features._fields if with_ctc or not name.startswith("ctc_")]
    rows = [row for example in examples for row in _rows(example) if row[0].english or not with_ctc]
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


def _rows(example: Example) -> Iterator[tuple[Features, bool, float]]:
    """Each case with its label and its weight."""
    said = set(map(letters, example.clip.text.split()))
    for case, label in zip(example.cases, example.labels, strict=True):
        known = case.features
        weight = SET_WEIGHTS.get(example.set, 1) * LIST_WEIGHTS.get(example.context, 1)
        is_lookalike = case.candidate.entries[0].term.text in example.listed.swaps.values()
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


def held_out_odds(examples: Sequence[Example], with_ctc: bool) -> list[list[float]]:
    """For each example's cases, log-odds from a network that was fitted to the other folds."""
    networks = [
        Network.of(
            fit([each for each in examples if each.fold != fold], with_ctc), Features._fields
        )
        for fold in range(FOLDS)
    ]
    return [networks[each.fold]([case.features for case in each.cases]) for each in examples]


def report(
    examples: Sequence[Example], odds: Iterable[Sequence[float]], strength: float = 1.0
) -> Iterator[str]:
    """Lines of keyword scores and counts of harm, for each dataset and list."""
    totals: dict[tuple[str, str], Score] = defaultdict(Score)
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for example, values in zip(examples, odds, strict=True):
        found = [
            case.match(example.text, at) for case, at in zip(example.cases, values, strict=True)
        ]
        verdict = choose(example.text, example.runs, [*example.mentioned, *found], strength)
        written, suggested = (changes(example.text, each) for each in verdict)
        kind = (
            f" {example.clip.call}" if example.set == "neighbours" and example.listed.swaps else ""
        )
        key = example.set + kind, example.context
        if example.listed.swaps:
            counts[key].update(_overwritten(example, written))
        else:
            totals[key] += _score(example, written)
            counts[key].update(_changes(example, written, suggested))
    for key, count in counts.items():
        line = "{:<20} {:<10}".format(*key)
        if total := totals.get(key):
            line += f"F {total.f or 0:.3f}  TP {total.tp:3}  FP {total.fp:2}  FN {total.fn:3}  "
        yield line + ", ".join(f"{name} {count[name]}" for name in sorted(+count))


def _score(example: Example, edits: Sequence[Edit]) -> Score:
    return score(example.clip.text, edited_text(example.text, edits), example.listed.terms)


def _overwritten(example: Example, edits: Sequence[Edit]) -> Iterator[str]:
    """Labels to count: was each name right unaided, and was its look-alike written over it?"""
    for said, listed in example.listed.swaps.items():
        kind = "right" if score(example.clip.text, example.text, [said]).tp else "misspelt"
        yield kind
        if any(edit.term == listed for edit in edits):
            yield f"{kind} overwritten"


def _changes(example: Example, written: Sequence[Edit], suggested: Sequence[Edit]) -> Iterator[str]:
    plain, final = _score(example, []), _score(example, written)
    if final.errors > plain.errors or final.fp > plain.fp:
        yield "clips worse"
    for edit in written:
        alone = _score(example, [edit])
        yield "corrections"
        if (edit.confidence or 0) >= SURE:
            yield "sure" if alone.fp <= plain.fp and alone.tp >= plain.tp else "sure but wrong"
    for edit in suggested:
        yield "suggested" if _score(example, [edit]).tp > plain.tp else "wrongly suggested"
