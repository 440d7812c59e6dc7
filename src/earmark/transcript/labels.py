"""The lines of a copy that a person has edited, and which of their openings are speakers' labels.

`Ana: Costs fell` and `Second: Costs fell` look alike. The transcript tells them apart: it has the
word `Second` at that place, and not the word `Ana`.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from earmark.language.english.sentences import ends_sentence
from earmark.language.english.transcripts import NAME, ROLE, TIME, may_be_speaker
from earmark.language.text import letters
from earmark.transcript.alignment import TOKEN, matches
from earmark.transcript.formats.spans import label
from earmark.transcript.records import TranscriptRecord, Word
from earmark.transcript.timed_text import text_words

_STAMP = re.compile(rf"^(?:[\[(]{TIME}(?: ?[-–>]+ ?{TIME})?[\])]|\d\d:\d\d:\d\d\b\S*) ?")
_OPENING = re.compile(rf"(?:>> ?)?(\S.{{0,79}}?)(?: [\[(]?{TIME}[\])]?)? ?:(?: |$)")
_HEADING = re.compile(rf"({NAME}{ROLE}?)(?P<time> [\[(]?{TIME}[\])]?)?(?<![.?!,])")
_NAME = re.compile(rf"{NAME}{ROLE}?")
_ALIKE = 60  # Out of 100. A misheard word and its correction are seldom less so.


class Line(NamedTuple):
    text: str
    speaker: str | None = None
    space: str | None = None
    """The line breaks before it. None in subtitles and tables, which have no paragraphs."""
    start: float | None = None
    """The time of its cue, in subtitles."""


def lines_of(text: str) -> list[Line]:
    """The lines of plain text, without the times that open them."""
    lines, space = [], "\n\n"
    for written in text.splitlines():
        if line := _STAMP.sub("", " ".join(written.split())):
            lines.append(Line(line, space=space))
        space = "\n" if line else "\n\n"
    return lines


def is_wrapped(lines: Sequence[Line]) -> bool:
    """Whether lines end where the margin fell, so that only an empty line ends a paragraph."""
    return any(
        after.space == "\n"
        and not after.speaker
        and not ends_sentence(before.text.split()[-1], after.text.split()[0])
        for before, after in pairwise(lines)
    )


def spoken_tokens(transcript: TranscriptRecord) -> list[Word]:
    """A word for each token of the text."""
    return [
        Word(token, each.word.start, each.word.end, None, each.word.speaker)
        for each in text_words(transcript)
        for token in TOKEN.findall(each.word.text)
    ]


def labelled(lines: Sequence[Line], transcript: TranscriptRecord) -> list[Line]:
    """The lines with each label moved from their text to their `speaker`."""
    known = {label(each): each for each in transcript.speakers}
    counts = Counter(line.text for line in lines)
    split = [_split(line, known, counts[line.text] > 1) for line in lines]
    is_label = _are_labels(split, transcript)
    found: list[Line] = []
    waiting: Line | None = None  # A label on a line of its own.
    for line, (opening, rest), is_named in zip(lines, split, is_label, strict=True):
        speaker, text = (opening, rest) if is_named else (line.speaker, line.text)
        each = line._replace(text=text, speaker=speaker and known.get(speaker, speaker))
        if waiting:
            each = each._replace(speaker=each.speaker or waiting.speaker, space=waiting.space)
        waiting = None if text else each
        found += [each] if text else []
    return found


def _split(line: Line, known: dict[str, str], recurs: bool) -> tuple[str, str]:
    """What may be a label, and the rest."""
    if line.speaker:
        return "", line.text
    for name in known:
        if line.text.startswith(f"{name}:"):
            return name, line.text[len(name) + 1 :].lstrip()
    if opening := _OPENING.match(line.text):
        return opening[1], line.text[opening.end() :]
    heading = _HEADING.fullmatch(line.text) if line.space else None
    if heading and (heading["time"] or recurs or heading[1] in known):
        return heading[1], ""
    return "", line.text


def _are_labels(split: Sequence[tuple[str, str]], transcript: TranscriptRecord) -> list[bool]:
    known = set(map(label, transcript.speakers))
    counts = Counter(opening for opening, _ in split if opening)
    if known.issuperset(counts):
        return [bool(opening) for opening, _ in split]
    old, rests = spoken_tokens(transcript), [TOKEN.findall(rest) for _, rest in split]
    starts = [0, *accumulate(map(len, rests))]
    matched = matches([word.text for word in old], [token for rest in rests for token in rest])
    matched = [(-1, -1), *matched, (len(old), starts[-1])]

    def is_label(opening: str, start: int) -> bool:
        index = bisect_left(matched, start, key=lambda pair: pair[1])
        (earlier, _), (later, later_in_copy) = matched[index - 1], matched[index]
        place = max(later - (later_in_copy - start), earlier + 1)
        if (
            known
            and place < len(old)
            and (not place or old[place].speaker != old[place - 1].speaker)
        ):
            return True
        unmatched = old[earlier + 1 : place][-len(TOKEN.findall(opening)) :]
        if fuzz.ratio(letters(opening), letters("".join(w.text for w in unmatched))) >= _ALIKE:
            return False
        return counts[opening] > 1 or bool(_NAME.fullmatch(opening) and may_be_speaker(opening))

    found = [
        bool(opening) and (opening in known or is_label(opening, start))
        for (opening, _), start in zip(split, starts, strict=False)
    ]
    # A single `Note:` does not make one speaker of all that follows, unless there was only one.
    return found if len(known) == 1 or sum(found) > 1 else [name in known for name, _ in split]
