"""Carrying an edit to a transcript's text, words or segments over to the other two.

The three hold the same speech, and a person may edit any of them in the JSON file. Checksums
stored beside them tell which was changed. Without those, the one that differs from the other two
is taken for the edited one.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from itertools import groupby
from typing import NamedTuple, TypeVar

from earmark.errors import InputError
from earmark.language.text import letters
from earmark.transcript.alignment import TOKEN, matches
from earmark.transcript.mentions import followed, moved
from earmark.transcript.records import Segment, TranscriptRecord, Word
from earmark.transcript.segments import joined
from earmark.transcript.timed_text import edited, segment_indexes, text_words

_RecordT = TypeVar("_RecordT", bound=TranscriptRecord)

# Hexadecimal digits. A word's is compared with one other, and a segment's with all the others.
_WORD_DIGITS, _SEGMENT_DIGITS = 3, 8
_ORIGINAL = "original"
_MOST_WORDS_QUOTED = 8


class Checksums(NamedTuple):
    words: str
    """Of each word's text, in order."""
    segments: str
    """Of the times and the speaker of each segment, and of where each turn's words start."""


def checksums(transcript: TranscriptRecord) -> Checksums | None:
    """None if there is only one copy of the speech, or if the copies disagree."""
    text, *others = _copies(transcript).values() or [[]]
    if not others or any(each != text for each in others):
        return None
    words, segments = transcript.words or [], transcript.segments or []
    groups = [joined([words[i] for i in each]) for each in _words_by_segment(transcript).values()]
    labels = [_times_sum(each) for each in (*segments, *groups)]
    labels += [*map(_speaker_sum, segments), *(_speaker_sum(turn[0]) for turn in _turns(words))]
    return Checksums("".join(map(_word_sum, text)), "".join(dict.fromkeys(labels)))


def in_step(transcript: _RecordT) -> _RecordT:
    """For a value that a program made. It stays as it is unless two copies outvote the third."""
    with suppress(InputError):
        if transcript.words and transcript.segments:
            return _with_same_text(_with_same_labels(transcript, None), None)[0]
    return transcript


def reconciled(transcript: _RecordT, stored: Checksums | None = None) -> tuple[_RecordT, list[str]]:
    """The transcript with each edit in every copy, and notes on what had to be guessed.

    Raises an `InputError` that says where, if edits contradict each other.
    """
    is_edited = transcript.mentions and checksums(transcript) != stored
    known = set(_chunks(stored.segments, _SEGMENT_DIGITS)) if stored else None
    if transcript.words and transcript.segments:
        transcript = _with_same_labels(transcript, known)
    result, notes = _with_same_text(transcript, stored)
    if is_edited:
        words = [each.word for each in text_words(result)]
        result = replace(result, mentions=followed(_unedited(transcript, stored), words))
    return result, notes


def _unedited(transcript: TranscriptRecord, stored: Checksums | None) -> TranscriptRecord:
    """The transcript with only the words that are known to be as they were written."""
    words = [each.word for each in text_words(transcript)]
    sums = [_word_sum(word.text) for word in words]
    original = _chunks(stored.words, _WORD_DIGITS) if stored else []
    kept = [words[a] for a, b in matches(sums, original) if sums[a] == original[b]]
    return replace(transcript, words=kept, segments=[])


def _with_same_text(transcript: _RecordT, stored: Checksums | None) -> tuple[_RecordT, list[str]]:
    copies = _copies(transcript)
    if all(tokens == copies.get("text") for tokens in copies.values()):
        return transcript, []
    if "text" not in copies:
        transcript = replace(
            transcript, text=_spelt([("", t) for t in next(iter(copies.values()))])
        )
    notes: list[str] = []
    original = _chunks(stored.words, _WORD_DIGITS) if stored else None
    return edited(transcript, _merged_text(transcript, copies, original, notes)), notes


def _copies(transcript: TranscriptRecord) -> dict[str, list[str]]:
    """The tokens in each field that has any."""
    texts = {
        "text": transcript.text,
        "words": " ".join(word.text for word in transcript.words or ()),
        "segments": " ".join(each.text for each in transcript.segments or ()),
    }
    return {name: tokens for name, text in texts.items() if (tokens := TOKEN.findall(text))}


def _merged_text(
    transcript: TranscriptRecord,
    copies: Mapping[str, list[str]],
    original: list[str] | None,
    notes: list[str],
) -> str:
    """A three-way merge. Spaces and line breaks are those of `text`."""
    first, spaces = next(iter(copies)), TOKEN.split(transcript.text)
    bare = {name for name, tokens in copies.items() if not any(t[-1] in ".,?!" for t in tokens)}
    row = list(zip(spaces, copies[first], strict=False))
    merged, done = [], 0
    for region in _disagreements(copies, original):
        versions = {name: tuple(tokens[region[name]]) for name, tokens in copies.items()}
        start, stop = region[first].start, region[first].stop
        was = None if original is None else original[region[_ORIGINAL]]
        edits = {name: v for name, v in versions.items() if [*map(_word_sum, v)] != was}
        # Either there are no checksums, or every copy was changed here, as `correct` does.
        if edits == versions and (was is None or len(copies) > 2):
            edits = _odd_ones_out(versions, set() if first in bare else bare)
            # Replacing a phrase everywhere misses `words`, and looks like an edit to that alone.
            if list(edits) == ["words"] or len(edits) == len(copies) == 2:
                name = next(iter(edits))
                edits = {name: edits[name]}
                if not notes:
                    place = _described(transcript, start, versions)
                    notes.append(f'{place}; in such places "{name}" is taken for the edited one')
        if len(set(edits.values())) > 1:
            raise InputError(f"{_described(transcript, start, edits)}; make them agree")
        chosen = next(iter(edits.values()), versions[first])
        if chosen != versions[first]:
            # A line break stays, also if the words after it are deleted.
            space = max(spaces[start : stop + (not chosen)], key=_line_breaks, default="")
            merged += row[done:start]
            merged += [("" if step else space, token) for step, token in enumerate(chosen)]
            if not chosen and stop < len(row):
                row[stop] = space, row[stop][1]
            done = stop
    return _spelt([*merged, *row[done:]]) + spaces[-1]


def _line_breaks(space: str) -> int:
    return space.count("\n")


def _spelt(row: Sequence[tuple[str, str]]) -> str:
    """Join tokens, each with the space before it. One that has none gets one if its script does."""
    parts: list[str] = []
    for space, token in row:
        needs_space = parts and not space and TOKEN.fullmatch(parts[-1][-1] + token[0])
        parts += " " if needs_space else space, token
    return "".join(parts)


def _disagreements(
    copies: Mapping[str, list[str]], original: list[str] | None
) -> Iterator[dict[str, slice]]:
    """Each stretch, by its place in every copy, between tokens that are the same in all."""
    pivot = next(iter(copies.values()))
    pairs = {name: (pivot, tokens) for name, tokens in copies.items()}
    if original is not None:
        pairs[_ORIGINAL] = [*map(_word_sum, pivot)], original
    places = {
        name: {a: b for a, b in matches(ours, theirs) if ours[a] == theirs[b]}
        | {len(ours): len(theirs)}
        for name, (ours, theirs) in pairs.items()
    }
    starts = dict.fromkeys(places, 0)
    for index in range(len(pivot) + 1):
        if all(index in each for each in places.values()):
            region = {name: slice(starts[name], places[name][index]) for name in places}
            if len({tuple(tokens[region[name]]) for name, tokens in copies.items()}) > 1:
                yield region
            starts = {name: each.stop + 1 for name, each in region.items()}


def _odd_ones_out(
    versions: Mapping[str, tuple[str, ...]], bare: set[str]
) -> dict[str, tuple[str, ...]]:
    """Some systems give words no punctuation, or divide them at a hyphen. That is no edit."""
    first = next(iter(versions.values()))

    def is_first(name: str) -> bool:
        ours, theirs = " ".join(first), " ".join(versions[name])
        if name in bare:
            return letters(ours) == letters(theirs)
        return re.findall(r"\w+|\S", ours) == re.findall(r"\w+|\S", theirs)

    alike = {name: first if is_first(name) else each for name, each in versions.items()}
    counts = Counter(alike.values())
    return {name: each for name, each in alike.items() if counts[each] == 1}


def _described(
    transcript: TranscriptRecord, index: int, versions: Mapping[str, Sequence[str]]
) -> str:
    """Where the copies differ, at a token of the text, and what each has there."""
    before = " ".join(TOKEN.findall(transcript.text)[max(index - 4, 0) : index])
    spoken = [each.word for each in text_words(transcript) for _ in TOKEN.findall(each.word.text)]
    quotes = (
        f'"{name}" has {" ".join(each[:_MOST_WORDS_QUOTED]) or "nothing"!r}'
        for name, each in versions.items()
    )
    place = f"after {before!r}" if before else "at the start"
    return f"{_clock(spoken[min(index, len(spoken) - 1)])}, {place}, {' and '.join(quotes)}"


def _with_same_labels(transcript: _RecordT, known: set[str] | None) -> _RecordT:
    """Carry edits of times and speakers between each segment and its words."""
    words, groups = list(transcript.words or []), _words_by_segment(transcript)
    # For each word, whether its turn opens as none did when the file was written.
    is_relabelled = [
        known is not None and _speaker_sum(turn[0]) not in known
        for turn in _turns(words)
        for _ in turn
    ]
    segments: list[Segment] = []
    for index, segment in enumerate(transcript.segments or []):
        places = groups.get(index, [])
        group = [words[at] for at in places]
        others = [at for at in places if words[at].speaker not in (None, segment.speaker)]
        if segment.speaker and others and _has_edited_speaker(segment, group, known):
            if is_relabelled[at := others[0]]:
                raise InputError(
                    f'{_clock(words[at])}, "segments" has the speaker {segment.speaker!r} and '
                    f'"words" has {words[at].speaker!r}; make them agree'
                )
            group = [replace(word, speaker=segment.speaker) for word in group]
        if group and known is not None:
            if _times_sum(segment) not in known:
                group = _stretched(group, segment)
            elif _times_sum(joined(group)) not in known:
                segment = segment.at(group[0].start, group[-1].end)
        for at, word in zip(places, group, strict=True):
            words[at] = word
        segments += _by_speaker(segment, group)
    return replace(transcript, words=words, segments=segments, mentions=moved(transcript, words))


def _words_by_segment(transcript: TranscriptRecord) -> dict[int, list[int]]:
    """The indexes of each segment's words, by the segment's own."""
    words = transcript.words or []
    tokens = [(token, at) for at, word in enumerate(words) for token in TOKEN.findall(word.text)]
    texts = [token for token, _ in tokens]
    owners = segment_indexes(transcript.segments or [], texts, with_added=False)
    groups: dict[int, list[int]] = {}
    for at, owner in {at: owner for (_, at), owner in zip(tokens, owners, strict=True)}.items():
        if owner is not None:
            groups.setdefault(owner, []).append(at)
    return groups


def _has_edited_speaker(segment: Segment, words: Sequence[Word], known: set[str] | None) -> bool:
    """Without checksums, one edit is likelier than one to each word, unless those got a name."""
    if known is not None:
        return _speaker_sum(segment) not in known
    numbered = [bool(re.fullmatch(r"Speaker \d+", s.speaker or "")) for s in (segment, words[0])]
    return len({word.speaker for word in words}) == 1 and numbered != [True, False]


def _stretched(words: Sequence[Word], segment: Segment) -> list[Word]:
    start, seconds = words[0].start, words[-1].end - words[0].start
    scale = (segment.end - segment.start) / seconds if seconds else 0.0
    return [
        word.at(*(segment.start + (time - start) * scale for time in (word.start, word.end)))
        for word in words
    ]


def _by_speaker(segment: Segment, words: Sequence[Word]) -> list[Segment]:
    """The segment with its words' speaker, and divided if they have several."""
    turns = [joined(turn) for turn in _turns(words)]
    if not segment.speaker or all(each.speaker in (None, segment.speaker) for each in turns):
        return [segment]
    tokens = TOKEN.findall(segment.text)
    pairs = zip(segment_indexes(turns, tokens), tokens, strict=True)
    return [
        replace(turns[index or 0], text=_spelt([("", token) for _, token in members]))
        for index, members in groupby(pairs, lambda pair: pair[0])
    ]


def _turns(words: Sequence[Word]) -> list[list[Word]]:
    return [list(turn) for _, turn in groupby(words, lambda word: word.speaker)]


def _word_sum(token: str) -> str:
    return _checksum(token)[:_WORD_DIGITS]


def _times_sum(span: Segment) -> str:
    return _checksum(f"{span.start:.3f} {span.end:.3f}")


def _speaker_sum(span: Word | Segment) -> str:
    return _checksum(f"{span.start:.3f} {span.speaker}")


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='surrogatepass')):08x}"


def _chunks(text: str, size: int) -> list[str]:
    return [text[start : start + size] for start in range(0, len(text), size)]


def _clock(word: Word) -> str:
    return f"at {timedelta(seconds=round(word.start))}"
