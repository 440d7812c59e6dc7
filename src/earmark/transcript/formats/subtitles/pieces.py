"""A transcript as the smallest pieces that a subtitle may break between."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from earmark.language.bonds import Bond
from earmark.language.phrasing import bonds
from earmark.language.readable import code_for
from earmark.transcript.alignment import TOKEN
from earmark.transcript.edits import retimed
from earmark.transcript.formats.spans import UNKNOWN, label, timed_segments, timed_words
from earmark.transcript.formats.subtitles.limits import LONGEST_CUE, SHORTEST_OVERLAP
from earmark.transcript.records import Segment, TranscriptRecord, Word

# Milliseconds for each character. Few people speak faster than the first. A word faster than the
# second, with no confidence, was likely typed in where the recording has no time for it.
_FAST_PACE, _IMPOSSIBLE_PACE = 40, 30


@dataclass(slots=True)
class Piece:
    """A word, or a character of a script without spaces. Times are in milliseconds."""

    text: str
    start: int
    end: int
    speaker: str = ""
    space: str = " "
    """What stands before it, inside a line."""
    bond: Bond = Bond.NONE
    """How tightly it belongs with the next piece."""
    may_open_turn: bool = False
    """Whether a cue that opens with it may follow another speaker's."""
    span: Word | Segment | None = None
    """The word or segment of the transcript that it comes from."""


def runs(transcript: TranscriptRecord, format: str) -> list[list[Piece]]:
    """The pieces, in runs that each go forward in time.

    Where two talk at once, a transcript gives one's whole turn and then the other's, which starts
    a new run.
    """
    spans = timed_words(transcript) or timed_segments(transcript, format)
    pieces = list(_pieces(transcript, spans))
    if format == "srt" and transcript.speakers:  # A name there holds until the next.
        for piece in pieces:
            piece.speaker = piece.speaker or UNKNOWN
    code = code_for(transcript.text, transcript.language)
    terms = {each.term for each in (*(transcript.mentions or ()), *(transcript.corrections or ()))}
    found: list[list[Piece]] = []
    for _, group in groupby(pieces, lambda piece: piece.speaker):
        turn = list(group)
        found_bonds = bonds([piece.text for piece in turn], code, terms)
        for (piece, following), bond in zip(pairwise(turn), found_bonds, strict=True):
            piece.bond = _bond(bond, piece, following)
        turn[0].may_open_turn = True
        if found and found[-1][-1].end - turn[0].start < SHORTEST_OVERLAP:
            found[-1] += turn
        else:
            found.append(turn)
    closing = closing_time(transcript, pieces)
    for run in found:
        _spread(run, closing)
    _mark_crosstalk(found)
    return found


def _bond(by_text: Bond, piece: Piece, following: Piece) -> Bond:
    """The bond, made tighter inside one of the system's words and none between its segments."""
    if piece.span is following.span:
        is_inside_word = not following.space and by_text > Bond.PUNCTUATION
        return max(by_text, Bond.MODIFIER) if is_inside_word else by_text
    ends_segment = isinstance(piece.span, Segment) and by_text < Bond.FUNCTION_WORD
    return Bond.NONE if ends_segment else by_text


def closing_time(transcript: TranscriptRecord, pieces: Iterable[Piece]) -> int:
    """When the recording ends. If its length is not known, that is with the last word."""
    return max([round(1000 * (transcript.duration or 0)), *(piece.end for piece in pieces)])


def _pieces(transcript: TranscriptRecord, spans: Sequence[Word | Segment]) -> Iterator[Piece]:
    """A span's time is shared among its pieces by their length."""
    # Between spans, only the whole text shows whether the script has spaces.
    spaces = TOKEN.split(transcript.text)
    tokens = [TOKEN.findall(span.text) for span in spans]
    is_in_step = TOKEN.findall(transcript.text) == [token for each in tokens for token in each]
    done = 0
    for span, texts in zip(spans, tokens, strict=True):
        before = [" " if not is_in_step or spaces[done] else "", *TOKEN.split(span.text)[1:]]
        done += len(texts)
        found: list[Piece] = []
        words = retimed([Word("", span.start, span.end)], texts, None) if texts else []
        for word, space in zip(words, before, strict=False):
            start, end = round(1000 * word.start), round(1000 * word.end)
            if found and not space and unicodedata.category(word.text[0]).startswith("M"):
                found[-1].text += word.text  # A vowel sign or an accent stays with its letter.
                found[-1].end = end
            else:
                found.append(
                    Piece(word.text, start, end, label(span.speaker), space and " ", span=span)
                )
        yield from found


def _spread(run: Sequence[Piece], closing: int) -> None:
    """Give pieces that have no time some of their neighbours', from both sides alike."""
    starts = list(accumulate((max(piece.start, 0) for piece in run), max))
    lengths = []
    for piece, (start, following) in zip(run, pairwise([*starts, closing]), strict=True):
        size, room = len(piece.text) + len(piece.space), max(following - start, 0)
        is_heard = isinstance(piece.span, Word) and piece.span.confidence is not None
        is_crowded = not is_heard and room < size * _IMPOSSIBLE_PACE
        lengths.append(size * _FAST_PACE if is_crowded else min(size * _FAST_PACE, room))
    # Every piece has its length if the time to spare before it never falls along the run.
    needed = [0, *accumulate(lengths)]
    spare = [start - before for start, before in zip(starts, needed, strict=False)]
    pushed, pulled = accumulate(spare, max), reversed(list(accumulate(reversed(spare), min)))
    moved = [
        before + max(min((late + early) // 2, closing - needed[-1]), 0)
        for before, late, early in zip(needed, pushed, pulled, strict=False)
    ]
    for piece, start, length in zip(run, moved, lengths, strict=True):
        piece.start, piece.end = start, max(piece.end, start + length)
    for piece, after in pairwise(run):
        piece.end = min(piece.end, after.start)


def _mark_crosstalk(found: Sequence[Sequence[Piece]]) -> None:
    """A cue of another run may come between two cues of one turn."""
    everyone = sorted(piece.start for run in found for piece in run)
    for run in found:
        own = [piece.start for piece in run]
        for before, piece in pairwise(run):
            since, until = before.start - LONGEST_CUE, piece.start
            counts = [bisect_right(s, until) - bisect_left(s, since) for s in (everyone, own)]
            piece.may_open_turn |= counts[0] > counts[1]
