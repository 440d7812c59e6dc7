"""What lists that are wrong for a clip do to a system's transcripts.

python -m benchmarks.harm DATA SYSTEM
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq

import earmark
from earmark.audio import SAMPLE_RATE
from earmark.lab.dataset import open_dataset


def clips(system, path):
    """Each clip with its row, and a function from a list to its transcript's text."""
    dataset, rows = open_dataset(path), pq.read_table(path).drop_columns("audio").to_pylist()
    for row, (clip, samples) in zip(rows, dataset.audio(dataset.clips), strict=True):
        encoded = system.encode(samples, sample_rate=SAMPLE_RATE)
        yield clip, row, lambda terms, encoded=encoded: system.decode(encoded, terms).text


def is_written(clip, term, plain, listed):
    return earmark.score(clip.text, listed, [term]).fp > earmark.score(clip.text, plain, [term]).fp


def names(system, data):
    near = json.loads((data / "names.lookalikes.json").read_bytes())
    total, harmed = Counter(), Counter()
    for clip, _, text in clips(system, data / "names.parquet"):
        swaps = {term: near[term] for term in clip.dictionary if term in near}
        plain, listed = text([]), text([swaps.get(term, term) for term in clip.keywords])
        for said, other in swaps.items():
            kind = "right" if earmark.score(clip.text, plain, [said]).tp else "misspelt"
            total[kind] += 1
            harmed[kind] += is_written(clip, other, plain, listed)
    for kind in total:
        print(f"Names that were {kind}: {harmed[kind]} of {total[kind]} overwritten")


def neighbours(system, data):
    total, harmed, true = Counter(), Counter(), earmark.Score()
    for clip, row, text in clips(system, data / "neighbours.parquet"):
        kind = clip.call if clip.call in ("number", "everyday") else "rare"
        total[kind] += 1
        plain, listed = text([]), text(row["neighbours"])
        harmed[kind] += listed.count(row["neighbour"]) > plain.count(row["neighbour"])
        true += earmark.score(clip.text, text(clip.keywords), clip.keywords)
    for kind in total:
        print(f"Neighbours of {kind} words: {harmed[kind]} of {total[kind]} written")
    print(f"Recall when the word said is listed: {true.recall:.3f}")


def languages(system, data):
    before, after, worse = earmark.Score(), earmark.Score(), []
    for clip, _, text in clips(system, data / "languages.parquet"):
        old, new = (earmark.score(clip.text, text(t), clip.keywords) for t in ([], clip.keywords))
        before, after = before + old, after + new
        worse.append(new.errors > old.errors or new.fp > old.fp)
    print(f"Languages: F {before.f:.3f} to {after.f:.3f}; {sum(worse)} of {len(worse)} clips worse")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("system")
    arguments = parser.parse_args()
    loaded = earmark.load(arguments.system)
    for test in (names, neighbours, languages)[: 2 if arguments.system == "ctc-ws" else 3]:
        test(loaded, arguments.data)
