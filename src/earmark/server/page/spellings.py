"""The other ways in which a transcript may have misspelt a name that a person has just fixed."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from earmark.language import phones
from earmark.language.codes import primary_code
from earmark.language.english.sentences import ends_sentence
from earmark.language.identification import language_for
from earmark.language.protocol import EVERYDAY_ZIPF, Language
from earmark.language.text import letters
from earmark.language.words import is_possessive, may_share_a_name, words_in
from earmark.server.page.lists import typed_list

# The share of sounds or letters in common. Common words are mostly heard right, so they must
# sound all but the same: `Mike` is no misspelling of `Mark`, but `Mark` may be one of `Marc`.
_LEAST_LIKENESS, _LEAST_IF_COMMON = 0.75, 0.9
_COMMON_ZIPF = 4.0
_LEAST_LETTERS_IN_COMMON = 45  # Out of 100. This only spares most words the look-up of sounds.
_SHORTEST = 4  # Letters. Shorter names, such as `AWS` and `AMS`, are all near one another.


def near_spellings(text: str, wrong: str, right: str, listed: str, code: str = "") -> list[str]:
    """The phrases of `text` that look like names, and are near `wrong` or `right`.

    Listed terms are left out, and so are plurals and parts of the right name.
    """
    language = language_for(text, primary_code(code) if code else None)
    parts = [letters(word[0]) for word in words_in(right)]
    targets = [each for each in (wrong, right) if len(letters(each)) >= _SHORTEST]
    taken = {letters(term.text) for term in typed_list(listed)} | {f"{letters(right)}s", *parts}
    likeness = {
        phrase: max((_likeness(phrase, each, language) for each in targets), default=0)
        for phrase in _names(text, len(parts) + 1, language)
        if len(letters(phrase)) >= _SHORTEST
    }

    def is_near(phrase: str) -> bool:
        words = phrase.split()
        # `Kesserin is` is near only because `Kesserin` is.
        shorter = (likeness.get(" ".join(part), 0) for part in (words[1:], words[:-1]))
        is_taken = letters(phrase) in taken and letters(phrase) != letters(right)
        is_common = all(language.zipf(word.lower()) >= _COMMON_ZIPF for word in words)
        least = _LEAST_IF_COMMON if is_common else _LEAST_LIKENESS
        return not is_taken and likeness[phrase] >= least and likeness[phrase] > max(shorter)

    return [phrase for phrase in likeness if phrase != right and is_near(phrase)]


def _names(text: str, most_words: int, language: Language) -> Iterator[str]:
    """Each run of words, once, that has a rare word or a capital that opens no sentence."""
    words = [word for word in words_in(text) if not is_possessive(word[0])]
    is_name = [
        (word[0] != "I" and not word[0].islower() and not opens)
        or language.zipf(word[0].lower()) < EVERYDAY_ZIPF
        for word, opens in zip(words, _open_sentences(text, words), strict=False)
    ]
    seen = set()
    for first, word in enumerate(words):
        for last in range(first, min(first + most_words, len(words))):
            if last > first and not may_share_a_name(text, words[last - 1], words[last]):
                break
            phrase = " ".join(text[word.start() : words[last].end()].split())
            if phrase not in seen and any(is_name[first : last + 1]):
                seen.add(phrase)
                yield phrase


def _open_sentences(text: str, words: Sequence[re.Match[str]]) -> Iterator[bool]:
    yield True
    for before, word in pairwise(words):
        written = text[before.start() : word.start()]
        yield "\n" in written or ends_sentence(written.split()[0], word[0])


def _likeness(phrase: str, name: str, language: Language) -> float:
    if fuzz.ratio(letters(phrase), letters(name)) < _LEAST_LETTERS_IN_COMMON:
        return 0
    one, other = ("".join(language.phones(w[0]) for w in words_in(t)) for t in (phrase, name))
    by_sound = 1 - phones.distance(one, other) / max(len(one), len(other)) if one and other else 0
    return max(by_sound, Levenshtein.normalized_similarity(letters(phrase), letters(name)))
