"""What a list changed in a clip, word by word, against the same system's output with no list."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from earmark.scoring import RuleName
from earmark.scoring.align import align
from earmark.scoring.normalize import Splitter, Words
from earmark.scoring.rules import rules_named
from earmark.scoring.terms import finder_for

State = Literal["right", "wrong", "broken", "fixed", "added"]

_APOSTROPHE_WORD = re.compile(r"(?<![\w'’.])\w+(?:['’]\w+)+")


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
    That makes two words of one with an apostrophe, such as `Acme's`, but it is counted once here.
    """
    split = rules_named(rules, "whisper").wer_words
    said, word_at = _split(reference, split)
    before, after = _aligned(reference, plain, split), _aligned(reference, listed, split)
    in_terms = {word_at[at] for _, span in finder_for(terms, split).find(said) for at in span}
    broken, fixed = after.wrong - before.wrong, before.wrong - after.wrong
    added = max(after.inserted - before.inserted, 0)
    outside = len(broken - in_terms), len(fixed - in_terms)
    damage = Damage(len(set(word_at)), len(broken), len(fixed), *outside, added)
    marked = list(_marked(said, before, before)), list(_marked(said, after, before))
    return ClipChange(damage, said, *marked)


class _Aligned(NamedTuple):
    columns: list[tuple[int | None, str | None]]
    """A place in the reference, and the word written there. `None` is a gap."""
    right: set[int]
    """Places in the reference."""
    wrong: set[int]
    """Words of the reference, as `_split` numbers them."""
    inserted: int


def _split(text: str, split: Splitter) -> tuple[Words, list[int]]:
    """The normalised words, and a number for each. Those made from one word share a number."""
    found = list(_APOSTROPHE_WORD.finditer(text))
    cuts = [*(word.start() for word in found), len(text)]
    words = list(split(text[: cuts[0]]))
    numbers = list(range(len(words)))
    for word, end in zip(found, cuts[1:], strict=True):
        # With the words after it, which decide whether `'s` is `is` or `has`.
        piece, parts, first = split(text[word.start() : end]), len(split(word[0])), len(words)
        numbers += (first if at < parts else first + at for at in range(len(piece)))
        words += piece
    return tuple(words), numbers


@lru_cache(1 << 12)  # A system's output with no list is compared with each of its other runs.
def _aligned(reference: str, hypothesis: str, split: Splitter) -> _Aligned:
    (said, said_at), (written, written_at) = _split(reference, split), _split(hypothesis, split)
    places = iter(range(len(said)))
    columns = [
        (None if word is None else next(places), other)
        for word, other in align(said, written, fewest_edits=True)
    ]
    right = {place for place, word in columns if place is not None and said[place] == word}
    wrong = {number for place, number in enumerate(said_at) if place not in right}
    outputs = list(zip(written_at, (place for place, word in columns if word), strict=True))
    inserted = {number for number, place in outputs if place is None}
    # `Lowe's` for `lows` is one wrong word, and not also an insertion.
    swapped = {number for number, place in outputs if place is not None and place not in right}
    return _Aligned(columns, right, wrong, len(inserted - swapped))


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
