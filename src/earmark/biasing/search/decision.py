"""What was said where a candidate lies: its term, the decoded words, or something else.

A transducer finds a rare name less likely than the words it knows, even when the name was said.
But most rare words in speech are on no list, so a rare word near a term need not be that term.
Small networks tell these apart. `python -m earmark.lab.fitting` writes them to `weights.json`.
"""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from earmark.biasing.search.features import Features
from earmark.biasing.search.network import Network

# What a term that was not said costs, if missing one that was costs 1: where it replaces words that
# were right, and where they were wrong already.
HARM, WRONG_ANYWAY = 1.4, 0.2
# Twice the strength or weight multiplies the odds by eight.
_LOG_ODDS_A_FACTOR = 3.0


class Odds(NamedTuple):
    term: float
    """The log-odds that the term was said."""
    stake: float = 1.0
    """The expected cost of writing it, if it was not."""

    @property
    def chance(self) -> float:
        return (1 + math.tanh(self.term / 2)) / 2

    @property
    def confidence(self) -> float:
        """The chance that users are shown, which is over a half where the term is written.

        The fitting holds far more look-alikes than real lists do, so `chance` is too low, most of
        all for words that were wrong anyway. Taking the stake into account undoes much of that.
        """
        return round(Odds(self.margin(1)).chance, 4)

    def boosted(self, boost: float) -> float:
        """`term`, shifted by the strength and the term's weight."""
        return self.term + _LOG_ODDS_A_FACTOR * math.log(boost)

    def margin(self, boost: float) -> float:
        """The log of the cost expected from leaving the words, over that from writing the term."""
        return self.boosted(boost) - math.log(self.stake)


class Decision:
    """Two networks, for before and after rescoring. Each gives a logit for each of three cases."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._networks = {name: Network.of(each, Features._fields) for name, each in stored.items()}

    def screen(self, found: Sequence[Features]) -> list[Odds]:
        return list(map(_odds, self._networks["screen"](found), found))

    def decide(self, found: Sequence[Features]) -> list[Odds]:
        return list(map(_odds, self._networks["decide"](found), found))


@cache
def installed(with_phones: bool) -> Decision:
    """The phone head suits only the encoder that it was fitted to, so others do without."""
    stored = json.loads((files(__package__) / "weights.json").read_bytes())
    return Decision(stored["with_phones" if with_phones else "without_phones"])


def _odds(logits: Sequence[float], known: Features) -> Odds:
    term, decoded, other = logits
    either = float(np.logaddexp(decoded, other))
    right = math.exp(decoded - either)
    if not known.term_capital:
        if known.rival_margin < 0:
            right = 1  # A reader can tell which drug a misspelling means, but not a wrong drug.
        elif not known.decoded_zipf:
            right = 0  # Unlike a name, an ordinary word that nobody has counted is a misspelling.
    return Odds(term - either, right * HARM + (1 - right) * WRONG_ANYWAY)
