"""Copy a dataset with its ordinary rare words, in lower case, as the terms in place of its names.

python -m benchmarks.rare_words names.parquet rare-words.parquet
"""

import argparse
import re
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from earmark.language.english.sounds import zipf

RARE_ZIPF = 3.2


def main(source: Path, target: Path) -> None:
    rows = pq.read_table(source).to_pylist()
    for row in rows:
        words = re.findall(r"(?<![\w'-])[a-z]{4,}(?![\w'-])", row["text"])
        row["dictionary"] = sorted({word for word in words if zipf(word) < RARE_ZIPF})
    every = sorted({word for row in rows for word in row["dictionary"]})
    kept = [row | {"keywords": every} for row in rows if row["dictionary"]]
    pq.write_table(pa.Table.from_pylist(kept), target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    main(**vars(parser.parse_args()))
