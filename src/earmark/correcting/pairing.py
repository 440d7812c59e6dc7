"""Aligning an edited text with its draft, even where passages have moved."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from earmark.correcting.wording import Wording
from earmark.language import phones

_ANCHOR_WORDS = 3
# Of a passage that was added, cut or moved, only so many words at each end are compared.
_EDGE_WORDS = 12
# Old words to new ones: `Kessar in` is `Kessaryn`, and `Vanderburg` is `van der Berg`.
_SHAPES = [(1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (1, 2), (1, 3), (1, 4), (2, 2), (3, 2), (2, 3)]
_CHANCE_LIKENESS = 0.3  # That of two unrelated words.
_PAIR_BONUS = 0.3  # Letters. Two pairs are preferred to one that joins them.
_LONGEST_WORD = 60


class Pair(NamedTuple):
    old: range
    new: range
    likeness: float
    """The share of sounds or of letters that the two have in common."""

    def precedes(self, other: "Pair") -> bool:
        return (self.old.stop, self.new.stop) == (other.old.start, other.new.start)


def pairs(draft: Wording, edited: Wording) -> list[Pair]:
    """Equal words and words that are alike, in the edited text's order. None is in two pairs."""
    runs = list(_shared_runs(draft.keys, edited.keys))
    found = [pair for run in runs for pair in _word_by_word(run.old, run.new)]
    for old, new in _gaps(runs, len(draft.words), len(edited.words)):
        found += _in_gap(draft, edited, old, new)
    kept, taken = [], set[int]()
    for pair in sorted(found, key=lambda each: -each.likeness):
        if taken.isdisjoint(pair.new):
            taken.update(pair.new)
            kept.append(pair)
    return sorted(kept, key=lambda each: each.new.start)


def sounds(wording: Wording, span: range) -> str:
    words = (wording.words[index] for index in span)
    say = wording.language.phones
    return "".join(say(word.text[:_LONGEST_WORD]) + "z" * word.possessive for word in words)


def _shared_runs(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    """Runs of equal words that have only one place in the draft, in whatever order they come."""

    def anchor(words: Sequence[str], at: int) -> tuple[str, ...]:
        return tuple(words[at : at + _ANCHOR_WORDS])

    anchors = [anchor(old, at) for at in range(len(old) - _ANCHOR_WORDS + 1)]
    counts = Counter(anchors)
    places = {each: at for at, each in enumerate(anchors) if counts[each] == 1}
    at = 0
    while at < len(new):
        place, size = places.get(anchor(new, at)), 0
        if place is not None:
            while place + size < len(old) and new[at + size : at + size + 1] == [old[place + size]]:
                size += 1
            yield Pair(range(place, place + size), range(at, at + size), 1)
        at += size or 1


def _gaps(runs: Sequence[Pair], old_size: int, new_size: int) -> Iterator[tuple[range, range]]:
    """Each stretch of the edited text between runs, with the draft's words beside those runs."""
    claimed = {index for run in runs for index in run.old}
    free = (list(g) for taken, g in groupby(range(old_size), claimed.__contains__) if not taken)
    stretches = [range(each[0], each[-1] + 1) for each in free]
    starting, ending = {s.start: s for s in stretches}, {s.stop: s for s in stretches}
    edge = 2 * _EDGE_WORDS
    lefts = [(0, 0), *((run.old.stop, run.new.stop) for run in runs)]
    rights = [*((run.old.start, run.new.start) for run in runs), (old_size, new_size)]
    for (old_start, start), (old_stop, stop) in zip(lefts, rights, strict=True):
        after, before = starting.get(old_start), ending.get(old_stop)
        new = range(start, stop)
        if old_start == old_stop or (after and after == before):
            yield range(old_start, old_stop), new
            continue
        # A passage may be there twice, as one that Word shows as moved is.
        yield (after or range(old_start, old_size))[:edge], new[:edge]
        yield (before or range(old_stop))[-edge:], new[-edge:]


def _in_gap(draft: Wording, edited: Wording, old: range, new: range) -> Iterator[Pair]:
    keys = draft.keys[old.start : old.stop], edited.keys[new.start : new.stop]
    done_old = done_new = 0
    for a, b, size in Indel.opcodes(*keys).as_matching_blocks():
        yield from _alike(draft, edited, _ends(old[done_old:a]), _ends(new[done_new:b]))
        done_old, done_new = a + size, b + size
        yield from _word_by_word(old[a:done_old], new[b:done_new])


def _word_by_word(old: range, new: range) -> Iterator[Pair]:
    return (Pair(old[at : at + 1], new[at : at + 1], 1) for at in range(len(old)))


def _ends(span: range) -> list[int]:
    is_long = len(span) > 2 * _EDGE_WORDS
    return [*span[:_EDGE_WORDS], *span[-_EDGE_WORDS:]] if is_long else list(span)


def _alike(draft: Wording, edited: Wording, old: list[int], new: list[int]) -> tuple[Pair, ...]:
    """The pairs, in order, that account for the most letters."""
    if not (old and new):
        return ()
    olds, news = _phrases(draft, old), _phrases(edited, new)
    # The model may put a comma inside a name, but a person does not.
    news = {key: each for key, each in news.items() if all(map(edited.goes_on, each.span[1:]))}
    nothing: tuple[float, tuple[Pair, ...]] = (0, ())
    best: dict[tuple[int, int], tuple[float, tuple[Pair, ...]]] = {}
    for i, j in product(range(1, len(old) + 1), range(1, len(new) + 1)):
        options = [best.get((i - 1, j), nothing), best.get((i, j - 1), nothing)]
        for m, n in _SHAPES:
            if (one := olds.get((i, m))) and (other := news.get((j, n))):
                likeness = _likeness(one, other)
                if likeness > _CHANCE_LIKENESS:
                    size = min(len(one.letters), len(other.letters))
                    total, chosen = best.get((i - m, j - n), nothing)
                    total += (likeness - _CHANCE_LIKENESS) * size + _PAIR_BONUS
                    options.append((total, (*chosen, Pair(one.span, other.span, likeness))))
        best[i, j] = max(options, key=lambda option: option[0])
    return best[len(old), len(new)][1]


class _WordGroup(NamedTuple):
    span: range
    letters: str
    phones: str


def _phrases(wording: Wording, indexes: list[int]) -> dict[tuple[int, int], _WordGroup]:
    """Each run of neighbouring words, keyed by (its end in `indexes`, its number of words)."""
    found = {}
    for stop, last in enumerate(indexes, 1):
        for size in range(1, min(stop, max(map(max, _SHAPES))) + 1):
            span = range(indexes[stop - size], last + 1)
            if len(span) == size:
                spelling = "".join(wording.keys[index][:_LONGEST_WORD] for index in span)
                found[stop, size] = _WordGroup(span, spelling, sounds(wording, span) or spelling)
    return found


def _likeness(one: _WordGroup, other: _WordGroup) -> float:
    longest = max(len(one.phones), len(other.phones), 1)
    by_sound = 1 - phones.distance(one.phones, other.phones) / longest
    return max(by_sound, Levenshtein.normalized_similarity(one.letters, other.letters))
