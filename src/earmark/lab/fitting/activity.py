"""How much each unit of the encoder varies, over hours of speech in many languages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow.parquet as pq

from earmark.audio import SAMPLE_RATE, Samples
from earmark.decoding.pieces import Floats
from earmark.lab.fitting import degrading
from earmark.lab.fitting.sets import audio
from earmark.language.codes import SCRIPTS, primary_code
from earmark.models.scheduling import cores

# Clips take these in turn. Rare words use rare units, so new clips teach more than copies would.
CONDITIONS = {
    "languages": ("clean", "babble"),
    "voices": ("clean", "telephone"),
    "names": ("clean", "steady", "telephone"),
    "plain": ("clean",),
    "books": ("clean", "babble"),
    "conversations": ("clean",),
    "calls": ("clean",),
}
# The weight of the model's other languages, of English and noise, and of all other languages.
# Those stand in for the five of the model's that have no clips.
_SHARES = {"known": 0.45, "english": 0.4, "unknown": 0.15}
_LONGEST_JOINED, _LONGEST_PAUSE = 20 * SAMPLE_RATE, SAMPLE_RATE // 2
_HELD_OUT_EVERY, _NOISE_WINDOWS = 3, 6
_FRAMES_APART = 9  # Of those that go into the covariance. Neighbours say much the same.
_WINDOWS_AT_ONCE = 64


class Group(NamedTuple):
    """Windows of one language. English has a group for each set and condition."""

    language: str
    source: str = ""

    @property
    def kind(self) -> str:
        if self.language == "en":
            return "english"
        return "known" if self.language in SCRIPTS else "unknown"


NOISE = Group("en", "noise alone")
Speech: TypeAlias = Mapping[Group, Sequence[Samples]]


class Activity(NamedTuple):
    """Of one block's units. Small groups count for more in the first two."""

    mean: Floats
    variance: Floats
    covariance: Floats


def is_calibrated_on(number: int) -> bool:
    """The other clips of each set are kept for checking."""
    return number % _HELD_OUT_EVERY != 0


def speech(data: Path) -> Speech:
    """Clips alone or joined, and some noise."""
    groups: dict[Group, list[Samples]] = defaultdict(list)
    dice = np.random.default_rng(0)
    for name, conditions in CONDITIONS.items():
        for condition in conditions:
            clips = defaultdict(list)
            for group, clip in _clips(data, name, condition):
                clips[group].append(clip)
            for group, own in clips.items():
                groups[group] += _joined(own, dice)
    noises = (degrading.steady(_LONGEST_JOINED // n, dice) for n in range(1, _NOISE_WINDOWS + 1))
    return {**groups, NOISE: [np.asarray(each / each.std() / 20, "f") for each in noises]}


def _clips(data: Path, name: str, condition: str) -> Iterable[tuple[Group, Samples]]:
    """Each with its group."""

    def wanted(number: int) -> bool:
        turn = number // _HELD_OUT_EVERY % len(CONDITIONS[name])
        return is_calibrated_on(number) and CONDITIONS[name][turn] == condition

    languages = [Group(code) for at, code in enumerate(languages_of(data, name)) if wanted(at)]
    groups = languages or repeat(Group("en", f"{name} {condition}"))
    return zip(groups, audio(data, name, condition, wanted), strict=False)


def languages_of(data: Path, name: str) -> list[str]:
    """For each clip of a set, or none if it is English."""
    if name not in ("languages", "voices"):
        return []
    return list(map(primary_code, pq.read_table(data / f"{name}.parquet")["language"].to_pylist()))


def _joined(clips: list[Samples], dice: np.random.Generator) -> Iterator[Samples]:
    while clips:
        window, most = clips.pop(), dice.integers(_LONGEST_JOINED) + _LONGEST_JOINED // 4
        while clips and len(window) + len(clips[-1]) < most:
            clip, pause = clips.pop(), np.zeros(dice.integers(_LONGEST_PAUSE), "f")
            window = np.concatenate([window, pause, clip * (window.std() / clip.std())])
        yield window


def activities(
    units_of: Callable[[Samples], Mapping[str, Floats]], groups: Speech
) -> dict[str, Activity]:
    """`units_of` gives each block's units for a window, with a row for each frame."""
    weights, sums = _weights(groups), defaultdict[str, _Sums](_Sums)
    windows = [(group, window) for group in groups for window in groups[group]]

    def summed(group: Group, window: Samples) -> dict[str, tuple[Floats, Floats]]:
        share = weights[group] * len(window) / sum(map(len, groups[group]))
        return {
            block: (
                np.array([units.mean(0), np.square(units).mean(0)]) * share,
                units[len(units) % _FRAMES_APART :: _FRAMES_APART].copy(),
            )
            for block, units in units_of(window).items()
        }

    with ThreadPoolExecutor(cores()) as pool:
        for first in range(0, len(windows), _WINDOWS_AT_ONCE):
            done = list(
                pool.map(summed, *zip(*windows[first : first + _WINDOWS_AT_ONCE], strict=True))
            )
            for block in done[0]:
                sums[block].add(*zip(*(each[block] for each in done), strict=True))
    return {block: sums.pop(block).activity() for block in list(sums)}


class _Sums:
    def __init__(self) -> None:
        self._count = 0
        self._moments = self._total = self._products = np.zeros((), np.float32)

    def add(self, moments: Sequence[Floats], frames: Sequence[Floats]) -> None:
        rows = np.concatenate(frames)
        self._moments, self._count = self._moments + sum(moments), self._count + len(rows)
        self._total, self._products = self._total + rows.sum(0), self._products + rows.T @ rows

    def activity(self) -> Activity:
        (mean, square), centre = self._moments, self._total / self._count
        covariance = self._products / self._count - np.outer(centre, centre)
        return Activity(mean, np.maximum(square - mean**2, 0), covariance.astype("f"))


def _weights(groups: Speech) -> dict[Group, float]:
    """Within its kind's share, a group counts by the square root of its length."""
    roots = {group: sum(map(len, groups[group])) ** 0.5 for group in groups}
    totals = {each.kind: sum(roots[g] for g in groups if g.kind == each.kind) for each in groups}
    whole = sum(_SHARES[kind] for kind in totals)
    return {g: _SHARES[g.kind] / whole * roots[g] / totals[g.kind] for g in groups}
