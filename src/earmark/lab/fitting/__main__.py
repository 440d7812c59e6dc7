"""Fit the network that accepts or rejects each candidate correction, and cross-validate it.

    python -m earmark.lab.fitting DATA --out src/earmark/biasing/search/weights.json

DATA holds the development sets that docs/figures.md describes. The installed weights play no part.
It needs the `fitting` extra.
"""

import argparse
import json
from pathlib import Path

from earmark.files import write_atomically
from earmark.lab.fitting.examples import SETS, examples
from earmark.lab.fitting.training import fit, held_out_odds, report
from earmark.models.scheduling import Scheduler
from earmark.recognition.models import DualModel

# Results are also printed at these values of the `strength` setting.
OTHER_STRENGTHS = (0.7, 1.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    model = DualModel(None, Scheduler(), "cpu")
    found = [example for name in SETS for example in examples(model, arguments.data, name)]
    stored: dict[str, object] = {"format": 2}
    for name, with_ctc in (("tdt", False), ("with_ctc", True)):
        usable = [example for example in found if example.set != "languages" or not with_ctc]
        odds = held_out_odds(usable, with_ctc)
        for strength in (1.0, *OTHER_STRENGTHS):
            print(f"\n{name}, strength {strength}", *report(usable, odds, strength), sep="\n")
        stored[name] = fit(usable, with_ctc)
    write_atomically(arguments.out, json.dumps(stored, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
