"""What pruning costs, on clips that the calibration has not seen.

    python -m benchmarks.pruning DATA

Each clip is decoded greedily with no list, in float32, in int8 with every unit, and as shipped. It
exits with an error if the shipped encoder strays from float32 much further than int8 alone does.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import earmark
from benchmarks.figures import rows_of, table
from earmark.lab.fitting.activity import is_calibrated_on, languages_of
from earmark.lab.fitting.sets import audio
from earmark.language.codes import SCRIPTS
from earmark.models.parakeet import ParakeetTdt

SETS = {
    "Read names": ("names", "clean"),
    "The same in a room with clatter": ("names", "clatter"),
    "The same by telephone": ("names", "telephone"),
    "Seven other languages": ("languages", "clean"),
    "Twelve more, with no references": ("voices", "clean"),
}
ENCODERS = {"float32": {"float32": True}, "int8": {"published": True}, "pruned": {}}
# Pruning may add as many changed words as int8 makes by itself.
MOST_CHANGES = 2


def unseen(data, name, condition):
    """The references, which may be None, and the clips."""
    rows, languages = rows_of(data, name), languages_of(data, name)
    numbers = [
        number
        for number in range(len(rows))
        if not is_calibrated_on(number) and (not languages or languages[number] in SCRIPTS)
    ]
    clips = list(audio(data, name, condition, numbers.__contains__))
    return [rows[number].get("text") for number in numbers], clips


def texts(model, clips):
    with ThreadPoolExecutor(model.windows_at_once) as pool:
        return [model.pieces.text(path.tokens) for path, _ in pool.map(model.transduce, clips)]


def scored(references, hypotheses):
    pairs = zip(references, hypotheses, strict=True)
    return sum(earmark.score(*pair) for pair in pairs)


def main(data):
    sets, heard = {label: unseen(data, *each) for label, each in SETS.items()}, {}
    for encoder, options in ENCODERS.items():
        model = ParakeetTdt(**options)
        heard |= {(encoder, label): texts(model, clips) for label, (_, clips) in sets.items()}
    rows, failed = [], []
    for label, (references, _) in sets.items():
        exact = heard["float32", label]
        whole, pruned = (scored(exact, heard[each, label]) for each in ("int8", "pruned"))
        errors = [scored(references, heard[e, label]).errors for e in ENCODERS if references[0]]
        changes = f"{whole.errors}; {pruned.errors}"
        rows.append((label, f"{whole.words:,}", changes, "; ".join(map(str, errors))))
        if pruned.errors > MOST_CHANGES * whole.errors:
            failed.append(label)
    heads = "Words unlike float32's: int8; pruned", "Word errors: float32; int8; pruned"
    print(table(("Clips", "Words", *heads), *rows))
    if failed:
        sys.exit(f"Over the bound: {'; '.join(failed)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
