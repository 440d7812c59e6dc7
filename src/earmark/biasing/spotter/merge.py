"""Putting the spotter's detections into a transcript, by time alone."""

from collections.abc import Sequence
from dataclasses import replace

from earmark.biasing.spotter.spotter import Detection
from earmark.language.words import replaced_part
from earmark.transcript import Correction, Passage, Word
from earmark.transcript.edits import edit_at, edited_text, retimed

LEAST_COVERED = 0.3  # As published: a detection replaces a word if it covers this share.


def merge(words: Sequence[Word], detections: Sequence[Detection], frame_seconds: float) -> Passage:
    """Each detection, in order of time, replaces the words it covers, or goes between two."""
    result: list[Word] = []
    corrections: list[Correction] = []
    rest = list(words)
    for detection in detections:
        start, end = (
            max(0, detection.frames.start) * frame_seconds,
            detection.frames.stop * frame_seconds,
        )
        covered = [
            index for index, word in enumerate(rest) if _share(word, start, end) > LEAST_COVERED
        ]
        first = covered[0] if covered else sum(word.start < start for word in rest)
        stop = covered[-1] + 1 if covered else first
        result += rest[:first]
        old, rest = rest[first:stop], rest[stop:]
        new, replaced = _around(detection.term, " ".join(word.text for word in old))
        if not old:
            start = max(start, result[-1].end if result else 0)
            old = [Word("", start, max(start, min(end, rest[0].start if rest else end)))]
        if new != " ".join(word.text for word in old):
            corrections.append(Correction(detection.term, replaced, old[0].start, old[-1].end))
        result += retimed(old, new.split(), None)
    return Passage(result + rest, corrections)


def started_early(detection: Detection) -> Detection:
    """The detection a frame earlier, as published: a transducer emits before CTC does."""
    return replace(
        detection, frames=range(max(0, detection.frames.start - 1), detection.frames.stop)
    )


def _share(word: Word, start: float, end: float) -> float:
    return (min(word.end, end) - max(word.start, start)) / (word.end - word.start)


def _around(term: str, old: str) -> tuple[str, str]:
    """The term within the punctuation and possessive ending of `old`, and what it replaces."""
    edit = edit_at(old, *replaced_part(old, term), term, term)
    return edited_text(old, [edit]), old[edit.start : edit.stop]
