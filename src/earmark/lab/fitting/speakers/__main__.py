"""Fit the projection from the Parakeet encoder's early layers to voices.

    python -m earmark.lab.fitting.speakers DATA --out src/earmark/speakers/projection.npz

DATA holds the development sets that docs/results.md describes. The installed file plays no part.
"""

import argparse
from pathlib import Path

import numpy as np

from earmark.files import write_atomically
from earmark.lab.fitting.speakers.discriminant import fit
from earmark.lab.fitting.speakers.examples import SETS, examples, read_clips
from earmark.models.parakeet import EarlyLayers
from earmark.models.probe import Probe
from earmark.speakers.projection import to_bytes

# Of the first six, counted from 0. This pair told held-out voices apart as well as any larger set.
LAYERS = (3, 5)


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
    write_atomically(arguments.out, to_bytes(Probe(LAYERS, weight, bias, encoder.fingerprint)))


if __name__ == "__main__":
    main()
