"""Naming the speakers of a recording whose sides were transcribed apart."""

import logging
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import TypeAlias, TypeVar

from earmark.recognition.channel_turns import Turn
from earmark.recognition.options import Options, Speakers
from earmark.speakers.naming import free_labels

log = logging.getLogger(__name__)

_KeyT = TypeVar("_KeyT", bound=Hashable)
_Speaker: TypeAlias = str | tuple[int, str | None]
"""A known name, which holds on every side, or a side and the label that it had there."""


def speakers_of_a_side(options: Options, sides: int) -> Speakers:
    """A count is of the whole recording, so it says how many share a side only if none can."""
    is_one_each = isinstance(options.speakers, int) and options.speakers <= sides
    return None if options.speakers is None or (is_one_each and not options.voices) else "auto"


def numbered(speakers: Iterable[_KeyT], names: Collection[str]) -> dict[_KeyT, str]:
    """`Speaker 1` and so on, by first appearance, for those that are not among `names`."""
    labels = free_labels(names)
    return {
        each: each if isinstance(each, str) and each in names else next(labels)
        for each in dict.fromkeys(speakers)
    }


def labelled(turns: Sequence[Turn], options: Options) -> list[Turn]:
    names = {voice.name for voice in options.voices}
    speakers: list[_Speaker] = [
        name if (name := turn.span.speaker) and name in names else (turn.side, name)
        for turn in turns
    ]
    if isinstance(options.speakers, int) and turns:
        speakers = _at_most(options.speakers, speakers, turns)
    labels = numbered(speakers, names)
    return [turn.by(labels[speaker]) for turn, speaker in zip(turns, speakers, strict=True)]


def _at_most(most: int, speakers: Sequence[_Speaker], turns: Sequence[Turn]) -> list[_Speaker]:
    """Each side's main speaker is kept first. One too many joins the main speaker of their side."""
    said = Counter[tuple[int, _Speaker]]()
    for speaker, turn in zip(speakers, turns, strict=True):
        said[turn.side, speaker] += len(turn.span.text)
    main: dict[int, _Speaker] = {}
    for (side, speaker), _ in said.most_common():
        main.setdefault(side, speaker)
    ranked = list(dict.fromkeys([*main.values(), *(each for (_, each), _ in said.most_common())]))
    if len(ranked) < most:
        log.warning("speakers is %d, but the channels have only %d", most, len(ranked))
    elif len(set(main.values())) > most:
        log.warning("speakers is %d, so some of the %d channels share a label", most, len(main))
    kept = ranked[:most]
    return [
        next(each for each in (speaker, main[turn.side], kept[-1]) if each in kept)
        for speaker, turn in zip(speakers, turns, strict=True)
    ]
