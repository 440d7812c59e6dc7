"""Carrying a corrected copy into the transcript that it was made from."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import groupby
from pathlib import Path

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from earmark.correcting.copies import read_lines
from earmark.errors import InputError
from earmark.transcript import Transcript, Word
from earmark.transcript.alignment import TOKEN, gaps, matches
from earmark.transcript.labels import labelled, spoken_tokens
from earmark.transcript.revising import revised
from earmark.transcript.style import STYLES, restyled
from earmark.vocabulary.notes import counted

# Of the shorter text, the share that must be in runs of words that both have. Two calls of one
# company share their legal notices, but not half of their words.
_LEAST_SHARED, _SHORTEST_RUN = 0.5, 3
# In a text of a sentence or two, a few fixes break every run, so its letters are compared.
_MOST_WORDS_IF_SHORT, _LEAST_ALIKE_IF_SHORT = 40, 60
_MANY_WORDS = 30  # More than a sentence.


def carried(transcript: Transcript, name: str, copy: Path) -> tuple[Transcript, list[str]]:
    """The transcript in the words of its corrected copy, and notes on what that changed."""
    lines = read_lines(copy)
    transcript = _in_style_of(transcript, " ".join(line.text for line in lines))
    lines = labelled(lines, transcript)
    result = revised(transcript, lines)
    old, new = spoken_tokens(transcript), spoken_tokens(result)
    matched = matches([word.text for word in old], [word.text for word in new])
    if not _are_related(old, new, matched):
        raise InputError(f"{copy} is not an edited copy of {name}: they share too few words")
    notes = [f"{copy}: {_summary(old, new, matched)}"]
    notes += (f"warning: {copy}: {each}" for each in _large_changes(old, new, matched))
    if any(line.speaker for line in lines) and not result.speakers:
        notes.append(f"warning: {copy}: its speakers are left out, since {name} has no times")
    return result, notes


def _in_style_of(transcript: Transcript, text: str) -> Transcript:
    """The transcript in the style nearest to the copy's, which may have been exported in any."""
    if transcript.style != "verbatim":
        return transcript
    tokens = TOKEN.findall(text)
    return min(
        (restyled(transcript, style) for style in STYLES),
        key=lambda each: Levenshtein.distance(TOKEN.findall(each.text), tokens, score_hint=64),
    )


def _are_related(
    old: Sequence[Word], new: Sequence[Word], matched: Sequence[tuple[int, int]]
) -> bool:
    shorter, longer = sorted((len(old), len(new)))
    runs = groupby((a - step, b - step) for step, (a, b) in enumerate(matched))
    lengths = (len(list(run)) for _, run in runs)
    if sum(each for each in lengths if each >= _SHORTEST_RUN) >= max(_LEAST_SHARED * shorter, 1):
        return True
    before, after = (" ".join(word.text for word in each).casefold() for each in (old, new))
    return longer <= _MOST_WORDS_IF_SHORT and fuzz.ratio(before, after) >= _LEAST_ALIKE_IF_SHORT


def _summary(old: Sequence[Word], new: Sequence[Word], matched: Sequence[tuple[int, int]]) -> str:
    count = sum(old[a].text != new[b].text for a, b in matched)
    count += sum(max(len(gap.old), len(gap.new)) for gap in gaps(matched, len(old), len(new)))
    moved = sum(old[a].speaker != new[b].speaker for a, b in matched)
    words = f"changes {counted(count, 'word')}" if count else "changes no words"
    return f"{words}, and the speaker of {counted(moved, 'word')}" if moved else words


def _large_changes(
    old: Sequence[Word], new: Sequence[Word], matched: Sequence[tuple[int, int]]
) -> Iterator[str]:
    for gap in gaps(matched, len(old), len(new)):
        if (surplus := len(gap.new) - len(gap.old)) >= _MANY_WORDS:
            place = _place(new[gap.new.start : gap.new.stop])
            yield f"adds {surplus} words {place}, which have no times of their own"
        elif -surplus >= _MANY_WORDS:
            yield f"leaves out {-surplus} words {_place(old[gap.old.start : gap.old.stop])}"


def _place(words: Sequence[Word]) -> str:
    opening = " ".join(word.text for word in words[:5])
    return f'at {timedelta(seconds=round(words[0].start))} ("{opening} ...")'
