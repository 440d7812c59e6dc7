"""Fitting the decision's networks to weighted examples."""

import random
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from earmark.biasing.search.features import Features
from earmark.lab.fitting.examples import Example, Said

# Chosen by held-out log loss, which a second layer or tanh units make worse.
MEMBERS, HIDDEN_UNITS = 5, 24
_EPOCHS, _ROWS_A_STEP, _LEARNING_RATE, _WEIGHT_DECAY = 15, 256, 0.01, 0.1
# Copies of a clip under several conditions count less, and so do the many terms of `books`.
SET_WEIGHTS = {"names": 0.7, "books": 0.3}
# How likely each kind of list is taken to be, against the true one.
LIST_WEIGHTS = {
    "nearest": 0.2,
    "second": 0.1,
    "invented": 0.1,
    "neighbour": 1.0,
    "long": 1.5,
    "decoys": 4.0,
}
SHORT_LIST_WEIGHT = 0.4
# Whoever gives only a few terms is surer of them.
SHORT_LOOKALIKE_WEIGHT = 0.2
# The sets were made round rare words, and Parakeet has met their texts. So a word that no list of
# frequencies holds is right far more often in them than in real use.
UNKNOWN_WORD_WEIGHT = 0.2
_DECIMALS = 4

Row = tuple[Features, Said, float]
"""A case, its label and its weight."""


def rows(example: Example) -> Iterator[Row]:
    """Each case as it was searched, and again for a list of the terms said and a few others."""
    row = example.clip.row
    weight = SET_WEIGHTS.get(example.clip.set, 1) * LIST_WEIGHTS.get(example.context, 1)
    dice = random.Random(example.result.text)
    others = dice.sample(row["keywords"], min(dice.choice((0, 0, 1, 3, 8)), len(row["keywords"])))
    short = {*row["dictionary"], *others}
    for case, (said, _) in zip(example.cases, example.labels, strict=True):
        is_unknown = said == Said.DECODED and not case.features.decoded_zipf
        share = weight * (
            UNKNOWN_WORD_WEIGHT if is_unknown and not case.features.term_capital else 1
        )
        yield case.features, said, share
        if short and example.swaps:
            yield case.in_list_of(len(short)).features, said, share * SHORT_LOOKALIKE_WEIGHT
        elif example.context == "global" and case.candidate.entries[0].term.text in short:
            yield case.in_list_of(len(short)).features, said, share * SHORT_LIST_WEIGHT


def fit(found: Iterable[Row], members: int = MEMBERS) -> dict[str, Any]:
    """A network in the form that `Network` reads. Its inputs are the features that vary.

    It is several side by side, and gives the mean of their logits.
    """
    values, labels, weights = map(np.array, zip(*found, strict=True))
    varies = np.flatnonzero(np.ptp(values, axis=0))
    table = values[:, varies]
    lowest, highest = table.min(axis=0), table.max(axis=0)
    mean, spread = table.mean(axis=0), table.std(axis=0)
    x, y = torch.tensor((table - mean) / spread).float(), torch.tensor(labels)
    fitted = [_member(x, y, torch.tensor(weights).float(), seed) for seed in range(members)]
    first, biases, second, output_biases = zip(*fitted, strict=True)
    unscaled = np.vstack(first).T / spread[:, None]
    return {
        "inputs": {
            Features._fields[at]: {
                "lowest": _stored(a),
                "highest": _stored(b),
                "weights": _stored(row),
            }
            for at, a, b, row in zip(varies, lowest, highest, unscaled, strict=True)
        },
        "biases": _stored(np.hstack(biases) - mean @ unscaled),
        "output_weights": _stored(np.hstack(second).T / members),
        "output_biases": _stored(np.mean(output_biases, axis=0)),
    }


def _member(x: torch.Tensor, y: torch.Tensor, weights: torch.Tensor, seed: int) -> list[Any]:
    torch.manual_seed(seed)
    hidden, output = (
        torch.nn.Linear(x.shape[1], HIDDEN_UNITS),
        torch.nn.Linear(HIDDEN_UNITS, len(Said)),
    )
    parameters = [*hidden.parameters(), *output.parameters()]
    batches = [each for _ in range(_EPOCHS) for each in torch.randperm(len(x)).split(_ROWS_A_STEP)]
    optimizer = torch.optim.AdamW(parameters, weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, len(batches))
    for batch in batches:
        losses = functional.cross_entropy(
            output(hidden(x[batch]).relu()), y[batch], reduction="none"
        )
        optimizer.zero_grad()
        (losses * weights[batch]).mean().backward()
        optimizer.step()
        schedule.step()
    return [each.detach().numpy() for each in parameters]


def _stored(values: Any) -> Any:
    return np.round(np.asarray(values, float), _DECIMALS).tolist()
