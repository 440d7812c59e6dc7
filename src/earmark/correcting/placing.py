"""Translate edits of the spoken text into changes to the file that it came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from earmark.extraction.excerpt import Excerpt
from earmark.transcript.edits import Edit, edited_text


class Splice(NamedTuple):
    """`text` replaces the file's characters from `start` to `stop`."""

    start: int
    stop: int
    text: str


def spliced(source: str, splices: Iterable[Splice]) -> str:
    return edited_text(source, [Edit(*splice, term="") for splice in sorted(splices)])


def split_at_breaks(source: str, spoken: Excerpt, edits: Sequence[Edit]) -> Iterator[Edit]:
    """Split the edits so that none crosses a break: the end of a line or cue, or a tag.

    A break always stays between words. If an edit joins the words on both sides of one, the new
    word and its punctuation go to one side, and the other side becomes a deletion.
    """
    text = spoken.text
    for start, stop, together in by_word(word_starts(text.split(" ")), edits):
        breaks = [at for at in range(start, stop) if _is_break(source, spoken, at)]
        if not breaks:
            yield from together
            continue
        spans = [(left + 1, right) for left, right in pairwise([start - 1, *breaks, stop])]
        fills_line = [
            _is_break(source, spoken, left - 1) and _is_break(source, spoken, right)
            for left, right in spans
        ]
        words = edited_text(text[start:stop], together, start).split()
        shares = _distributed(words, [text[left:right] for left, right in spans], fills_line)
        for (left, right), share in zip(spans, shares, strict=True):
            yield replace(together[0], start=left, stop=right, text=" ".join(share))


def word_starts(words: Iterable[str]) -> list[int]:
    """Each word's offset in the words joined by spaces, then the offset of a next word."""
    return list(accumulate((len(word) + 1 for word in words), initial=0))


def by_word(starts: Sequence[int], edits: Sequence[Edit]) -> list[tuple[int, int, list[Edit]]]:
    """Widen edits to whole words, as (start, stop, edits). Edits in one word are grouped."""
    stretches: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        start = starts[bisect_right(starts, edit.start) - 1]
        earlier: list[Edit] = []
        if stretches and start < stretches[-1][1]:
            start, _, earlier = stretches.pop()
        stretches.append((start, starts[bisect_left(starts, edit.stop)] - 1, [*earlier, edit]))
    return stretches


def splices(
    source: str, spoken: Excerpt, edits: Sequence[Edit], escape: Callable[[str], str]
) -> Iterator[Splice]:
    """One splice for each changed character, so that markup between characters is kept."""
    changed: dict[int, str] = {}
    for edit in split_at_breaks(source, spoken, edits):
        old = spoken.text[edit.start : edit.stop]
        if old == edit.text:
            continue
        head, tail = shared_ends(old, edit.text)
        changed |= dict.fromkeys(range(edit.start + head, edit.stop - tail), "")
        changed[edit.start + head] = escape(edit.text[head : len(edit.text) - tail])
        if not edit.text:  # A deleted word takes one space with it.
            for space, word in ((edit.start - 1, edit.start), (edit.stop, edit.stop - 1)):
                if space not in changed and _is_space_beside(source, spoken, space, word):
                    changed[space] = ""
                    break
    return (Splice(spoken.starts[at], spoken.stops[at], text) for at, text in changed.items())


def shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """Lengths of the common prefix and suffix, leaving at least one item of `old` to replace."""
    head = min(Prefix.similarity(old, new), len(old) - 1)
    return head, min(Postfix.similarity(old[head:], new[head:]), len(old) - head - 1)


def _is_space_beside(source: str, spoken: Excerpt, at: int, neighbour: int) -> bool:
    """Whether a character is a plain space in the file, and touches its neighbour there too."""
    left, right = sorted((at, neighbour))
    return (
        0 <= left < right < len(spoken.text)
        and source[spoken.starts[at] : spoken.stops[at]] == " "
        and spoken.stops[left] == spoken.starts[right]
    )


def _is_break(source: str, spoken: Excerpt, at: int) -> bool:
    """True at either end of the text, and at a space that is not one plain space in the file."""
    if at in (-1, len(spoken.text)):
        return True
    return spoken.text[at] == " " and not all(
        _is_space_beside(source, spoken, at, neighbour) for neighbour in (at - 1, at + 1)
    )


def _distributed(words: list[str], pieces: list[str], fills_line: list[bool]) -> list[list[str]]:
    """Give each word to the piece that it overlaps most, but first to any line still empty."""
    counts = [len(piece.split()) for piece in pieces]
    if sum(counts) == len(words):
        return [words[start:stop] for start, stop in pairwise([0, *accumulate(counts)])]
    shares: list[list[str]] = [[] for _ in pieces]
    places = _fractions(pieces)
    for word, (start, stop) in zip(words, _fractions(words), strict=True):
        overlaps = [min(stop, right) - max(start, left) for left, right in places]
        best = max(
            (index for index, overlap in enumerate(overlaps) if overlap > 0),
            key=lambda index: (fills_line[index] and not shares[index], overlaps[index]),
        )
        shares[best].append(word)
    return shares


def _fractions(texts: Sequence[str]) -> list[tuple[float, float]]:
    ends = [0, *accumulate(map(len, texts))]
    return list(pairwise(end / ends[-1] for end in ends))
