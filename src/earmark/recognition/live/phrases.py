"""Runs of words that must become final together: a term of several words, or a figure."""

import re
from itertools import accumulate

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extract

from earmark.language.identification import language_for
from earmark.language.protocol import Language
from earmark.language.text import letters
from earmark.recognition.options import Options
from earmark.transcript import Passage

# The model may have misspelt the words, which is why they are on the list.
_LEAST_SIMILARITY = 0.7
_SPARE_WORDS = 1  # The model may write one of a term's words as two.


class Phrases:
    def __init__(self, options: Options) -> None:
        self._language = options.primary_language
        self._wholes: dict[str, set[str]] = {}
        """The letters of the terms that start with some words, by those words' letters."""
        self._most_words = 0
        for term in options.terms:
            for form in (term.text, *term.sounds_like):
                *openings, whole = accumulate(map(letters, re.split(r"[\s/-]+", form)))
                self._most_words = max(self._most_words, len(openings) + _SPARE_WORDS)
                for opening in filter(None, openings):
                    self._wholes.setdefault(opening, set()).add(whole)
        self._openings = list(self._wholes)

    def is_inside(self, passage: Passage, count: int) -> bool:
        """Whether a cut after `count` words parts a phrase, or may when more has been heard."""
        texts = [word.text for word in passage.words]
        before, after = texts[:count], texts[count:]
        if after:
            end, start = passage.words[count - 1].end, passage.words[count].start
            changes = (*passage.corrections, *passage.suggestions)
            if any(change.start < end and start < change.end for change in changes):
                return True
            if _is_one_figure(before[-1], after[0], language_for(" ".join(texts), self._language)):
                return True
        rest = "".join(map(letters, after))
        openings = ("".join(map(letters, before[-n:])) for n in range(1, self._most_words + 1))
        return any(self._starts_a_term(opening, rest) for opening in set(openings))

    def _starts_a_term(self, opening: str, rest: str) -> bool:
        similarity = Levenshtein.normalized_similarity
        near = extract(
            opening, self._openings, scorer=similarity, score_cutoff=_LEAST_SIMILARITY, limit=None
        )
        for listed, _, _ in near:
            for whole in self._wholes[listed]:
                ending = whole[len(listed) :]
                heard = min(len(ending), len(rest))
                if similarity(ending[:heard], rest[:heard]) >= _LEAST_SIMILARITY / 2:
                    return True
        return False


def _is_one_figure(word: str, following: str, language: Language) -> bool:
    """Whether another pass may write the two as one: `Q one`, `twenty sixteen`, `hundred and`."""
    if not word[-1].isalnum():
        return False
    first, second = word.rpartition("-")[2], following.partition("-")[0].strip(".,?!")
    is_first, is_second = (
        language.is_number(each) or any(map(str.isdigit, each)) for each in (first, second)
    )
    return (
        (is_second and (is_first or len(first) == 1))
        or (is_first and (second == "and" or len(second) == 1))
        or language.continues_number(first, second)
    )
