"""Words that are near a term and are not it, for making lists that are wrong for a clip."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extract

from earmark.language.frequencies import words_by_length
from earmark.language.phones import blurred, consonants
from earmark.language.protocol import Language
from earmark.language.text import letters
from earmark.language.words import words_in

_LEAST_LIKENESS = 0.55
_MOST_LETTERS_APART = 3
_LEAST_ZIPF = 1.8  # Rarer entries of the word lists are mostly misspellings.
_SHORTEST = 3


def real_swaps(said: Sequence[str], text: str, language: Language, rank: int = 0) -> dict[str, str]:
    """Map each term in `said` to a look-alike that is not in `text`."""
    avoid = {letters(word[0]) for word in words_in(text)}
    return {term: near for term in said if (near := lookalike(term, language, avoid, rank))}


def lookalike(
    term: str, language: Language, avoid: Collection[str] = (), rank: int = 0
) -> str | None:
    """`term` with its rarest word exchanged for a near real one that has other consonants.

    `avoid` holds the letters of words that must not be chosen. `rank` 0 takes the nearest.
    """
    words = term.split()
    places = [at for at, word in enumerate(words) if word.isalpha() and len(word) >= _SHORTEST]
    if not places:
        return None
    at = min(places, key=lambda at: language.zipf(words[at]))
    near = [word for word in _near_words(words[at], language) if word not in avoid]
    if rank >= len(near):
        return None
    return " ".join([*words[:at], cased_like(words[at], near[rank]), *words[at + 1 :]])


def cased_like(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word if model.islower() else word.capitalize()


def has_other_consonants(one: str, other: str, language: Language) -> bool:
    """Whether a listener would tell the words apart, and not merely as singular and plural."""
    sounds = {consonants(blurred(language.phones(w.lower()))).rstrip("s") for w in (one, other)}
    return len(sounds) == 2


@lru_cache(10_000)
def _near_words(word: str, language: Language) -> Sequence[str]:
    spelling, words = letters(word), words_by_length(language.code)
    found = [
        (-share, -language.zipf(other), other)
        for length in range(
            len(spelling) - _MOST_LETTERS_APART, len(spelling) + _MOST_LETTERS_APART + 1
        )
        for other, share, _ in extract(
            spelling,
            words.get(length, []) if length >= _SHORTEST else [],
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=_LEAST_LIKENESS,
            limit=20,
        )
    ]
    return [
        other
        for _, rarity, other in sorted(found)
        if -rarity >= _LEAST_ZIPF and has_other_consonants(spelling, other, language)
    ]
