"""Choose how the default encoder is pruned and smoothed, and write that into the package.

    python -m earmark.lab.fitting.calibrating DATA --cache DIR

DATA holds the sets that docs/figures.md describes. The measurements, about 3 GB, are kept in DIR
for the next run. The installed calibration plays no part. It needs the `torch` extra.
"""

import argparse
import pickle
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

import earmark
from earmark.decoding.pieces import Floats
from earmark.decoding.transducer import Transducer
from earmark.files import write_atomically
from earmark.lab.fitting.activity import NOISE, Activity, Speech, activities, speech
from earmark.lab.fitting.sensitivity import Measures, sensitivities
from earmark.models.calibration import Calibration
from earmark.models.graph import Weights
from earmark.models.manifest import file_digest
from earmark.models.parakeet import FILES, ParakeetTdt
from earmark.models.pruning import BLOCKS, COLUMNS_IN_BLOCK, Cut, KeyCut
from earmark.models.readout import Units
from earmark.models.scheduling import Scheduler
from earmark.models.smoothing import Smoothing
from earmark.models.store import download

KEPT = 0.8  # Of the feed-forward units. docs/figures.md says what fewer would cost.
# The time that these take, where a feed-forward unit's is 1. They are from a profile.
_CHANNEL_TIME, _KEY_DIMENSION_TIME = 1.8, 0.8
_RANK = 8  # Twice this takes twice the space, and gains little.
# Of the kept units' mean variance. With less, weak units get weights that magnify their rounding.
_RIDGE = 0.3
_WINDOWS_FOR_GRADIENTS = {"english": 2, "known": 1, "unknown": 0}  # From each group.


def measured(
    source: Path, decoder: Transducer, groups: Speech
) -> tuple[dict[str, Activity], dict[str, Measures]]:
    counts = {group: _WINDOWS_FOR_GRADIENTS[group.kind] for group in groups}
    counts[NOISE] = 0  # It has no tokens to take gradients from.
    with TemporaryDirectory() as scratch:
        units = Units(source, Path(scratch))
        windows = [units.features(each) for g in groups for each in groups[g][: counts[g]]]
        measures = sensitivities(source, decoder, windows)
        return activities(units.encode, groups), measures


def calibrated(
    source: Path, activity: Mapping[str, Activity], measures: Mapping[str, Measures], kept: float
) -> Calibration:
    """Every part stays whose loss would cost more, for its time, than the last unit that stays."""
    path, cuts = source / "model.safetensors", {}
    costs = {block: each.variance * measures[block]["units"] for block, each in activity.items()}
    feed_forward = [each for block, each in costs.items() if "feed_forward" in block]
    least = float(np.quantile(np.concatenate(feed_forward), 1 - kept))
    for block, cost in costs.items():
        kind = block.rpartition(".")[2]
        if not (stays := _worth(cost, least * (_CHANNEL_TIME if kind == "conv" else 1))).all():
            weight, _ = Weights(path).linear(f"{block}.{BLOCKS[kind].last}")
            cuts[block] = folded(stays, weight, activity[block])
    key_cuts = {
        block: cut
        for block, each in measures.items()
        if "keys" in each and (cut := _key_cut(each["keys"], least * _KEY_DIMENSION_TIME))
    }
    smoothings = {block: _smoothing(each) for block, each in measures.items()}
    return Calibration(path.stat().st_size, file_digest(path), cuts, key_cuts, smoothings)


def _worth(costs: Floats, least: float) -> NDArray[np.bool_]:
    count = max(round(np.count_nonzero(costs > least) / COLUMNS_IN_BLOCK), 1) * COLUMNS_IN_BLOCK
    return np.asarray((-costs).argsort().argsort() < count)


def _key_cut(costs: Floats, least: float) -> KeyCut | None:
    """`costs` has a row for each head, and all keep the same size. None if that is the whole."""
    heads, whole = costs.shape
    sizes = [*range(COLUMNS_IN_BLOCK, whole, COLUMNS_IN_BLOCK), whole]
    best = min(sizes, key=lambda size: float(costs[:, size:].sum()) + least * heads * size)
    return KeyCut(best) if best < whole else None


def folded(kept: NDArray[np.bool_], weight: Floats, activity: Activity) -> Cut:
    """What the dropped units wrote is predicted from the kept ones, by reduced-rank regression."""
    dropped, covariance = weight[:, ~kept], activity.covariance
    within, across = covariance[np.ix_(kept, kept)], dropped @ covariance[np.ix_(~kept, kept)]
    within[np.diag_indices_from(within)] += _RIDGE * within.diagonal().mean()
    slopes = np.linalg.solve(within, across.T).T
    left = np.linalg.eigh(slopes @ across.T)[1][:, -_RANK:]
    right = left.T @ slopes
    bias = dropped @ activity.mean[~kept] - left @ (right @ activity.mean[kept])
    return Cut(kept, bias, left, right)


def _smoothing(measures: Measures) -> Smoothing:
    """Large channels go halfway to the median, in ratio, since the weights take on the rest."""
    peaks = measures["input_peaks"]
    return Smoothing(measures["input_mean"], np.sqrt(np.maximum(peaks / np.median(peaks), 1)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--kept", type=float, default=KEPT, help="the share of feed-forward units")
    default = Path(earmark.__file__).parent / "models/calibration.npz"
    parser.add_argument("--out", type=Path, default=default)
    arguments, checkpoint = parser.parse_args(), ParakeetTdt.default
    source = download(checkpoint.location, checkpoint.revision, list(FILES))
    if not (stored := arguments.cache / "calibration.pickle").exists():
        found = measured(source, ParakeetTdt(scheduler=Scheduler(1)), speech(arguments.data))
        write_atomically(stored, pickle.dumps(found))
    with stored.open("rb") as file:
        activity, measures = pickle.load(file)
    calibration = calibrated(source, activity, measures, arguments.kept)
    write_atomically(arguments.out, calibration.to_bytes())


if __name__ == "__main__":
    main()
