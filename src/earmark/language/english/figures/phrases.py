"""Finding the runs of number words in a text."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from earmark.language.english.figures import values
from earmark.language.english.figures.values import DECADES, NOUGHTS, ORDINALS, SCALES, SMALL
from earmark.language.english.numbers import TENS, plural
from earmark.language.english.sentences import ends_sentence
from earmark.language.tokens import TextToken, sentence_around, word_after, word_before

_NUMBERS = {*SMALL, *SCALES, *ORDINALS, *DECADES}
# These make another number of the one before them: `two thirds`, `twenty fives`.
_PLURALS = {plural(word) for word in [*SMALL, *SCALES, *ORDINALS]} - {"seconds"} | {"sixes"}
_MULTIPLES = ("dozen", "score", "grand", "quadrillion")
_ONE = "|".join(sorted(_NUMBERS | _PLURALS, key=lambda word: (-len(word), word)))
_PARTS = re.compile(
    rf"(?P<prefix>.*?[^\w'’])??(?P<number>({_ONE})(-((and|point|oh)-)?({_ONE}))*)(?P<suffix>\W.*)?",
    re.IGNORECASE | re.ASCII,
)
_LONGEST_TOKEN = 80
_ADDRESS = re.compile(r"@|\w\.[a-z]{2}")
_WRITTEN = re.compile(r"[-−+$€£¥]*\.?[0-9][0-9,.:/]*(%|st|nd|rd|th)?")
_YEAR_OR_DAY = re.compile(r"(19|20)\d\d|\d+(st|nd|rd|th)")
_POINT_IS_A_NOUN_AFTER = frozenset(
    "this that some which any what each every my your our his her their good no price".split()
)
_MOST_JOINED = 8  # Numbers with `and` between them that are worth taking apart.


class Figure(NamedTuple):
    """`text` takes the place of the tokens from `first` to `stop`, within their outer marks."""

    first: int
    stop: int
    text: str


class _Parts(NamedTuple):
    """`mid-twenties` has a prefix, and `five-year` a suffix."""

    prefix: str
    words: list[str]
    suffix: str


@dataclass(frozen=True)
class Phrase:
    tokens: Sequence[TextToken]
    """Those of the whole text."""
    first: int
    stop: int
    words: list[str]
    prefix: str
    suffix: str

    def before(self, distance: int = 1) -> str:
        return word_before(self.tokens, self.first, distance)

    def after(self, distance: int = 1) -> str:
        return word_after(self.tokens, self.stop - 1, distance)

    @property
    def sentence(self) -> Sequence[TextToken]:
        span = sentence_around(self.tokens, self.first, self.stop)
        return self.tokens[span.start : span.stop]

    @property
    def earlier(self) -> list[str]:
        """The words before it in its sentence, the nearest first."""
        start = sentence_around(self.tokens, self.first, self.stop).start
        return [token.word for token in reversed(self.tokens[start : self.first])]

    def is_near(self, words: Set[str]) -> bool:
        """Whether its sentence has one of these words."""
        return any(token.word.removesuffix("'s") in words for token in self.sentence)

    @property
    def is_name(self) -> bool:
        """Whether capitals make it a name: `Forever Twenty One`, `Twelve Angry Men`."""
        own = self.tokens[self.first : self.stop]
        later = "-".join(token.core for token in own)[len(self.prefix) + 1 :]
        if not later.removesuffix(self.suffix).islower() and not self.words[0][-1].isdigit():
            return True
        if not own[0].core[len(self.prefix)].isupper():
            return False
        previous = self.tokens[self.first - 1].text if self.first else "."
        if not (own[0].lead or previous.endswith(":") or ends_sentence(previous, "The")):
            return True
        return bool(self.after()) and self.tokens[self.stop].core.istitle()

    def figure(self, text: str, more: int = 0) -> Figure:
        """The figure for this phrase and `more` tokens after it."""
        return Figure(self.first, self.stop + more, self.prefix + text + self.suffix)

    def next(self, skip: int = 0) -> "Phrase | None":
        """The phrase that starts `skip` tokens after this one, whatever mark lies between."""
        first = self.stop + skip
        stop = _run_end(self.tokens, first)
        return _phrase(self.tokens, first, stop) if stop > first else None


def phrases_in(tokens: Sequence[TextToken]) -> Iterator[Phrase]:
    first = 0
    while first < len(tokens):
        stop = _run_end(tokens, first)
        if stop > first:
            yield from _divided(_phrase(tokens, first, stop))
        first = max(stop, first + 1)


def _phrase(tokens: Sequence[TextToken], first: int, stop: int) -> Phrase:
    parts = [_parts(token) or _Parts("", [token.word], "") for token in tokens[first:stop]]
    words = [word for part in parts for word in part.words]
    return Phrase(tokens, first, stop, words, parts[0].prefix, parts[-1].suffix)


def _divided(phrase: Phrase) -> Iterator[Phrase]:
    """`two hundred and three hundred` is two numbers, since it cannot be one."""
    tokens, first, stop = phrase.tokens, phrase.first, phrase.stop
    ands = [index for index in range(first, stop) if tokens[index].word == "and"]
    if not values.amount(phrase.words) and len(ands) < _MOST_JOINED:
        halves = [(_phrase(tokens, first, i), _phrase(tokens, i + 1, stop)) for i in ands]
        readable = [both for both in halves if all(values.amount(p.words) for p in both)]
        if len(readable) == 1:
            yield from readable[0]
            return
    yield phrase


def _parts(token: TextToken) -> _Parts | None:
    if _WRITTEN.fullmatch(token.core):
        digits = token.core.removesuffix("%")
        return _Parts("", [digits], token.core[len(digits) :])
    if len(token.core) > _LONGEST_TOKEN or _ADDRESS.search(token.core):
        return None
    if not (found := _PARTS.fullmatch(token.core)):
        return None
    return _Parts(found["prefix"] or "", found["number"].lower().split("-"), found["suffix"] or "")


def _run_end(tokens: Sequence[TextToken], first: int) -> int:
    """The index after the run of number words that starts at `first`, or `first` if none does."""
    if first >= len(tokens) or not _starts_run(tokens, first):
        return first
    stop = first + 1
    while not _ends_run(tokens, stop - 1) and (count := _continuation(tokens, stop)):
        stop += count
    return stop


def _starts_run(tokens: Sequence[TextToken], index: int) -> bool:
    if _parts(tokens[index]):
        return True
    word, following = tokens[index].word, _ahead(tokens, index + 1)[0]
    if word == "point":
        previous = tokens[index - 1].word if index and not tokens[index - 1].trail else ""
        is_digit = following in NOUGHTS or SMALL.get(following, 10) < 10
        return is_digit if previous in _POINT_IS_A_NOUN_AFTER else is_digit or following in SMALL
    if word in ("oh", "nought", "naught", "double", "triple"):
        return following in ("point", "oh") or SMALL.get(following, 10) < 10
    return word == "a" and following in SCALES


def _ends_run(tokens: Sequence[TextToken], index: int) -> bool:
    token = tokens[index]
    if not (parts := _parts(token)):
        return False
    if parts.suffix or parts.words[-1] in ORDINALS or _YEAR_OR_DAY.fullmatch(token.core):
        return True
    is_period = index > 0 and tokens[index - 1].text in ("Q", "H") and SMALL.get(token.word, 5) < 5
    return is_period and _ahead(tokens, index + 1)[0] not in (*SCALES, "point")


def _continuation(tokens: Sequence[TextToken], index: int) -> int:
    """How many tokens from `index` on belong to the run before them."""
    last = tokens[index - 1].word.rpartition("-")[2]
    word, second, third = _ahead(tokens, index)
    if word in ORDINALS and second in ("quarter", "half") and last not in TENS:
        return 0  # `2021 first quarter`
    if word in _NUMBERS or word in _PLURALS or word in _MULTIPLES or _WRITTEN.fullmatch(word):
        return 1
    if word in (*NOUGHTS, "point", "dot", "double", "triple"):
        is_number = second in SMALL or second in NOUGHTS or second.isdigit()
        return int(is_number or word in NOUGHTS or (word == "point" and not second))
    if word == "and" and second in ("a", *SMALL) and _is_fraction(third):
        return 3
    if word == "and" and last in SCALES:
        return int(second in SMALL or second in ORDINALS)
    return 0


def _is_fraction(word: str) -> bool:
    return word.removesuffix("s") in ("half", "quarter", *ORDINALS.keys() - {"first", "second"})


def _ahead(tokens: Sequence[TextToken], index: int) -> list[str]:
    """The next three words, each up to any hyphen. Those beyond a mark are empty."""
    words = []
    for at in range(index, min(index + 3, len(tokens))):
        if tokens[at - 1].trail or tokens[at].lead or tokens[at].follows_pause:
            break
        parts = _parts(tokens[at])
        plain = tokens[at].word.partition("-")[0]
        words.append(parts.words[0] if parts and not parts.prefix else plain)
    return [*words, "", "", ""][:3]
