"""Fit the projection from the Parakeet encoder's early layers to speaker embeddings.

    python -m earmark.lab.fitting.speakers DATA --out src/earmark/models/voices.npz

DATA holds the development sets that docs/figures.md describes. The installed file plays no part.
"""

import argparse
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from numpy.random import Generator

from earmark.audio import SAMPLE_RATE, Recording, Samples
from earmark.audio.levels import loudness
from earmark.decoding.pieces import Floats
from earmark.files import write_atomically
from earmark.lab.fitting.degrading import telephone
from earmark.models.probe import Probe
from earmark.models.readout import EarlyLayers

SETS = ("voices", "languages", "plain")

_SHORTEST_SECONDS, _LONGEST_SECONDS = 1.6, 5.12
_VOICES_IN_WINDOW = {1: 0.3, 2: 0.25, 3: 0.15, 5: 0.15, 9: 0.15}
_LEVEL, _LONGEST_PAUSE_FRAMES = 0.05, 5


# These settings gave the fewest errors on pairs of held-out voices.
DIMENSIONS = 64
_SHRINKAGE = 0.8
# Directions that separate speakers well get a little more weight, capped at that of the sixth.
# The first five mostly encode sex and bandwidth, which need no emphasis.
_EMPHASIS, _MOST_EMPHASISED = 0.15, 5

# Counted from 0. Of the first six layers, these separated held-out voices as well as any more did.
LAYERS = (3, 5)


def read_clips(paths: Sequence[Path]) -> list[Samples]:
    """The speech in each row of Parquet files that have an `audio` column."""
    clips = []
    for path in paths:
        for row in pq.read_table(path, columns=["audio"]).to_pylist():
            samples = trimmed(Recording(io.BytesIO(row["audio"]["bytes"])).read())
            if len(samples) >= _SHORTEST_SECONDS * SAMPLE_RATE:
                clips.append(samples[: int(_LONGEST_SECONDS * SAMPLE_RATE)])
    return clips


def trimmed(samples: Samples) -> Samples:
    """The samples without leading and trailing silence."""
    decibels, hop = loudness(samples), SAMPLE_RATE // 100
    loud = np.flatnonzero(decibels > np.percentile(decibels, 95) - 20)
    return samples[loud[0] * hop : (loud[-1] + 1) * hop]


def examples(
    encoder: EarlyLayers, clips: Sequence[Samples], condition: str, random: Generator
) -> Floats:
    """(clip, half, width): the mean encoder frame of each half of each clip.

    `condition` is clean, room or telephone. Features are normalised over a window and attention
    mixes its voices, so a clip's halves go into different windows, beside other speakers. The fit
    then learns to ignore that difference.
    """
    halves = []
    for clip in clips:
        heard = _reverberated(clip, random) if condition == "room" else clip
        heard = heard * (_LEVEL * _gain(random.normal(0, 3)) / float(heard.std()))
        size = len(heard) // encoder.hop // 2 * encoder.hop
        halves.append((heard[:size], heard[size : 2 * size]))
    first, second = (
        dict(_encoded(encoder, side, condition, random)) for side in zip(*halves, strict=True)
    )
    return np.array([(first[index], second[index]) for index in range(len(clips))])


def _encoded(
    encoder: EarlyLayers, parts: Sequence[Samples], condition: str, random: Generator
) -> Iterator[tuple[int, Floats]]:
    """Each part's index and mean frame, from windows that hold a few parts at random."""
    waiting, hop = random.permutation(len(parts)).tolist(), encoder.hop
    while waiting:
        count = random.choice(list(_VOICES_IN_WINDOW), p=list(_VOICES_IN_WINDOW.values()))
        chosen, waiting = waiting[:count], waiting[count:]
        pauses = random.integers(0, _LONGEST_PAUSE_FRAMES + 1, len(chosen) + 1) * hop
        window, spans = np.zeros(pauses[0]), []
        for index, pause in zip(chosen, pauses[1:], strict=True):
            part = parts[index] * _gain(random.normal(0, 2))
            spans.append(slice(len(window) // hop, (len(window) + len(part)) // hop))
            window = np.concatenate([window, part, np.zeros(pause)])
        frames = encoder.encode(_recorded(window.astype(np.float32), condition, random))
        for index, span in zip(chosen, spans, strict=True):
            yield index, frames[span].mean(axis=0)


def _recorded(window: Samples, condition: str, random: Generator) -> Samples:
    """Add coloured noise, and for `telephone` a narrow band and a codec."""
    hertz = np.maximum(np.fft.rfftfreq(len(window), 1 / SAMPLE_RATE), 50)
    spectrum = np.fft.rfft(random.standard_normal(len(window))) / hertz ** random.uniform(0.3, 1)
    noise = np.fft.irfft(spectrum, len(window))
    decibels_down = random.uniform(12, 35) if condition == "room" else random.uniform(30, 60)
    noisy: Samples = (window + noise / noise.std() * _LEVEL * _gain(-decibels_down)).astype("f")
    if condition == "telephone":
        return telephone(noisy)[: len(window)]
    return noisy


def _reverberated(clip: Samples, random: Generator) -> Samples:
    """The direct sound, then echoes that fall by 60 dB in 0.2 to 0.7 s."""
    length = int(random.uniform(0.2, 0.7) * SAMPLE_RATE)
    response = random.standard_normal(length) * np.logspace(0, -3, length)
    response *= _gain(random.uniform(-12, 3)) / np.linalg.norm(response)
    response[0] = 1
    size = 1 << (len(clip) + length).bit_length()
    heard = np.fft.irfft(np.fft.rfft(clip, size) * np.fft.rfft(response, size))
    return heard[: len(clip)].astype(np.float32)


def _gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def fit(groups: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Linear discriminant analysis with shrinkage, where each clip is a class with two samples.

    Takes groups of (clip, half, width), and returns a weight and a bias. Each group is centred, so
    its condition, such as a telephone line, is not learnt as a voice. The scale puts a clip's two
    halves at a mean squared distance of 1.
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    encoder, random = EarlyLayers(LAYERS, None, arguments.threads), np.random.default_rng(0)
    clips = read_clips([arguments.data / f"{name}.parquet" for name in SETS])
    groups = []
    for condition, chosen in (("clean", clips), ("room", clips[::2]), ("telephone", clips[1::2])):
        groups.append(examples(encoder, chosen, condition, random))
        print(f"{condition}: {len(chosen)} clips", flush=True)
    weight, bias = fit(groups)
    write_atomically(arguments.out, Probe(LAYERS, weight, bias, encoder.fingerprint).to_bytes())


if __name__ == "__main__":
    main()
