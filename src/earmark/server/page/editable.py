"""A transcript as the editor holds it, which is one row of words, and the way back from that.

The page changes only text and speakers. Typed words get their times here, by the same rules as
any edited text.
"""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import accumulate, pairwise
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from earmark.errors import InputError
from earmark.files import decode_text, parse_json
from earmark.language.text import letters
from earmark.transcript import Mention, Segment, Transcript, Word, formats
from earmark.transcript.formats import stored
from earmark.transcript.formats.paragraphs import paragraphs
from earmark.transcript.mentions import mentions_in, merged
from earmark.transcript.records import Verdict
from earmark.transcript.revising import with_paragraphs
from earmark.transcript.segments import sentences
from earmark.transcript.term_index import TermIndex
from earmark.transcript.timed_text import text_words
from earmark.vocabulary import Term

_IN_THE_WORDS = ("text", "words", "segments", "verdicts", "checksums")
_NAME = "the editor's transcript"


class _Heard(BaseModel):
    text: str
    start: float
    end: float
    confidence: float | None = None
    space: str = " "
    opens: bool = False


class _Row(_Heard):
    """A word of the page. `assets/words.js` describes its fields."""

    speaker: str | None = None
    heard: list[_Heard] | None = None
    checked: bool = False
    accepted: str | None = None
    rejected: str | None = None


class Held(BaseModel):
    about: dict[str, Any]
    """The fields of the transcript's JSON that the words do not hold."""
    timed: Literal["words", "segments"] | None
    """What the times are of."""
    words: list[_Row]

    @classmethod
    def read(cls, data: bytes) -> Self:
        try:
            return cls.model_validate(parse_json(decode_text(data, _NAME), _NAME))
        except ValidationError:
            raise InputError(f"{_NAME} is not as this server expects; reload the page") from None


def editable(transcript: Transcript) -> dict[str, Any]:
    """The fields of a `Held`. The words are in the paragraphs of a download."""
    fields = formats.to_dict(transcript)
    timed = "words" if transcript.words else "segments" if transcript.segments else None
    about = {key: fields[key] for key in fields if key not in _IN_THE_WORDS}
    text = "\n\n".join(each.text for each in paragraphs(transcript))
    return {"about": about, "timed": timed, "words": list(_rows(replace(transcript, text=text)))}


def _rows(transcript: Transcript) -> Iterator[dict[str, Any]]:
    row = text_words(transcript)
    openers = {id(sentence[0]) for sentence in sentences([each.word for each in row])}
    verdicts = defaultdict(list)
    for verdict in transcript.verdicts or ():
        verdicts[verdict.start, letters(verdict.text)].append(verdict)
    for index, each in enumerate(row):
        fields, space = asdict(each.word), each.space if index else " "
        if transcript.segments:
            opens = not index or each.segment != row[index - 1].segment
        else:
            opens = id(each.word) in openers or "\n" in space
        if found := verdicts.get((each.word.start, letters(each.word.text))):
            verdict = found.pop(0)
            fields |= {"checked": True, "accepted": verdict.accepted, "rejected": verdict.rejected}
        yield (
            fields | ({"opens": True} if opens else {}) | ({"space": space} if space != " " else {})
        )


def transcript_of(held: Held, terms: Iterable[str] = ()) -> Transcript:
    """The transcript with the page's edits. Where one of `terms` was written, it is a mention."""
    rows = [row for row in held.words if row.text]
    cuts = [
        at
        for at, (before, row) in enumerate(pairwise(rows), 1)
        if "\n\n" in row.space or row.speaker != before.speaker
    ]
    blocks = [rows[start:stop] for start, stop in pairwise([0, *cuts, len(rows)])] if rows else []
    transcript = with_paragraphs(_as_heard(held), [(b[0].speaker, _text(b)) for b in blocks])
    words = [each.word for each in text_words(transcript)]
    sources = [rows[at] for at in _places(words, rows)]
    verdicts = [
        Verdict(word.text, word.start, word.end, row.accepted, row.rejected)
        for word, row in zip(words, sources, strict=True)
        if row.checked
    ]
    typed = [word for word, row in zip(words, sources, strict=True) if row.heard is not None]
    mentions = _with_typed_mentions(transcript, words, typed, terms)
    return replace(transcript, verdicts=verdicts or None, mentions=mentions)


def paragraph_starts(held: Held) -> list[int]:
    """The words that open a paragraph by the usual rule. Version 0.3.0 stored no paragraphs."""
    rows = [row.model_copy(update={"heard": None}) for row in held.words if row.text]
    return _places(paragraphs(_as_heard(held.model_copy(update={"words": rows}))), rows)[1:]


def _as_heard(held: Held) -> Transcript:
    """The transcript with the words that were typed over, in place of those that were typed."""
    words: list[Word] = []
    lines: list[list[_Heard]] = []
    speakers: list[str | None] = []
    for row in held.words:
        for at, each in enumerate([row] if row.heard is None else row.heard):
            if each.opens or (row.opens and not at) or speakers[-1:] != [row.speaker]:
                lines.append([])
                speakers.append(row.speaker)
            lines[-1].append(each)
            words.append(Word(each.text, each.start, each.end, each.confidence, row.speaker))
    segments = [
        Segment(" ".join(_text(line).split()), line[0].start, line[-1].end, speaker)
        for line, speaker in zip(lines, speakers, strict=True)
    ]
    return replace(
        stored.from_json(Transcript, json.dumps(held.about | {"text": ""}).encode(), _NAME),
        text="".join(each.space + each.text for line in lines for each in line).strip(),
        words=words if held.timed == "words" else None,
        segments=segments if held.timed else None,
    )


def _text(rows: Iterable[_Heard]) -> str:
    """Without the doubled spaces that typing leaves."""
    return "".join(
        ("\n" if "\n" in row.space else row.space[:1]) + row.text for row in rows
    ).strip()


def _places(spans: Sequence[Word] | Sequence[Segment], rows: Sequence[_Row]) -> list[int]:
    """The row in which each span starts. Both have the same characters, apart from spaces."""
    starts, ends = (
        [0, *accumulate(len("".join(each.text.split())) for each in side)] for side in (spans, rows)
    )
    return [bisect_right(ends, start) - 1 for start in starts[:-1]]


def _with_typed_mentions(
    transcript: Transcript, words: Sequence[Word], typed: Sequence[Word], terms: Iterable[str]
) -> list[Mention] | None:
    """An edit keeps the old mentions true, but knows no term that was not mentioned before."""
    if transcript.mentions is None or not typed:
        return transcript.mentions
    corrections = transcript.corrections or []
    # With no aliases, since the alias of a rejected term is the very word that was put back.
    index = TermIndex([*map(Term, dict.fromkeys([*terms, *(each.term for each in corrections)]))])
    times = sorted(word.middle for word in typed)
    found = [
        mention
        for mention in mentions_in(words, index, transcript.language, corrections)
        if bisect_right(times, mention.end) > bisect_right(times, mention.start)
    ]
    return merged(found, transcript.mentions)
