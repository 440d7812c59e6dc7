"""Clips of the benchmark's length, made by joining the shorter ones of `names.parquet`."""

from pathlib import Path

import numpy as np

from earmark.audio import SAMPLE_RATE, encode
from earmark.lab.dataset import open_dataset

SECONDS = 15


def stretches(data: Path, count: int) -> list[tuple[bytes, list[str]]]:
    """WAV files, each with the global list of the last clip in it."""
    dataset = open_dataset(str(data / "names.parquet"))
    made, held = [], np.zeros(0, np.float32)
    for clip, samples in dataset.audio(dataset.clips):
        held = np.concatenate([held, samples])
        if len(held) >= SECONDS * SAMPLE_RATE:
            stretch, held = np.split(held, [SECONDS * SAMPLE_RATE])
            made.append((encode(stretch, "wav", "pcm_s16le"), list(clip.keywords)))
        if len(made) == count:
            break
    return made
