"""What a list changed in a clip, word by word, against the same system's output with no list."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from earmark.scoring import RuleName
from earmark.scoring.align import align
from earmark.scoring.normalize import Words
from earmark.scoring.rules import rules_named
from earmark.scoring.terms import finder_for

State = Literal["right", "wrong", "broken", "fixed", "added"]


class MarkedWord(NamedTuple):
    text: str
    state: State
    """`wrong` means wrong both with and without the list."""
    is_dropped: bool = False
    """The hypothesis lacks this word, so `text` comes from the reference."""


class Damage(NamedTuple):
    """Counts of the words that a list changed."""

    words: int = 0
    """The length of the reference."""
    broken: int = 0
    """Right with no list, and wrong with one."""
    fixed: int = 0
    broken_outside: int = 0
    """The part of `broken` that is in no scored term."""
    fixed_outside: int = 0
    added: int = 0
    """Inserted words, beyond the number inserted with no list."""


@dataclass(frozen=True)
class ClipChange:
    damage: Damage
    reference: Words
    plain: Sequence[MarkedWord]
    listed: Sequence[MarkedWord]


def total(damages: Iterable[Damage]) -> Damage:
    return Damage(*map(sum, zip(*damages, strict=True)))


def compare(
    reference: str, plain: str, listed: str, terms: tuple[str, ...], rules: RuleName
) -> ClipChange:
    """Compare the hypotheses made with no list (`plain`) and with one (`listed`).

    Words are normalised as for WER, so another way of writing a number or a filler is no damage.
    """
    split = rules_named(rules, "whisper").wer_words
    said = split(reference)
    before, after = _aligned(said, split(plain)), _aligned(said, split(listed))
    in_terms = {place for _, span in finder_for(terms, split).find(said) for place in span}
    broken, fixed = before.right - after.right, after.right - before.right
    added = max(len(after.columns) - len(before.columns), 0)
    outside = len(broken - in_terms), len(fixed - in_terms)
    damage = Damage(len(said), len(broken), len(fixed), *outside, added)
    marked = list(_marked(said, before, before)), list(_marked(said, after, before))
    return ClipChange(damage, said, *marked)


class _Aligned(NamedTuple):
    columns: list[tuple[int | None, str | None]]
    """A place in the reference, and the word written there. `None` is a gap."""
    right: set[int]


@lru_cache(1 << 12)  # A system's output with no list is compared with each of its other runs.
def _aligned(said: Words, written: Words) -> _Aligned:
    places = iter(range(len(said)))
    columns = [
        (None if word is None else next(places), other)
        for word, other in align(said, written, fewest_edits=True)
    ]
    right = {place for place, word in columns if place is not None and said[place] == word}
    return _Aligned(columns, right)


def _marked(said: Words, output: _Aligned, plain: _Aligned) -> Iterator[MarkedWord]:
    wrong_before = Counter(word for place, word in plain.columns if place not in plain.right)
    for place, word in output.columns:
        if place is None:
            assert word
            wrong_before[word] -= 1
            yield MarkedWord(word, "added" if wrong_before[word] < 0 else "wrong")
        elif place in output.right:
            yield MarkedWord(said[place], "right" if place in plain.right else "fixed")
        else:
            state: State = "broken" if place in plain.right else "wrong"
            yield MarkedWord(word or said[place], state, word is None)
