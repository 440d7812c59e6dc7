"""Transcribing a recording side by side, where its channels carry different speech."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from earmark.audio import Recording
from earmark.channels.detect import MOST_CHANNELS, find_sides
from earmark.channels.merge import SideTranscript, labelled, merged, turns_of
from earmark.channels.split import Side
from earmark.errors import InputError
from earmark.recognition.options import Options, Progress, Speakers
from earmark.transcript import Transcript

log = logging.getLogger(__name__)

Transcribe: TypeAlias = Callable[[Recording, Options], Transcript]


def sides_of(recording: Recording, options: Options) -> list[Side] | Recording:
    """The sides to transcribe apart, or else the one recording to transcribe."""
    if options.channels == "mix":
        return recording
    if options.channels == "auto":
        sides = find_sides(recording)
        if len(sides) == 1:
            used = sides[0].index + 1
            recording.warn(f"only channel {used} is used; the others repeat it or hold no speech")
        return sides if len(sides) > 1 else next(iter(sides), recording)
    count = sum(recording.channel_counts)
    if count > MOST_CHANNELS:
        raise InputError(
            f"{recording.name}: has {count} channels; up to {MOST_CHANNELS} can be separated"
        )
    if count == 1:
        recording.warn("it has one channel, so there is nothing to separate")
        return recording
    return [
        Side(recording, at, {other: 0 for other in range(count) if other != at})
        for at in range(count)
    ]


def as_one(recording: Recording, advice: str) -> Recording:
    """One signal for a caller that cannot separate channels, with a warning if speech differs."""
    if isinstance(found := sides_of(recording, Options.of(None)), Recording):
        return found
    recording.warn(
        "its channels carry different speech and are mixed, which loses words where two people "
        f"talk at once; {advice}"
    )
    return recording


def transcribe_sides(
    transcribe: Transcribe, sides: Sequence[Side], options: Options
) -> list[SideTranscript]:
    """Transcribe the sides one after another, each with its share of the progress."""
    speakers = _speakers_of_a_side(options, len(sides))
    each = replace(options, speakers=speakers, channels="mix", on_final=None)
    progress = _SharedProgress(options.progress, len(sides)) if options.progress else None
    found = []
    for number, side in enumerate(sides):
        share = partial(progress.advance, number) if progress else None
        transcript = transcribe(side, replace(each, progress=share))
        found.append(SideTranscript(transcript, side.power))
    return found


def conversation(name: str, sides: Sequence[SideTranscript], options: Options) -> Transcript:
    """The sides' transcripts as one, with speakers."""
    turns = turns_of(sides)
    speaking, parts = len({turn.side for turn in turns}), [side.transcript for side in sides]
    warnings = [warning for part in parts for warning in part.warnings]
    if speaking > 1 or options.speakers or options.channels == "separate":
        turns = labelled(turns, options, warnings.append)
    separated = f"{speaking} channels carry different speech, so each was transcribed separately"
    if speaking < 2:
        log.info(
            "%s: %d channels were transcribed separately, and %s had words of its own",
            *(name, len(sides), "one" if speaking else "none"),
        )
    elif options.channels == "separate":
        log.info("%s: %s and labelled", name, separated)
    else:
        warnings.append(f"{separated} and labelled")
    if speaking > 1 and any(p.text.strip() and not (p.words or p.segments) for p in parts):
        warnings.append("the system gives no times, so one channel follows the other whole")
    return replace(merged(turns, parts), warnings=warnings)


def _speakers_of_a_side(options: Options, sides: int) -> Speakers:
    """The `speakers` option for one side: `auto`, unless each side must have just one speaker."""
    # A side that was detected may turn out to hold only music, and leave its place to another.
    certain = sides if options.channels == "separate" else 1
    is_one_each = isinstance(options.speakers, int) and options.speakers <= certain
    return None if options.speakers is None or (is_one_each and not options.voices) else "auto"


class _SharedProgress:
    """Reports seconds of the recording, though it is read once for each side."""

    def __init__(self, progress: Progress, sides: int) -> None:
        self._progress, self._sides = progress, sides
        self._length: float | None = None

    def advance(self, side: int, seconds: float, total: float | None) -> None:
        # A side ends by reporting its true length, which the file may not declare.
        if seconds == total:
            self._length = total
        length = self._length or total
        is_over = side == self._sides - 1 and seconds == length
        self._progress(
            seconds if is_over else (side * (length or 0) + seconds) / self._sides, length
        )
