"""What the search asks of a language."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

EVERYDAY_ZIPF = 3.0  # Once in a million words.
LEAST_WORD_ZIPF = 1.5  # Below it, the word lists hold many misspellings.


class Inflection(NamedTuple):
    """`Olga` becomes the Polish `Olgę` by cutting one letter and adding `ę`."""

    cut: int
    ending: str

    def of(self, word: str) -> str:
        return word[: len(word) - self.cut] + self.ending


class Language(Hashable, Protocol):
    @property
    def code(self) -> str: ...

    def zipf(self, word: str) -> float:
        """The log of a word's count in a billion words: 7.7 for `the`, 0 for one never seen."""

    def is_word(self, word: str) -> bool:
        """Whether a dictionary has it."""

    def is_always_capital(self, word: str) -> bool:
        """Whether the word takes a capital without being a name."""

    def is_number(self, word: str) -> bool:
        """Whether the word is a number in letters."""

    def continues_number(self, word: str, following: str) -> bool:
        """Whether two neighbouring words are parts of one figure."""

    def phones(self, word: str) -> str:
        """Its pronunciation, as `language.phones` compares them."""

    def foreign_phones(self, word: str) -> str:
        """Its pronunciation if it is a name from another language, where that would differ."""

    def spelled(self, word: str) -> str:
        """Its pronunciation letter by letter."""

    def spoken_forms(self, text: str) -> list[str]:
        """Readings of `text` as words between spaces, the written one first."""

    def short_forms(self, text: str) -> list[str]:
        """Written names inside a formal one."""

    def stems(self, spelling: str) -> list[str]:
        """`spelling`, and what is left of it without each ending that it may have."""

    def inflection(self, word: str, like: str) -> Inflection | None:
        """How to give `word` the ending of `like`, if that is an inflection and it lacks it."""

    def is_inflected(self, word: str, of: str) -> bool:
        """Whether `word` is another grammatical form of `of`."""

    def ending_phones(self, stem: str, ending: str) -> str:
        """The pronunciation of an ending, after a stem with these phones."""


def phrase_zipf(language: Language, words: Sequence[str]) -> float:
    """Estimated on the assumption that neighbours occur together 30 times as often as by chance."""
    return max(0.0, sum(map(language.zipf, words)) - 7.5 * (len(words) - 1))
