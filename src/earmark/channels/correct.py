"""Correcting a draft from a recording whose sides are transcribed apart."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from earmark.channels.merge import SideTranscript, Turn, turns_of
from earmark.recognition.lexicons import lexicon_for
from earmark.recognition.options import Options
from earmark.recognition.repair import Repairs, repairs
from earmark.transcript import Correction, Passage

log = logging.getLogger(__name__)


def correct_sides(
    name: str, sides: Sequence[SideTranscript], draft: str, options: Options
) -> Repairs:
    """Carry the terms found on each side over to a draft of the whole conversation."""
    log.info("%s: %d channels were searched separately", name, len(sides))
    passage, originals = _in_sequence(turns_of(sides))
    made = repairs(draft, passage, lexicon_for(draft, options), options.strength)

    def on_time(fix: Correction) -> Correction:
        original = originals[fix.start, fix.end]
        return replace(fix, start=original.start, end=original.end)

    corrections, suggestions = map(on_time, made.corrections), map(on_time, made.suggestions)
    return made._replace(corrections=list(corrections), suggestions=list(suggestions))


def _in_sequence(turns: Sequence[Turn]) -> tuple[Passage, dict[tuple[float, float], Correction]]:
    """Shift the turns so that none overlap, since `repairs` finds a term's words by their times.

    Also returns each correction as it was, by its shifted start and end.
    """
    passage, originals, clock = Passage([]), {}, 0.0
    for turn in turns:
        delay = clock - turn.span.start
        late = turn.passage.shifted(delay)
        passage.extend(late)
        for fix, original in zip(late.corrections, turn.passage.corrections, strict=True):
            originals[fix.start, fix.end] = original
        clock = turn.span.end + delay + 1
    return passage, originals
