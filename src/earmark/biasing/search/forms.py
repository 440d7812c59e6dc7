"""The ways in which a term may be said."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import add

from earmark.biasing.search.numbers import NO_NUMBERS, Numbers, numbers_in
from earmark.language.protocol import Inflection, Language
from earmark.language.text import letters

_EXTRA_WORDS = 2
_LONGEST_INITIALISM = 5


@dataclass(frozen=True, slots=True)
class Form:
    """One way of saying an entry."""

    words: tuple[str, ...]
    """The letters of each word."""
    phones: str
    numbers: Numbers = NO_NUMBERS

    @property
    def letters(self) -> str:
        return "".join(self.words)

    @property
    def longest_span(self) -> int:
        """The most words that it may be decoded as."""
        return len(self.words) + _EXTRA_WORDS

    def __add__(self, other: "Form") -> "Form":
        numbers = Numbers(*map(add, self.numbers, other.numbers))
        return Form(self.words + other.words, self.phones + other.phones, numbers)

    def inflected(self, change: Inflection, language: Language) -> "Form":
        words = *self.words[:-1], letters(change.of(self.words[-1]))
        stem = self.phones[: len(self.phones) - change.cut]
        return Form(words, stem + language.ending_phones(stem, change.ending), self.numbers)


def forms_of(texts: Iterable[str], language: Language) -> list[Form]:
    """The distinct spoken forms of a term and its aliases. The term as written comes first."""
    return list(dict.fromkeys(form for text in texts for form in _readings(text, language)))


def _readings(text: str, language: Language) -> Iterator[Form]:
    phones, spelled = language.phones, language.spelled
    own = numbers_in(text.split(), language)
    readings = [form.split() for form in language.spoken_forms(text)]
    for reading in readings:
        words = tuple(filter(None, map(letters, reading)))
        by_letter = (spelled(w) if _may_be_initials(w) else phones(w) for w in reading)
        # The first reading is the written one, less its decimal points.
        numbers = own if reading is readings[0] else numbers_in(reading, language)
        if own.value and not numbers.value:
            puns = set(reading) - set(readings[0])
            numbers = numbers_in(reading, language, puns)._replace(value=())
        as_foreign = map(language.foreign_phones, reading)
        for sounds in (map(phones, reading), by_letter, as_foreign):
            yield Form(words, "".join(sounds), numbers)


def _may_be_initials(word: str) -> bool:
    return word.isupper() and word.isalpha() and len(word) <= _LONGEST_INITIALISM
