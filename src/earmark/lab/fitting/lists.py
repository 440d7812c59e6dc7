"""The lists that a clip is run with: its own, and ones that are wrong for it."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from wordfreq import top_n_list

from earmark.lab.bench.lookalikes import cased_like, has_other_consonants
from earmark.language.english.sounds import is_word, phones, zipf
from earmark.language.phones import blurred
from earmark.language.protocol import Language

_DECOY_ZIPF = 3.6
_CONSONANTS, _VOWELS = "bdfgklmnprstvz", "aeiou"
_TRIES = 20


def swapped(terms: Iterable[str], swaps: Mapping[str, str]) -> list[str]:
    """The list keeps its size, so that its size says nothing about whether it is right."""
    return [swaps.get(term, term) for term in terms]


def invented_swaps(said: Sequence[str], text: str, language: Language) -> dict[str, str]:
    """Real look-alikes are commoner than most names, so fitting needs unheard-of ones as well."""
    generator = random.Random(text)
    swaps = {}
    for term in said:
        words = term.split()
        at = min(range(len(words)), key=lambda at: language.zipf(words[at]))
        word = words[at]
        if word.isascii() and word.isalpha() and len(word) > 3:
            tries = (_mutated(word.lower(), generator) for _ in range(_TRIES))
            if near := next((t for t in tries if has_other_consonants(word, t, language)), None):
                swaps[term] = " ".join([*words[:at], cased_like(word, near), *words[at + 1 :]])
    return swaps


def decoys(text: str) -> list[str]:
    """For each everyday word, a name that sounds almost the same: `Citi` for `city`."""
    words = [word for word in re.findall(r"\b[a-z]{3,}\b", text) if zipf(word) > _DECOY_ZIPF]
    alike = (_rare_words_by_sound().get(blurred(phones(word)), []) for word in words)
    return [name for names in alike for name in names[:1] if name.lower() not in text.lower()]


def _mutated(word: str, generator: random.Random) -> str:
    """With one or two syllables, consonants or endings changed."""
    for _ in range(generator.choice((1, 2, 2))):
        at = generator.randrange(len(word))
        consonant, vowel = generator.choice(_CONSONANTS), generator.choice(_VOWELS)
        like = vowel if word[at] in _VOWELS else consonant
        syllable = vowel + consonant if word[at] in _VOWELS else consonant + vowel
        word = generator.choice(
            (
                word[:at] + like + word[at + 1 :],
                word[:at] + like + word[at + 1 :],
                word[:at] + syllable + word[at:],
                word[:at] + word[at + 2 :] if len(word) > 6 else word + vowel + consonant,
            )
        )
    return word


@cache
def _rare_words_by_sound() -> dict[str, list[str]]:
    found = defaultdict(list)
    for word in top_n_list("en", 100_000):
        if word.isalpha() and len(word) > 2 and zipf(word) < _DECOY_ZIPF and is_word(word):
            found[blurred(phones(word))].append(word.capitalize())
    return found
