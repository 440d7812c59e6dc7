"""Lists that are wrong for a clip, from which the decision learns to leave words alone."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from wordfreq import top_n_list

from earmark.lab.bench.lookalikes import cased_like, has_other_consonants, real_swaps
from earmark.lab.fitting.sets import language_of
from earmark.language.english.sounds import is_word, phones, zipf
from earmark.language.phones import blurred
from earmark.language.protocol import Language

_DECOY_ZIPF = 3.6
_CONSONANTS, _VOWELS = "bdfgklmnprstvz", "aeiou"
_TRIES = 20
# How brands respell everyday words: Flickr, Lyft, Kraft, Wix.
_BRANDED = {"er$": "r", "c?ks$": "x", "^c(?=[aoulr])": "k", "i(?=..)": "y", "y$": "i", "s$": "z"}
_MOST_DECOYS = 4


def lookalikes(row: Mapping[str, Any]) -> dict[str, Mapping[str, str]]:
    """For each kind of look-alike, a map from the terms that were said to those listed instead."""
    said, text, language = row["dictionary"], row["text"], language_of(row)
    if "neighbour" in row:
        return {"neighbour": {said[0]: row["neighbour"]}}
    return {
        "nearest": real_swaps(said, text, language, rank=0),
        "second": real_swaps(said, text, language, rank=1),
        "invented": invented_swaps(said, text, language),
    }


def invented_swaps(said: Sequence[str], text: str, language: Language) -> dict[str, str]:
    """A made-up look-alike for each term.

    Real look-alikes are commoner words than most names, which the network would otherwise learn.
    """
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
    """Names that sound almost like the text's lower-case words: `Citi` for `city`."""
    names = []
    for word in sorted(set(re.findall(r"\b[a-z]{4,}\b", text)), key=lambda w: (zipf(w), w)):
        branded = (re.sub(old, new, word, count=1).title() for old, new in _BRANDED.items())
        alike = [*_rare_words_by_sound().get(blurred(phones(word)), []), *branded]
        alike = [name for name in alike if name.lower() not in text.lower()]
        names += random.Random(word).sample(alike, bool(alike))
    return names[:_MOST_DECOYS]


def without_homophones(row: Mapping[str, Any]) -> list[str]:
    """The clip's list, less other spellings of its names, which no audio could tell from them.

    Lists that were drawn from a call's transcript hold its transcriber's misspellings.
    """
    text, language = row["text"], language_of(row)
    names = [word for word in re.findall(r"\w+", text) if word[0].isupper()]
    return [
        term
        for term in row["keywords"]
        if term in text or all(has_other_consonants(term, name, language) for name in names)
    ]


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
