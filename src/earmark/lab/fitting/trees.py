"""Fitting the decision's trees, in the form that `Forest` reads."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from earmark.biasing.search.features import Features
from earmark.lab.fitting.examples import Trial

DEPTH, TREES = 4, 300
# The degraded copies repeat the clean clips. The few neighbours stand for the costliest errors.
SET_WEIGHTS = {"telephone": 0.5, "noise": 0.5, "books": 0.5, "neighbours": 2.0}
# The long list repeats the true terms. The three lists of look-alikes together weigh as much as
# the true lists do: the prior is that a rare word near a term is as likely to be another word.
LIST_WEIGHTS = {"local": 0, "long": 0.5, "decoys": 0.6, "lookalike": 0.6, "second": 0.4, "invented": 0.5}
MISPLACED_WEIGHT = 0.3  # Such a candidate loses to a better placing of its term anyway.
# Fixing these directions keeps the trees from learning accidents of so small a set.
AGAINST = (
    "letter_edits letter_distance sound_edits sound_distance consonant_edits broad_consonant_edits "
    "phones_apart syllables_apart first_sound_differs last_sound_differs term_zipf decoded_zipf "
    "decoded_is_word inflected pair list_size loss spelling_loss acoustic_loss term_doubt "
    "other_tokens ctc_term_loss ctc_margin"
).split()
FOR = "letters shared_words capital doubt rival_margin rival_loss".split()
PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.05,
    "max_depth": DEPTH,
    "num_leaves": 2**DEPTH,
    "min_data_in_leaf": 15,
    "lambda_l2": 2,
    "feature_fraction": 0.3,
    "use_missing": False,
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbose": -1,
}


def fit(trials: Sequence[Trial], with_ctc: bool) -> dict[str, Any]:
    import lightgbm

    names = [name for name in Features._fields if with_ctc or not name.startswith("ctc_")]
    rows = [
        (case.features, bool(label), weight * (MISPLACED_WEIGHT if label is None else 1))
        for trial in trials
        if (weight := SET_WEIGHTS.get(trial.set, 1) * LIST_WEIGHTS.get(trial.context, 1))
        for case, label in zip(trial.cases, trial.labels, strict=True)
        if case.features.english or not with_ctc
    ]
    values, labels, weights = map(np.array, zip(*rows, strict=True))
    table = values[:, [Features._fields.index(name) for name in names]]
    directions = [(name in FOR) - (name in AGAINST) for name in names]
    model = lightgbm.train(
        PARAMETERS | {"monotone_constraints": directions},
        lightgbm.Dataset(table, labels, weight=weights),
        TREES,
    )
    trees = [flattened(tree["tree_structure"]) for tree in model.dump_model()["tree_info"]]
    return {"features": names, "trees": trees}


def flattened(root: Mapping[str, Any]) -> list[list[float]]:
    """Columns, thresholds and leaves, level by level. An early leaf is copied to both sides."""
    level, columns, thresholds = [root], [], []
    for _ in range(DEPTH):
        columns += [node.get("split_feature", 0) for node in level]
        thresholds += [round(node.get("threshold", 0), 3) for node in level]
        level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
    return [columns, thresholds, [round(node["leaf_value"], 3) for node in level]]
