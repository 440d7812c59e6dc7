"""Writing terms into a transcript, and touching nothing else."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from earmark.transcript.records import Correction, Passage, Word


@dataclass(frozen=True, slots=True)
class Edit:
    """`text` takes the place of the characters from `start` to `stop`, because of `term`."""

    start: int
    stop: int
    text: str
    term: str
    confidence: float | None = None


def edit_at(
    text: str, start: int, stop: int, written: str, term: str, confidence: float | None = None
) -> Edit:
    """An edit that absorbs a neighbouring mark if it would be doubled, as in `Inc..`."""
    if (marks := re.search(r"\W+$", written)) and text.startswith(marks[0], stop):
        stop += len(marks[0])
    if (marks := re.match(r"\W+", written)) and text.endswith(marks[0], 0, start):
        start -= len(marks[0])
    return Edit(start, stop, written, term, confidence)


def edited_text(text: str, edits: Sequence[Edit], offset: int = 0) -> str:
    """`edits` are in order, and count characters from `offset` before the text."""
    parts: list[str] = []
    done = 0
    for edit in edits:
        parts += text[done : edit.start - offset], edit.text
        done = edit.stop - offset
    return "".join([*parts, text[done:]])


def described(words: Sequence[Word], edits: Sequence[Edit]) -> list[Correction]:
    """What each edit would do to the text that is `words` joined by spaces."""
    return [found for edit in edits for found in edited_words(words, [edit]).corrections]


def edited_words(words: Sequence[Word], edits: Sequence[Edit]) -> Passage:
    """Apply edits, in order, to the text that is `words` joined by spaces."""
    text = " ".join(word.text for word in words)
    starts = [0, *accumulate(len(word.text) + 1 for word in words)]
    corrections: list[Correction] = []
    runs: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        first, stop = bisect_right(starts, edit.start) - 1, bisect_left(starts, edit.stop)
        replaced = text[edit.start : edit.stop]
        times = words[first].start, words[stop - 1].end
        corrections.append(Correction(edit.term, replaced, *times, edit.confidence))
        together = [edit]
        if runs and first < runs[-1][1]:  # Two edits in one word, as in `Acme/Zenith`.
            first, _, earlier = runs.pop()
            together = [*earlier, edit]
        runs.append((first, stop, together))
    result = list(words)
    for first, stop, together in reversed(runs):
        new = edited_text(text[starts[first] : starts[stop] - 1], together, starts[first])
        result[first:stop] = retimed(words[first:stop], new.split(), together[0].confidence)
    return Passage(result, corrections)


def retimed(old: Sequence[Word], texts: Sequence[str], confidence: float | None) -> list[Word]:
    """New words over the time of the old, which is shared out by length if their number differs."""
    if len(old) == len(texts):
        return [
            word if word.text == text else replace(word, text=text, confidence=confidence)
            for word, text in zip(old, texts, strict=True)
        ]
    start, seconds = old[0].start, old[-1].end - old[0].start
    lengths = [0, *accumulate(map(len, texts))]
    times = pairwise(start + seconds * length / lengths[-1] for length in lengths)
    return [
        Word(text, *time, confidence, old[0].speaker)
        for text, time in zip(texts, times, strict=True)
    ]
