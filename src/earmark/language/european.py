"""A language other than English, known by its word counts, endings and spelling."""

from dataclasses import dataclass
from functools import cache, lru_cache

from earmark.language import inflection, orthography
from earmark.language.codes import SCRIPTS
from earmark.language.english import numbers, sounds, spoken
from earmark.language.frequencies import COUNTED, zipf
from earmark.language.number_words import number_words
from earmark.language.protocol import LEAST_WORD_ZIPF, Inflection
from earmark.language.text import fold, letters

UNKNOWN = "und"  # The ISO 639 code for an undetermined language.
_UNCOUNTED_ZIPF = 4.0  # With no counts to go by, no word is taken for rare.
_SHORTEST_NUMBER_STEM = 5  # Shorter ones also begin other words.
_ARTICLE_ZIPF = 6.5  # A number word this common is mostly `a` or `and`: `un`, `eine`, `y`.


@dataclass(frozen=True)
class European:
    code: str

    def zipf(self, word: str) -> float:
        return zipf(word, self.code) if self.code in COUNTED else _UNCOUNTED_ZIPF

    def is_word(self, word: str) -> bool:
        return self.zipf(word) >= LEAST_WORD_ZIPF

    def is_always_capital(self, word: str) -> bool:
        return False

    def is_number(self, word: str) -> bool:
        return _is_number(word, self)

    def continues_number(self, word: str, following: str) -> bool:
        if (word.lower(), following.lower()) in number_words(self.code).neighbours:
            return True
        return self.is_number(following) and (word.isdigit() or self.is_number(word))

    def phones(self, word: str) -> str:
        return orthography.phones(word, self.code)

    def foreign_phones(self, word: str) -> str:
        return self.phones(word)

    def spelled(self, word: str) -> str:
        return sounds.spelled(word) or self.phones(word)

    def spoken_forms(self, text: str) -> list[str]:
        """The term's words. In Greek or Cyrillic, also its Latin words transliterated two ways."""
        words = spoken.written_parts(text)
        forms = [words] if words else []
        script = SCRIPTS.get(self.code, "LATIN")
        if script != "LATIN" and words:
            for say in (self.phones, sounds.phones):
                forms.append(
                    [orthography.written_in(script, say(w)) if _is_latin(w) else w for w in words]
                )
        return list(dict.fromkeys(" ".join(form) for form in forms))

    def short_forms(self, text: str) -> list[str]:
        return spoken.short_forms(text)

    def stems(self, spelling: str) -> list[str]:
        return inflection.stems(spelling, self.code)

    def inflection(self, word: str, like: str) -> Inflection | None:
        is_foreign = _is_latin(word) != _is_latin(like)
        return None if is_foreign else inflection.inflection(word, like, self.code)

    def is_inflected(self, word: str, of: str) -> bool:
        if word.lower() == of.lower() or not inflection.inflects(of, self.code):
            return False
        if (change := self.inflection(of, word)) and change.of(of).lower() == word.lower():
            return True
        return fold(word) != fold(of) and inflection.share_a_stem(word, of) and self.is_word(word)

    def ending_phones(self, stem: str, ending: str) -> str:
        return self.phones(ending)


@lru_cache(100_000)
def _is_number(word: str, language: European) -> bool:
    lower = word.lower()
    if number_words(language.code).spells(lower):
        return len(word) > 1 and language.zipf(lower) < _ARTICLE_ZIPF
    if numbers.is_number(word):  # `iPhone six`, but not the Polish `ten`.
        return language.zipf(lower) < zipf(lower, "en")
    # CLDR lacks some languages' ordinals and cases. A capital marks a name: `Trento`, `trenta`.
    return word == lower and not _number_stems(language).isdisjoint(language.stems(letters(word)))


@cache
def _number_stems(language: European) -> frozenset[str]:
    words = number_words(language.code).words
    stems = (stem for word in words for stem in language.stems(letters(word)))
    return frozenset(stem for stem in stems if len(stem) >= _SHORTEST_NUMBER_STEM)


def _is_latin(word: str) -> bool:
    return word.isalpha() and fold(word).isascii()
