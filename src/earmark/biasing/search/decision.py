"""How likely it is that a candidate was said.

A transducer finds a rare name less likely than the words it knows, even when the name was said.
But most rare words in speech are on no list, so a rare word near a term need not be that term.
A small network tells the two apart. `python -m earmark.lab.fitting` writes it to `weights.json`.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from earmark.biasing.search.candidates import Candidate
from earmark.biasing.search.features import Features
from earmark.biasing.search.network import Network
from earmark.biasing.search.rivals import differs_in_syllables
from earmark.language.protocol import EVERYDAY_ZIPF

# In nats. No strength writes a term that the model finds less likely than this.
MAX_LOSS = 35.0
_RAREST_ZIPF = 2.0  # Below it, counts are too few to tell words apart.
_COMMON_NAME_ZIPF = 3.5
# Nats. In the development sets, most candidates whose `rival_margin` is below this are wrong.
_OUTDONE = -4.0
_NO_NAME = 6.0  # Nats. No name that was said in those sets had a greater `case_clash`.
_DOUBTFUL = -0.5


def log_odds(found: Sequence[Features], with_ctc: bool = False) -> list[float]:
    return _networks()["with_ctc" if with_ctc else "tdt"](found)


def most_loss(found: Features, boost: float) -> float:
    """The loss, in nats, at which rescoring drops a candidate. It is there to save time."""
    everyday = (found.decoded_zipf > EVERYDAY_ZIPF) * (1 - found.capital)
    nats = (
        22
        + 6.6 * math.log(found.letters)
        - 9 * found.sound_distance
        - 1.1 * found.phones_apart
        - 3.4 * max(found.term_zipf, _RAREST_ZIPF)
        - 0.9 * max(found.decoded_zipf, _RAREST_ZIPF)
        + 1.6 * everyday * min(max(found.log_doubt, math.log(0.01)), 0)
        - 1.3 * (found.list_size - math.log(30))
        - 5 * (found.inflected + found.pair)
    )
    return min(nats * max(boost, 1), MAX_LOSS)


def ceiling(candidate: Candidate, found: Features, rival: str | None = None) -> float:
    """A cap on the log-odds, so that three risky kinds of replacement are only suggested."""
    span, written = candidate.span, candidate.entries[0].written
    # A coinage for a common name that sounds the same, such as `LoRA` for `Laura`.
    is_coined = written.isalpha() and written[-1].isupper() and not written.isupper()
    is_common = len(span.words) == 1 and span.language.zipf(span.words[0]) > _COMMON_NAME_ZIPF
    is_a_name = is_coined and is_common and span.words[0].istitle()
    # A lower-case term where another real word fits the audio far better. A reader notices a
    # misspelt drug, but not the wrong drug spelt correctly.
    # The rival's syllables count too, because a misspelling may gain or lose one.
    is_another_word = (
        written.islower()
        and found.rival_margin < _OUTDONE
        and (found.syllables_apart or (rival and differs_in_syllables(candidate, rival)))
    )
    # `tumbler` sounds just like `Tumblr`, and only the model's choice of case tells them apart.
    is_no_name = found.decoded_is_word and found.decoded_words == 1 and found.case_clash > _NO_NAME
    return _DOUBTFUL if is_a_name or is_another_word or is_no_name else math.inf


@cache
def _networks() -> dict[str, Network]:
    stored = json.loads((files(__package__) / "weights.json").read_bytes())
    return {name: Network.of(stored[name], Features._fields) for name in ("tdt", "with_ctc")}
