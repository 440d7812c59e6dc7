"""A transcript's text, words and segments as one row of words, which can be given a new text."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from earmark.language.english.sentences import ends_sentence
from earmark.language.text import letters
from earmark.transcript.alignment import TOKEN, Change, changes
from earmark.transcript.edits import retimed
from earmark.transcript.mentions import attributed, followed, mentions_in
from earmark.transcript.records import Segment, TranscriptRecord, Word
from earmark.transcript.segments import sentences
from earmark.transcript.term_index import TermIndex

_RecordT = TypeVar("_RecordT", bound=TranscriptRecord)

_SECONDS_A_WORD = 0.4  # 150 words a minute.
_LEAST_SECONDS_A_WORD = 0.2  # Hardly anyone keeps up 300.


class TextWord(NamedTuple):
    """A word of the text. If only segments have times, it has its whole segment's."""

    word: Word
    space: str
    """What stands before it in the text."""
    segment: int | None
    """The index of its segment."""


def text_words(transcript: TranscriptRecord) -> list[TextWord]:
    """The words of `text`, with the times and speakers of the words and segments they align to."""
    tokens, spaces = TOKEN.findall(transcript.text), TOKEN.split(transcript.text)
    segments = transcript.segments or []
    owners = segment_indexes(segments, tokens)
    timed = _timed(transcript.words or [], tokens, transcript.duration)
    row: list[TextWord] = []
    for index, (token, owner) in enumerate(zip(tokens, owners, strict=True)):
        whole = Segment("", 0, 0) if owner is None else segments[owner]
        word = timed[index] if timed else Word(token, whole.start, whole.end)
        if whole.speaker and not word.speaker:
            word = replace(word, speaker=whole.speaker)
        if row and not spaces[index] and replace(row[-1].word, text=token) == word:
            # Characters of one word, in a script without spaces.
            row[-1] = row[-1]._replace(word=replace(word, text=row[-1].word.text + token))
        else:
            row.append(TextWord(word, spaces[index], owner))
    return row


def text_of(row: Iterable[TextWord]) -> str:
    return "".join(each.space + each.word.text for each in row)


def with_row(transcript: _RecordT, row: Sequence[TextWord]) -> _RecordT:
    """The transcript with its text, words, segments and mentions all made from `row`."""
    words, segments = [each.word for each in row], []
    for index, group in groupby(row, lambda each: each.segment):
        if index is not None and transcript.segments:
            old, members = transcript.segments[index], list(group)
            text, first, last = " ".join(text_of(members).split()), members[0], members[-1]
            start, end = first.word.start, last.word.end
            if TOKEN.findall(old.text) == TOKEN.findall(text):
                text, start, end = old.text, min(old.start, start), max(old.end, end)
            segments.append(Segment(text, start, end, old.speaker))
    ending = transcript.text[len(transcript.text.rstrip()) :]
    return replace(
        transcript,
        text=text_of(row) + ending if row else "",
        words=transcript.words and words,
        segments=transcript.segments and segments,
        mentions=followed(transcript, words),
    )


def with_mentions(transcript: _RecordT, index: TermIndex) -> _RecordT:
    """The transcript with the mentions of these terms, and each change under its own term."""
    if transcript.text.strip() and not (transcript.words or transcript.segments):
        return replace(transcript, mentions=None)
    words = [each.word for each in text_words(transcript)] if index.terms else []
    code, corrections, suggestions = (
        transcript.language,
        transcript.corrections,
        transcript.suggestions,
    )
    return replace(
        transcript,
        mentions=mentions_in(words, index, code, corrections or ()),
        corrections=corrections and attributed(corrections, words, index, code),
        suggestions=suggestions and attributed(suggestions, words, index, code),
    )


def edited(transcript: _RecordT, text: str) -> _RecordT:
    """The transcript with a new text. Words that stayed keep their times and speakers."""
    transcript = replace(transcript, text=text)
    return with_row(transcript, text_words(transcript))


def segment_indexes(
    segments: Sequence[Segment], tokens: Sequence[str], *, with_added: bool = True
) -> list[int | None]:
    """The index of the segment that each token belongs to. One that was added joins a neighbour."""
    old = [(token, at) for at, each in enumerate(segments) for token in TOKEN.findall(each.text)]
    breaks = {index for index, (a, b) in enumerate(pairwise(old), 1) if a[1] != b[1]}
    indexes: list[int | None] = []
    for change in changes([token for token, _ in old], tokens, breaks):
        if change.old:
            indexes += [old[change.old.start][1]] * len(change.new)
        elif old and with_added:
            at, before = change.old.start, _count_joining_before(change, tokens, len(old))
            indexes += [old[at - (step < before)][1] for step in range(len(change.new))]
        else:
            indexes += [None] * len(change.new)
    return indexes


def _timed(words: Sequence[Word], tokens: Sequence[str], duration: float | None) -> list[Word]:
    """A word for each token, or none if there are no words to take times from."""
    old = [part for word in words for part in _parts(word)]
    if not old or [word.text for word in old] == tokens:
        return old
    breaks, count = set(), 0
    for sentence in sentences(old):
        breaks.add(count := count + len(sentence))
    timed: list[Word] = []
    for change in changes([word.text for word in old], tokens, breaks):
        replaced, texts = [old[i] for i in change.old], [tokens[i] for i in change.new]
        # The time between the words on each side.
        since = timed[-1].end if timed else min(0.0, old[0].start)
        until = old[change.old.stop].start if change.old.stop < len(old) else duration or math.inf
        if not replaced:
            timed += _added(change, tokens, old, since, until)
        elif len(replaced) == len(texts) == 1 and letters(replaced[0].text) == letters(texts[0]):
            timed.append(replace(replaced[0], text=texts[0]))
        else:
            timed += retimed(_widened(replaced, texts, since, until), texts, None)
    return timed


def _parts(word: Word) -> Iterator[Word]:
    """A word for each token. Some systems give `New York` as one word."""
    if TOKEN.fullmatch(word.text):
        yield word
    elif texts := word.text.split():
        for part in retimed([word], texts, word.confidence):
            yield from (replace(part, text=token) for token in TOKEN.findall(part.text))


def _widened(old: Sequence[Word], texts: Sequence[str], since: float, until: float) -> list[Word]:
    """The old words, stretched into the pauses beside them if the new could not be said in time."""
    start, end = old[0].start, old[-1].end
    if len(texts) <= len(old) or end - start >= len(texts) * _LEAST_SECONDS_A_WORD:
        return list(old)
    seconds = len(texts) * _SECONDS_A_WORD
    end = max(end, min(start + seconds, until))
    return [old[0].at(min(start, max(end - seconds, since)), end)]


def _added(
    change: Change, tokens: Sequence[str], old: Sequence[Word], since: float, until: float
) -> Iterator[Word]:
    """Added words lie in the pause where they were put, beside the sentence that they join."""
    at, count = change.old.start, len(change.new)
    before = _count_joining_before(change, tokens, len(old))
    start = max(old[at - 1].end, since) if at else since
    end = max(until, start)
    seconds = min((end - start) / count, _SECONDS_A_WORD)
    for step, index in enumerate(change.new):
        time = start + step * seconds if step < before else end - (count - step) * seconds
        speaker = old[at - (step < before)].speaker
        yield Word(tokens[index], round(time, 3), round(time + seconds, 3), None, speaker)


def _count_joining_before(added: Change, tokens: Sequence[str], old_count: int) -> int:
    """How many added tokens join the word before them. Those that open a sentence join the next."""
    if added.old.start in (0, old_count):
        return len(added.new) if added.old.start else 0
    # A matched token stands on each side of them, so these indexes exist.
    stops = range(added.new.stop, added.new.start - 1, -1)
    last = next((at for at in stops if ends_sentence(tokens[at - 1], tokens[at])), added.new.stop)
    return last - added.new.start
