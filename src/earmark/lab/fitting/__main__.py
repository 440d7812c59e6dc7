"""Fit the phone head and the decision, cross-validate them, and write them into the package.

    python -m earmark.lab.fitting DATA --cache DIR

DATA holds the sets that docs/figures.md describes. Their encodings, about 3 GB, are kept in DIR for
the next run on that encoder. The installed weights play no part. It needs the `fitting` extra.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import earmark
from earmark.biasing.search.decision import Decision
from earmark.decoding.pieces import Floats
from earmark.files import write_atomically
from earmark.lab.fitting.checking import counts
from earmark.lab.fitting.examples import Example, examples
from earmark.lab.fitting.phone_head import applied, fitted_head
from earmark.lab.fitting.sets import CHECKED, FITTED, FOLDS, EncodedClip, Sets
from earmark.lab.fitting.training import fit, rows
from earmark.models.scheduling import cores
from earmark.vocabulary import Vocabulary

STRENGTHS = (0.7, 1.0, 1.5)
_SHARE_WITHOUT_PHONES = 3  # One clip in so many is enough for the decision that has no head.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=Path(earmark.__file__).parent)
    arguments = parser.parse_args()
    sets = Sets(arguments.data, arguments.cache)
    clips = [clip for name in FITTED for each in FITTED[name] for clip in sets.encoded(name, each)]
    head = fitted_head(clips, sets.fingerprint)
    # The decision must see a head's output on speech that the head was not fitted to.
    halves = [fitted_head([c for c in clips if c.fold % 2 != n], sets.fingerprint) for n in (0, 1)]
    listed = [clip for clip in clips if "keywords" in clip.row]
    plain, _ = decision(sets, listed[::_SHARE_WITHOUT_PHONES], lambda clip: None)
    listed += sets.encoded(*CHECKED)
    full, found = decision(sets, listed, lambda clip: applied(halves[clip.fold % 2], clip))
    stored = {"with_phones": full, "without_phones": plain, "held_out": cross_validated(found)}
    write_atomically(arguments.out / "models/phones.npz", head.to_bytes())
    text = json.dumps(stored, separators=(",", ":")) + "\n"
    write_atomically(arguments.out / "biasing/search/weights.json", text)


def decision(
    sets: Sets, clips: Sequence[EncodedClip], phones: Callable[[EncodedClip], Floats | None]
) -> tuple[dict[str, Any], list[Example]]:
    """The screening and deciding networks, and the rescored examples."""
    long_list = [term.text for term in Vocabulary.read(sets.data / "terms-1782.txt")]
    found = [each for c in clips for each in examples(sets.model, c, phones(c), long_list)]
    screen = _fitted(found, members=1)
    screening = Decision({"screen": screen})
    with ThreadPoolExecutor(cores()) as pool:
        found = list(pool.map(lambda each: each.rescored(screening), found))
    return {"screen": screen, "decide": _fitted(found)}, found


def cross_validated(found: Sequence[Example]) -> dict[str, Counter[str]]:
    """Counts by set, condition, list and strength, each fold judged by a fit to the others."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for fold in range(FOLDS):
        held_out = Decision({"decide": _fitted([e for e in found if e.clip.fold != fold])})
        for each in (each for each in found if each.clip.fold == fold):
            for strength in STRENGTHS if each.clip.set == "names" else (1.0,):
                key = f"{each.clip.set} {each.clip.condition} {each.context} {strength}"
                totals[key].update(counts(each, held_out, strength))
    return totals


def _fitted(found: Sequence[Example], **options: int) -> dict[str, Any]:
    usable = (each for each in found if (each.clip.set, each.clip.condition) != CHECKED)
    return fit((row for each in usable for row in rows(each)), **options)


if __name__ == "__main__":
    main()
