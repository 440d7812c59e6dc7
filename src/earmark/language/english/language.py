"""English as a `Language`."""

import re

from earmark.language import orthography
from earmark.language.english import numbers, sounds, spoken
from earmark.language.protocol import EVERYDAY_ZIPF, Inflection, Language
from earmark.language.text import letters

_PLURAL = Inflection(0, "s")
_ENDS_IN_E = re.compile("[A-Z][a-z]+[^aeiouy]e")


class English:
    code = "en"
    zipf = staticmethod(sounds.zipf)
    is_word = staticmethod(sounds.is_word)
    phones = staticmethod(sounds.phones)
    spelled = staticmethod(sounds.spelled)
    spoken_forms = staticmethod(spoken.spoken_forms)
    short_forms = staticmethod(spoken.short_forms)
    is_number = staticmethod(numbers.is_number)
    continues_number = staticmethod(numbers.continues_number)

    def is_always_capital(self, word: str) -> bool:
        return word == "I" or word.startswith("I'")

    def foreign_phones(self, word: str) -> str:
        """The phones, with the last `e` of a rare name sounded, as most other languages do."""
        if _ENDS_IN_E.fullmatch(word) and sounds.zipf(word) < EVERYDAY_ZIPF:
            return orthography.phones(word[:-1], self.code) + "ə"
        return sounds.phones(word)

    def stems(self, spelling: str) -> list[str]:
        return [spelling, spelling[:-1]] if spelling.endswith("s") else [spelling]

    def inflection(self, word: str, like: str) -> Inflection | None:
        """The plural, if `like` ends in a lower-case `s`. `EPS` is not a plural of `EP`."""
        return _PLURAL if like.endswith("s") and not word.endswith("s") else None

    def is_inflected(self, word: str, of: str) -> bool:
        return letters(word) == letters(of) + "s"

    def ending_phones(self, stem: str, ending: str) -> str:
        return "s" if stem.endswith(tuple("ptkfθ")) else "z"


ENGLISH: Language = English()
