"""Copy a dataset through a telephone line or into noise, to test what carries over.

python -m benchmarks.degrade telephone names.parquet names-telephone.parquet
"""

import argparse
import io
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from earmark.audio import SAMPLE_RATE, Recording, Samples, encode

NOISE_DECIBELS_DOWN = 10


def telephone(samples: Samples, seed: int) -> bytes:
    """300 to 3,400 Hz, then Opus at 6 kb/s."""
    hertz = np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE)
    gain = np.interp(hertz, [250, 300, 3400, 3450], [0, 1, 1, 0])
    narrow = np.fft.irfft(np.fft.rfft(samples) * gain, len(samples))
    return encode(narrow.astype(np.float32), "ogg", "libopus", 6_000)


def noise(samples: Samples, seed: int) -> bytes:
    """Pink noise, 10 dB below the clip's own power."""
    white = np.fft.rfft(np.random.default_rng(seed).standard_normal(len(samples)))
    hertz = np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE)
    pink = np.fft.irfft(white / np.sqrt(np.maximum(hertz, 50)), len(samples))
    mixed = samples + pink * samples.std() / pink.std() * 10 ** (-NOISE_DECIBELS_DOWN / 20)
    return encode((mixed / max(1, np.abs(mixed).max())).astype(np.float32), "flac", "flac")


CHANNELS = {"telephone": telephone, "noise": noise}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("channel", choices=CHANNELS)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    arguments = parser.parse_args()
    rows = pq.read_table(arguments.source).to_pylist()
    for seed, row in enumerate(rows):
        samples = Recording(io.BytesIO(row["audio"]["bytes"])).read()
        row["audio"] = {"bytes": CHANNELS[arguments.channel](samples, seed), "path": str(seed)}
    pq.write_table(pa.Table.from_pylist(rows), arguments.target)


if __name__ == "__main__":
    main()
