"""Linear discriminant analysis with shrinkage, where each class is a clip and has two halves."""

from collections.abc import Sequence

import numpy as np

from earmark.decoding.pieces import Floats

# These three gave the fewest errors on pairs of held-out voices.
DIMENSIONS = 64
_SHRINKAGE = 0.8
# Directions that part voices well count for a little more, up to the weight of the sixth. Those
# before it are mostly sex and bandwidth, which need no help.
_EMPHASIS, _MOST_EMPHASISED = 0.15, 5


def fit(groups: Sequence[Floats]) -> tuple[Floats, Floats]:
    """A weight and a bias, from groups of (clip, half, width).

    What sets one group apart from another, such as a telephone line, is not learnt as a voice.
    The scale puts a clip's two halves at a mean squared distance of 1.
    """
    halves = np.concatenate(groups)
    mean, spread = halves.mean(axis=(0, 1)), halves.std(axis=(0, 1))
    differences = (halves[:, 0] - halves[:, 1]) / spread
    centres = np.concatenate([g.mean(axis=1) - g.mean(axis=(0, 1)) for g in groups]) / spread

    within = differences.T @ differences / len(differences)
    within += _SHRINKAGE * within.diagonal().mean() * np.eye(len(within))
    whitening = np.linalg.inv(np.linalg.cholesky(within)).T
    whitened = centres @ whitening
    variances, directions = np.linalg.eigh(whitened.T @ whitened)
    variances, directions = variances[::-1][:DIMENSIONS], directions[:, ::-1][:, :DIMENSIONS]

    weight = whitening @ directions
    weight *= np.clip(variances, 0, variances[_MOST_EMPHASISED]) ** _EMPHASIS
    weight /= np.sqrt(np.square(differences @ weight).sum(axis=1).mean())
    weight /= spread[:, None]
    return weight, -mean @ weight
