"""Finding which words of an old text each word of a new one stands for."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from earmark.language.text import letters

# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, so each character is a token.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
TOKEN = re.compile(rf"[{_UNSPACED}][^\w\s{_UNSPACED}]*|[^\s{_UNSPACED}]+")

_MOST_PAIRS = 10**8  # The longest common subsequence takes a bit for each pair of words.
_MOST_CUTS_TRIED = 60


class Change(NamedTuple):
    """The indexes of some old tokens, and of the new tokens that take their place."""

    old: range
    new: range


def matches(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The old and new index of each token that stayed, whatever its case and punctuation.

    Whole sentences are matched first. Otherwise the `We` of a deleted sentence could pass for
    that of the next, and give it the wrong time or speaker.
    """
    if list(old) == list(new):
        return [(index, index) for index in range(len(old))]
    (old_starts, old_sentences), (new_starts, new_sentences) = _sentences(old), _sentences(new)
    whole = [
        (old_starts[a] + step, new_starts[b] + step)
        for a, b in _common(old_sentences, new_sentences)
        for step in range(old_starts[a + 1] - old_starts[a])
    ]
    single = [
        (gap.old[a], gap.new[b])
        for gap in gaps(whole, len(old), len(new))
        for a, b in _common([_key(old[i]) for i in gap.old], [_key(new[i]) for i in gap.new])
    ]
    return sorted(whole + single)


def gaps(matched: Sequence[tuple[int, int]], old_count: int, new_count: int) -> Iterator[Change]:
    """The stretches between matched tokens."""
    for (a, b), (next_a, next_b) in pairwise([(-1, -1), *matched, (old_count, new_count)]):
        if next_a - a > 1 or next_b - b > 1:
            yield Change(range(a + 1, next_a), range(b + 1, next_b))


def changes(old: Sequence[str], new: Sequence[str], breaks: Collection[int]) -> list[Change]:
    """Every new token, in order, with the old ones that it stands for: none if it was added.

    `breaks` are the old tokens that open a sentence or a turn. No change reaches across one.
    """
    matched = matches(old, new)
    found = [Change(range(a, a + 1), range(b, b + 1)) for a, b in matched]
    for gap in gaps(matched, len(old), len(new)):
        for part in _respaced(gap, old, new):
            found += _divided(part, old, new, [index for index in part.old[1:] if index in breaks])
    return sorted(found, key=lambda change: change.new.start)


def _respaced(change: Change, old: Sequence[str], new: Sequence[str]) -> Iterator[Change]:
    """If only the spaces between the letters moved, cut wherever both sides still have one."""
    was, now = [letters(old[i]) for i in change.old], [letters(new[i]) for i in change.new]
    cuts = []
    if "".join(was) == "".join(now):
        old_ends, new_ends = (
            {end: count for count, end in enumerate(accumulate(map(len, side)), 1)}
            for side in (was, now)
        )
        cuts = [(count, new_ends[end]) for end, count in old_ends.items() if end in new_ends][:-1]
    for (a, b), (next_a, next_b) in pairwise([(0, 0), *cuts, (len(was), len(now))]):
        yield Change(change.old[a:next_a], change.new[b:next_b])


def _divided(
    change: Change, old: Sequence[str], new: Sequence[str], breaks: Sequence[int]
) -> Iterator[Change]:
    """Cut the new tokens at each break, where the two sides are spelt most like the old ones."""
    if not (breaks and change.new):
        yield from [change] if change.new else []
        return
    half = len(breaks) // 2

    def sides(cut: int) -> tuple[Change, Change]:
        a, b = breaks[half] - change.old.start, cut
        return Change(change.old[:a], change.new[:b]), Change(change.old[a:], change.new[b:])

    def likeness(side: Change) -> float:
        was, now = "".join(_key(old[i]) for i in side.old), "".join(_key(new[i]) for i in side.new)
        return Indel.normalized_similarity(was, now) * len(now)

    cut = round(len(change.new) * (breaks[half] - change.old.start) / len(change.old))
    if len(change.new) <= _MOST_CUTS_TRIED:
        cuts = sorted(range(len(change.new) + 1), key=lambda each: abs(each - cut))
        cut = max(cuts, key=lambda each: sum(map(likeness, sides(each))))
    left, right = sides(cut)
    yield from _divided(left, old, new, breaks[:half])
    yield from _divided(right, old, new, breaks[half + 1 :])


def _sentences(tokens: Sequence[str]) -> tuple[list[int], list[str]]:
    """The index of each sentence's first token, then the count of tokens; and their texts."""
    texts = re.split(r"(?<=[.?!。？！]) ", " ".join(tokens)) if tokens else []
    return [0, *accumulate(text.count(" ") + 1 for text in texts)], texts


def _common(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    if len(old) * len(new) <= _MOST_PAIRS:
        steps = Indel.editops(old, new)
    else:  # With a hint, this keeps to a band that widens only as far as it must.
        steps = Levenshtein.editops(old, new, score_hint=64)
    blocks = steps.as_matching_blocks()
    return [(each.a + step, each.b + step) for each in blocks for step in range(each.size)]


def _key(token: str) -> str:
    return letters(token) or token
