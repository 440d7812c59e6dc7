"""Merging the sides' transcripts: turns in order of time, leakage written once, and speakers."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TypeAlias, TypeVar

import numpy as np

from earmark.audio import Samples
from earmark.channels.split import LEVELS_A_SECOND
from earmark.files import Warn
from earmark.language.text import letters
from earmark.recognition.options import Options
from earmark.speakers.naming import free_labels
from earmark.transcript import Correction, Passage, Segment, Transcript, Word, segment
from earmark.transcript.segments import joined, sentences

_KeyT = TypeVar("_KeyT", bound=Hashable)
_Speaker: TypeAlias = str | tuple[int, str | None]
"""A known name, which holds on every side, or a side and the label that it had there."""

# A speaker who pauses this long while another starts has given up the turn.
_YIELD_SECONDS = 1.0
# An echo on a line comes up to half a second late.
_ECHO_SECONDS = 0.6
_FAINT_DECIBELS = 12
# Two people may both say "Thank you very much", but hardly more than that at the same moment.
_MOST_WORDS_IN_UNISON = 4
_LEAST_SHARE_REPEATED = 0.6


@dataclass(frozen=True)
class SideTranscript:
    transcript: Transcript
    power: Samples
    """The side's power, `LEVELS_A_SECOND` times a second, for telling crosstalk from speech."""

    def decibels(self, span: Word | Segment) -> float:
        first = min(max(int(span.start * LEVELS_A_SECOND), 0), len(self.power) - 1)
        stop = max(int(span.end * LEVELS_A_SECOND), first) + 1
        return float(10 * np.log10(self.power[first:stop].mean() + 1e-12))


@dataclass(frozen=True)
class Turn:
    """A sentence of one side, or the part of it before an interruption."""

    side: int
    span: Segment
    passage: Passage = field(default_factory=lambda: Passage([]))
    """It has no words if the system gave no times for them."""

    def by(self, speaker: str | None) -> "Turn":
        words = [replace(word, speaker=speaker) for word in self.passage.words]
        passage = replace(self.passage, words=words)
        return Turn(self.side, replace(self.span, speaker=speaker), passage)


def turns_of(sides: Sequence[SideTranscript]) -> list[Turn]:
    """The sentences of all sides in order of time, each with its corrections."""
    spoken = [list(_own_sentences(sides, number)) for number in range(len(sides))]
    turns: list[Turn] = []
    for number, side in enumerate(sides):
        transcript = side.transcript
        if transcript.words:
            starts = sorted(s[0].start for at, o in enumerate(spoken) if at != number for s in o)
            parts = [part for each in spoken[number] for part in _interrupted(each, starts)]
            own = [Turn(number, joined(part), Passage(list(part))) for part in parts]
        elif transcript.segments:
            own = [Turn(number, each) for each in transcript.segments]
        else:
            whole = Segment(transcript.text.strip(), 0.0, len(side.power) / LEVELS_A_SECOND)
            own = [Turn(number, whole)] if whole.text else []
        for turn, fix in _placed(transcript.corrections or [], own):
            turn.passage.corrections.append(fix)
        for turn, fix in _placed(transcript.suggestions or [], own):
            turn.passage.suggestions.append(fix)
        turns += own
    return sorted(turns, key=lambda turn: turn.span.start)


def merged(turns: Sequence[Turn], parts: Sequence[Transcript]) -> Transcript:
    """Join the turns into one transcript. A field that is `None` on every side stays `None`."""
    words = [word for turn in turns for word in turn.passage.words]
    is_timed = all(turn.passage.words for turn in turns) and any(p.words is not None for p in parts)
    corrections = [fix for turn in turns for fix in turn.passage.corrections]
    suggestions = [fix for turn in turns for fix in turn.passage.suggestions]
    languages = {part.language for part in parts if part.text}
    return Transcript(
        " ".join(turn.span.text for turn in turns),
        words if is_timed else None,
        segment(words) if is_timed else [turn.span for turn in turns],
        corrections if any(part.corrections is not None for part in parts) else None,
        list(dict.fromkeys(term for part in parts for term in part.skipped_terms)),
        suggestions=suggestions if any(part.suggestions is not None for part in parts) else None,
        language=languages.pop() if len(languages) == 1 else None,
    )


def _own_sentences(sides: Sequence[SideTranscript], number: int) -> Iterator[Sequence[Word]]:
    """A side's sentences, less the words that another side says louder at the same time."""
    side = sides[number]
    others = [(at, other, _Words(other)) for at, other in enumerate(sides) if at != number]
    for sentence in sentences(side.transcript.words or []):
        whole, kept = joined(sentence), list(sentence)
        for at, other, theirs in others:
            lead = other.decibels(whole) - side.decibels(whole)
            # Of two copies that are about as loud, the first side's stays.
            is_lesser = lead > (-3 if at < number else 3) and len(sentence) > _MOST_WORDS_IN_UNISON
            repeated = sum(theirs.copy_of(word) is not None for word in sentence) / len(sentence)
            if repeated >= _LEAST_SHARE_REPEATED and (is_lesser or lead >= _FAINT_DECIBELS):
                kept = []
            kept = [
                word
                for word in kept
                if (copy := theirs.copy_of(word)) is None
                or other.decibels(copy) - side.decibels(word) < _FAINT_DECIBELS
            ]
        if kept:
            yield kept


class _Words:
    """A side's words, searchable by time."""

    def __init__(self, side: SideTranscript) -> None:
        self._words = sorted(side.transcript.words or [], key=lambda word: word.start)
        self._starts = [word.start for word in self._words]

    def copy_of(self, word: Word) -> Word | None:
        first = bisect_left(self._starts, word.start - _ECHO_SECONDS)
        near = self._words[first : bisect_right(self._starts, word.start + _ECHO_SECONDS)]
        return next((each for each in near if letters(each.text) == letters(word.text)), None)


def _interrupted(sentence: Sequence[Word], starts: Sequence[float]) -> Iterator[Sequence[Word]]:
    """Cut at each long pause in which another side starts a sentence."""
    first = 0
    for stop, (word, following) in enumerate(pairwise(sentence), 1):
        is_taken = bisect_left(starts, word.start) < bisect_left(starts, following.start)
        if is_taken and following.start - word.end >= _YIELD_SECONDS:
            yield sentence[first:stop]
            first = stop
    yield sentence[first:]


def _placed(
    fixes: Sequence[Correction], turns: Sequence[Turn]
) -> Iterator[tuple[Turn, Correction]]:
    """Assign each change to its turn. A change to words dropped as crosstalk is dropped too."""
    starts = [turn.span.start for turn in turns]
    for fix in fixes if turns else ():
        middle = (fix.start + fix.end) / 2
        turn = turns[max(bisect_right(starts, middle) - 1, 0)]
        words = turn.passage.words
        if not words or any(word.start <= fix.end and fix.start <= word.end for word in words):
            yield turn, fix


def numbered(speakers: Iterable[_KeyT], names: Collection[str]) -> dict[_KeyT, str]:
    """Label speakers `Speaker 1` and so on, by first appearance. Those in `names` keep theirs."""
    labels = free_labels(names)
    return {
        each: each if isinstance(each, str) and each in names else next(labels)
        for each in dict.fromkeys(speakers)
    }


def labelled(turns: Sequence[Turn], options: Options, warn: Warn) -> list[Turn]:
    """Give the turns speaker labels that hold for the whole recording."""
    names = {voice.name for voice in options.voices}
    speakers: list[_Speaker] = [
        name if (name := turn.span.speaker) and name in names else (turn.side, name)
        for turn in turns
    ]
    if isinstance(options.speakers, int) and turns:
        speakers = _at_most(options.speakers, speakers, turns, warn)
    labels = numbered(speakers, names)
    return [turn.by(labels[speaker]) for turn, speaker in zip(turns, speakers, strict=True)]


def _at_most(
    most: int, speakers: Sequence[_Speaker], turns: Sequence[Turn], warn: Warn
) -> list[_Speaker]:
    """Cut the speakers down to `most`: those who say least join the main speaker of their side."""
    said = Counter[tuple[int, _Speaker]]()
    for speaker, turn in zip(speakers, turns, strict=True):
        said[turn.side, speaker] += len(turn.span.text)
    main: dict[int, _Speaker] = {}
    for (side, speaker), _ in said.most_common():
        main.setdefault(side, speaker)
    ranked = list(dict.fromkeys([*main.values(), *(each for (_, each), _ in said.most_common())]))
    if len(ranked) < most:
        warn(f"speakers is {most}, but the channels have only {len(ranked)}")
    elif len(set(main.values())) > most:
        warn(f"speakers is {most}, so some of the {len(main)} channels share a label")
    kept = ranked[:most]
    return [
        next(each for each in (speaker, main[turn.side], kept[-1]) if each in kept)
        for speaker, turn in zip(speakers, turns, strict=True)
    ]
