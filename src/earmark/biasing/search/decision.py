"""Whether to write a candidate.

A transducer finds a rare name less likely than the words it knows, even when the name was said.
So each candidate gets a bonus, a weighted sum of its features, and is written if that exceeds its
log-likelihood loss. The weights are a logistic regression's, scaled to nats. They are stored in
`weights.json`, which `python -m earmark.lab.fitting` writes.
"""

import json
import math
from importlib.resources import files
from operator import mul
from typing import NamedTuple

from earmark.biasing.search.candidates import Candidate
from earmark.language.phones import distance
from earmark.language.protocol import EVERYDAY_ZIPF

# However short a list is, most stretches of a recording hold none of its terms.
_SHORTEST_LIST = 30
_RAREST_ZIPF = 2.0  # Below it, counts are too few to tell words apart.
_LEAST_DOUBT = 0.01


class Context(NamedTuple):
    """What is known of the words in question, whichever term is their candidate."""

    list_size: int
    doubt: float
    capital: float
    """The probability that they are a name."""
    least_zipf: float = 0.0
    """In speech that is not English, no word is rare for being unknown in English."""


class Features(NamedTuple):
    base: float
    length: float
    """The log of the term's letters: long terms are seldom matched by chance."""
    sound_distance: float
    """As a share of the longer side."""
    homophone: float
    """If a name sounds just like the term, the model's spelling of it says little."""
    phones_apart: float
    term_zipf: float
    """Of its rarest missing word. The model needs no help with a word that it knows."""
    decoded_zipf: float
    ordinary: float
    """How sure the model was of everyday words, if it took them for no name."""
    list_size: float
    inflected: float
    pair: float
    ctc_term_loss: float = 0.0
    ctc_decoded_loss: float = 0.0
    """The CTC model's log-likelihood loss for the term, and for the replaced words."""
    spotted: float = 0.0
    """Whether that model's word spotter finds the term there."""


_WEIGHTS = json.loads((files(__package__) / "weights.json").read_bytes())
TDT_ONLY, WITH_CTC = Features(**_WEIGHTS["tdt"]), Features(**_WEIGHTS["with_ctc"])


def features(candidate: Candidate, context: Context) -> Features:
    decoded, term, zipf = candidate.span.form, candidate.nearest, candidate.span.language.zipf
    replaced = zip(candidate.span.words, decoded.words, strict=True)
    changed = [word for word, spelling in replaced if spelling not in term.words]
    missing = [word for word in term.words if word not in decoded.words]
    common = max(min(map(zipf, changed or candidate.span.words)), context.least_zipf)
    apart = distance(decoded.phones, term.phones)
    everyday = (common > EVERYDAY_ZIPF) * (1 - context.capital)
    return Features(
        base=1.0,
        length=math.log(len(term.letters)),
        sound_distance=apart / max(len(decoded.phones), len(term.phones), 1),
        homophone=(bool(term.phones) and not apart) * (1 - everyday),
        phones_apart=abs(len(decoded.phones) - len(term.phones)),
        term_zipf=max(min(map(zipf, missing or term.words)), _RAREST_ZIPF),
        decoded_zipf=max(common, _RAREST_ZIPF),
        ordinary=everyday * -math.log(min(max(context.doubt, _LEAST_DOUBT), 1)),
        list_size=math.log(max(context.list_size, _SHORTEST_LIST)),
        inflected=bool(candidate.ending),
        pair=len(candidate.entries) - 1,
    )


def bonus(weights: Features, found: Features) -> float:
    """In nats."""
    total: float = sum(map(mul, weights, found))
    return total
