"""Terms in speech that the transducer skipped. There are no words to rescore them against."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from earmark.biasing.search.decision import Odds
from earmark.biasing.search.lexicon import Lexicon, LexiconEntry
from earmark.biasing.search.phone_scores import STEPS_A_FRAME, PhoneScores, greedy_phones
from earmark.decoding.pieces import Floats
from earmark.transcript import Correction, Passage, Word
from earmark.transcript.edits import retimed

_SHORTEST_GAP_SECONDS = 0.8  # A shorter one may only be a word that was timed badly.
_FEWEST_PHONES, _USUAL_PHONES = 5, 8
# The log-odds of a list's only term if it fits perfectly, and their fall for each nat that it costs
# a phone. They are from a logistic regression on the fitting sets, less 1.5 since those are so rich
# in terms. Its weight for the log of the list's length was -1.
_BEST_ODDS, _FALL = 6.2, 2.35


class Insertion(NamedTuple):
    entry: LexiconEntry
    start: float
    end: float
    log_odds: float


def insertions(
    words: Sequence[Word], logits: Floats, frame_seconds: float, lexicon: Lexicon
) -> list[Insertion]:
    """The terms that may be heard between the words. `logits` are the phone head's."""
    times = [
        0,
        *(at for word in words for at in (word.start, word.end)),
        len(logits) * frame_seconds,
    ]
    found: list[Insertion] = []
    for start, end in list(pairwise(times))[::2]:
        if end - start >= _SHORTEST_GAP_SECONDS:
            first, stop = math.ceil(start / frame_seconds), int(end / frame_seconds)
            found += _spotted(logits[first:stop], first * frame_seconds, frame_seconds, lexicon)
    return found


def inserted(
    passage: Passage, found: Sequence[Insertion], strength: float, dilution: float
) -> Passage:
    """The passage with those that are likely enough, and overlap no likelier one."""
    words, corrections = list(passage.words), list(passage.corrections)
    taken: list[Insertion] = []
    for each in sorted(found, key=lambda each: -each.log_odds):
        entry, start, end, _ = each
        odds = Odds(each.log_odds - math.log(dilution))
        is_apart = all(end <= other.start or other.end <= start for other in taken)
        if is_apart and odds.margin(strength * entry.term.weight) > 0:
            taken.append(each)
            words += retimed([Word("", start, end)], entry.written.split(), odds.confidence)
            corrections.append(Correction(entry.name, "", start, end, odds.confidence))
    by_time = attrgetter("start")
    return Passage(
        sorted(words, key=by_time), sorted(corrections, key=by_time), passage.suggestions
    )


def _spotted(
    logits: Floats, offset: float, frame_seconds: float, lexicon: Lexicon
) -> Iterator[Insertion]:
    heard, step = greedy_phones(logits), frame_seconds / STEPS_A_FRAME
    if len(heard) < _FEWEST_PHONES:
        return
    rows = lexicon.pronunciations([heard[at : at + _USUAL_PHONES] for at in range(len(heard))])
    best = PhoneScores(logits, []).best(list(rows.values()))
    for (row, phones), (cost, steps) in zip(rows.items(), best, strict=True):
        if len(phones) >= _FEWEST_PHONES:
            odds = _BEST_ODDS - _FALL * cost / len(phones)
            # A figure is never added: a near miss would be another number.
            if odds > 0 and not (listed := lexicon.form(row))[1].numbers.value:
                start, end = offset + steps.start * step, offset + steps.stop * step
                yield Insertion(listed[0], start, end, odds - math.log(lexicon.size))
