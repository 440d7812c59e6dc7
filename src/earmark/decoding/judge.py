"""How much benefit of the doubt a proposal gets.

A transducer finds a rare name less likely than the words it knows, even when the name was said.
The judge allows for that: a term is written if the model finds it less likely than its own words
by no more than a weighted sum of the evidence below. The weights are those of a logistic
regression, scaled to nats; `benchmarks/fit_judge.py` fits and cross-validates them.
"""

import math
from operator import mul
from typing import NamedTuple

from earmark.decoding.proposals import Proposal
from earmark.vocabulary.sounds import EVERYDAY_ZIPF, distance, zipf

# However short a list is, most stretches of a recording hold none of its terms.
_SHORTEST_LIST = 30
_RAREST_ZIPF = 2.0  # Below it, counts are too few to tell words apart.
_LEAST_DOUBT = 0.01


class Context(NamedTuple):
    """What is known of the words in question, whichever term is proposed for them."""

    list_size: int
    doubt: float
    capital: float
    """The probability that they are a name."""
    least_zipf: float = 0.0
    """In speech that is not English, no word is rare for being unknown in English."""


class Evidence(NamedTuple):
    base: float
    length: float
    """The log of the term's letters: long terms are seldom matched by chance."""
    sound_distance: float
    """As a share of the longer side."""
    homophone: float
    """If a name sounds just like the term, the model's spelling of it says little."""
    phones_apart: float
    term_commonness: float
    """Of its rarest unheard word. The model needs no help with a word that it knows."""
    heard_commonness: float
    ordinary: float
    """How sure the model was of everyday words, if it took them for no name."""
    list_size: float
    inflected: float
    pair: float
    witness_against: float = 0.0
    witness_for: float = 0.0
    """What a second model loses by hearing the term, and by hearing the replaced words."""
    spotted: float = 0.0
    """Whether that model's word spotter finds the term there."""


ALONE = Evidence(
    base=19.9,
    length=6.6,
    sound_distance=-7.4,
    homophone=3.0,
    phones_apart=-1.1,
    term_commonness=-3.4,
    heard_commonness=-0.9,
    ordinary=-1.6,
    list_size=-1.3,
    inflected=-8.0,
    pair=-6.8,
)
WITNESSED = Evidence(
    base=19.7,
    length=8.8,
    sound_distance=-11.7,
    homophone=6.5,
    phones_apart=-0.5,
    term_commonness=-4.8,
    heard_commonness=-0.4,
    ordinary=-2.0,
    list_size=-1.5,
    inflected=-8.0,
    pair=-9.9,
    witness_against=-0.3,
    witness_for=0.2,
    spotted=5.5,
)


def evidence(proposal: Proposal, context: Context) -> Evidence:
    heard, term = proposal.span.form, proposal.nearest
    replaced = zip(proposal.span.words, heard.words, strict=True)
    changed = [word for word, spelling in replaced if spelling not in term.words]
    unheard = [word for word in term.words if word not in heard.words]
    common = max(min(map(zipf, changed or proposal.span.words)), context.least_zipf)
    apart = distance(heard.phones, term.phones)
    everyday = (common > EVERYDAY_ZIPF) * (1 - context.capital)
    return Evidence(
        base=1.0,
        length=math.log(len(term.letters)),
        sound_distance=apart / max(len(heard.phones), len(term.phones), 1),
        homophone=(bool(term.phones) and not apart) * (1 - everyday),
        phones_apart=abs(len(heard.phones) - len(term.phones)),
        term_commonness=max(min(map(zipf, unheard or term.words)), _RAREST_ZIPF),
        heard_commonness=max(common, _RAREST_ZIPF),
        ordinary=everyday * -math.log(min(max(context.doubt, _LEAST_DOUBT), 1)),
        list_size=math.log(max(context.list_size, _SHORTEST_LIST)),
        inflected=proposal.inflected,
        pair=len(proposal.entries) - 1,
    )


def allowance(weights: Evidence, found: Evidence) -> float:
    """In nats."""
    total: float = sum(map(mul, weights, found))
    return total
