"""Fit the decision's network, and score it on speakers and words that it was not fitted to.

    python -m earmark.lab.fitting DATA --out src/earmark/biasing/search/weights.json

DATA holds the development sets that docs/results.md describes. The installed weights play no part.
It needs the `fitting` extra.
"""

import argparse
import json
from pathlib import Path

from earmark.files import write_atomically
from earmark.lab.fitting.examples import SETS, trials
from earmark.lab.fitting.training import fit
from earmark.lab.fitting.validation import held_out_odds, report
from earmark.recognition.models import DualModel

# The trade between finds and harm is shown at these too.
OTHER_STRENGTHS = (0.7, 1.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    model = DualModel(None, None, "cpu")
    found = [trial for name in SETS for trial in trials(model, arguments.data, name)]
    stored: dict[str, object] = {"format": 2}
    for name, with_ctc in (("tdt", False), ("with_ctc", True)):
        usable = [trial for trial in found if trial.set != "languages" or not with_ctc]
        odds = held_out_odds(usable, with_ctc)
        for strength in (1.0, *OTHER_STRENGTHS):
            print(f"\n{name}, strength {strength}", *report(usable, odds, strength), sep="\n")
        stored[name] = fit(usable, with_ctc)
    write_atomically(arguments.out, json.dumps(stored, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
