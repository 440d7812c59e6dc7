"""What the search asks of a language."""

from collections.abc import Hashable, Sequence
from typing import Protocol

EVERYDAY_ZIPF = 3.0  # Once in a million words.


class Language(Hashable, Protocol):
    def zipf(self, word: str) -> float:
        """The log of a word's count in a billion words: 7.7 for `the`, 0 for one never seen."""

    def is_word(self, word: str) -> bool:
        """Whether a dictionary has it."""

    def is_always_capital(self, word: str) -> bool:
        """Whether the word takes a capital without being a name."""

    def phones(self, word: str) -> str:
        """Its pronunciation, as `language.phones` compares them."""

    def spelled(self, word: str) -> str:
        """Its pronunciation letter by letter."""

    def spoken_forms(self, text: str) -> list[str]:
        """Readings of `text` as words between spaces, the written one first."""

    def short_forms(self, text: str) -> list[str]:
        """Written names inside a formal one."""

    def ending(self, word: str) -> str:
        """The inflectional ending that `word` may have, or an empty string."""

    def inflected_phones(self, phones: str) -> str:
        """The pronunciation of a word with that ending."""


def phrase_zipf(language: Language, words: Sequence[str]) -> float:
    """Estimated on the assumption that neighbours occur together 30 times as often as by chance."""
    return max(0.0, sum(map(language.zipf, words)) - 7.5 * (len(words) - 1))
