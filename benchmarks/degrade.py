"""Copy a dataset through a telephone line or into noise, to test what carries over.

python -m benchmarks.degrade telephone names.parquet names-telephone.parquet
"""

import argparse
import io
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from earmark.audio import Recording
from earmark.lab.fitting.degrading import CHANNELS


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
