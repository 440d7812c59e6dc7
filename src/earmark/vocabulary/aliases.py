"""Judging by sound and spelling whether one text is a way of saying another."""

import re
from collections.abc import Sequence
from dataclasses import replace

from earmark.language.english.term_lists import is_lower_case
from earmark.language.text import letters
from earmark.vocabulary.cells import most
from earmark.vocabulary.terms import MAX_CHARACTERS, MAX_SOUNDS_LIKE, Term

# An alias that looks like a name needs this `likeness` to its term. 98% of random pairs of names
# fall below the first figure, which `Nguyen` and `Win` reach. The second is for an alias that is
# not a known word, and so may be a respelling, as `Tige` is of `Tadhg`.
_ALIKE_IF_KNOWN, _ALIKE_IF_UNKNOWN = 0.45, 0.33
_KNOWN_ZIPF = 2.5
_SAME_NAME = 0.7
_MISHEARD = 0.5
_PAIRS_JUDGED = 20
# `shiv-AWN` and `Noo-yen` are respellings, and `Jean-Luc` is a name.
_RESPELT = re.compile(r"-[a-z]|[A-Z]{2}-[A-Z]|[a-z]-[A-Z]{2}")


def other_names(term: Term) -> list[str]:
    """The aliases that look like names and sound nothing like the term."""
    names = [alias for alias in term.sounds_like if _looks_like_a_name(alias)]
    if not names or len(term.sounds_like) > MAX_SOUNDS_LIKE:
        return []
    scores = {name: likeness(term.text, name) for name in names}
    margins = {name: score - _needed(name) for name, score in scores.items() if score < _SAME_NAME}
    # In a row of several names, one may be a little like the first by chance.
    is_a_row = sum(margins.values()) < 0
    return [name for name, margin in margins.items() if is_a_row or margin < 0]


def confirmed(term: Term) -> Term:
    """Put the term's `other_names` in lower case, which is how a list says that they are meant."""
    if not (others := other_names(term)):
        return term
    return replace(
        term, sounds_like=tuple(a.lower() if a in others else a for a in term.sounds_like)
    )


def are_replacements(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether most pairs are a mishearing and then its fix, such as `vel train`, `Veltrane`."""

    def is_replacement(heard: str, written: str) -> bool:
        fewer_words = len(heard.split()) - len(written.split())
        is_rougher = fewer_words > 0 or (fewer_words == 0 and heard.islower())
        return (
            is_rougher and _is_comparable(heard, written) and likeness(written, heard) >= _MISHEARD
        )

    return most(is_replacement(*pair) for pair in pairs[:_PAIRS_JUDGED])


def likeness(written: str, said: str) -> float:
    """Similarity of spelling or English sound, 0 to 1. It is 1 if the two cannot be compared."""
    from rapidfuzz.distance.Levenshtein import normalized_similarity

    if not _is_comparable(written, said):
        return 1
    # A shared surname makes two people no more alike.
    shared = set(written.lower().split()) & set(said.lower().split())
    written, said = (
        " ".join(word for word in text.split() if word.lower() not in shared)
        for text in (written, said)
    )
    if not (written and said):
        return 1
    if (by_spelling := normalized_similarity(letters(written), letters(said))) >= _SAME_NAME:
        return by_spelling
    # Slow to load, and most lists never come this far.
    from anyascii import anyascii

    from earmark.language.english.sounds import phones
    from earmark.language.english.spoken import spoken_forms
    from earmark.language.phones import distance

    heard, *forms = (
        "".join(map(phones, anyascii(text).split())) for text in (said, *spoken_forms(written))
    )
    by_sound = (1 - distance(form, heard) / max(len(form), len(heard), 1) for form in forms)
    return max([by_spelling, *by_sound])


def _is_comparable(one: str, other: str) -> bool:
    """Whether both are short and in one script: `Tokyo` may well be how `東京` is said."""
    if max(len(one), len(other)) > MAX_CHARACTERS or not (letters(one) and letters(other)):
        return False
    return letters(one).isascii() == letters(other).isascii()


def _looks_like_a_name(text: str) -> bool:
    if len(text) > MAX_CHARACTERS or text == text.lower():
        return False
    return not (is_lower_case(text) or _RESPELT.search(text))


def _needed(name: str) -> float:
    from earmark.language.frequencies import zipf

    is_unknown = " " not in name and zipf(name, "en") < _KNOWN_ZIPF
    return _ALIKE_IF_UNKNOWN if is_unknown else _ALIKE_IF_KNOWN
