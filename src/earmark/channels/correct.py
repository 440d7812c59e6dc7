"""Correcting a draft from a recording whose sides are transcribed apart."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from earmark.channels.merge import Turn, turns_of
from earmark.channels.split import Side
from earmark.channels.transcribe import transcribe_sides
from earmark.recognition.methods import lexicon_for
from earmark.recognition.options import Options
from earmark.recognition.pipeline import Pipeline
from earmark.recognition.repair import repairs
from earmark.transcript import Correction, Passage, Transcript
from earmark.transcript.edits import Edit, edited_text

log = logging.getLogger(__name__)


def correct_sides(
    pipeline: Pipeline[Any], sides: Sequence[Side], draft: str, options: Options
) -> tuple[list[Edit], Transcript]:
    """`Pipeline.correct`, with the draft aligned to the sides' turns in order of time."""
    assert pipeline.draft_method
    search = replace(pipeline, method=pipeline.draft_method)
    found = transcribe_sides(search.transcribe, sides, options)
    log.info("%s: %d channels were searched separately", sides[0].name, len(sides))
    passage, originals = _in_sequence(turns_of(found))
    made = repairs(draft, passage, lexicon_for(draft, options), options.strength)

    def on_time(fix: Correction) -> Correction:
        original = originals[fix.start, fix.end]
        return replace(fix, start=original.start, end=original.end)

    return made.edits, Transcript(
        edited_text(draft, made.edits),
        corrections=list(map(on_time, made.corrections)),
        skipped_terms=found[0].transcript.skipped_terms,
        suggestions=list(map(on_time, made.suggestions)),
    )


def _in_sequence(turns: Sequence[Turn]) -> tuple[Passage, dict[tuple[float, float], Correction]]:
    """Terms find their words by time, so each turn is delayed until the one before has ended."""
    passage, originals, clock = Passage([]), {}, 0.0
    for turn in turns:
        delay = clock - turn.span.start
        late = turn.passage.shifted(delay)
        passage.extend(late)
        for fix, original in zip(late.corrections, turn.passage.corrections, strict=True):
            originals[fix.start, fix.end] = original
        clock = turn.span.end + delay + 1
    return passage, originals
