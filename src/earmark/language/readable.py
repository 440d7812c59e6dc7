"""The readable style: no fillers, asides, stutters or restarts, and numbers as figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from earmark.language.codes import primary_code
from earmark.language.english.asides import without_asides
from earmark.language.english.figures import with_figures
from earmark.language.english.fragments import without_fragments
from earmark.language.english.function_words import FUNCTION_WORDS
from earmark.language.english.reductions import in_full
from earmark.language.english.restarts import without_restarts
from earmark.language.english.sentences import ends_sentence
from earmark.language.english.stutters import without_stutters
from earmark.language.fillers import is_filler, without_fillers
from earmark.language.frequencies import zipf
from earmark.language.identification import identify, language_for
from earmark.language.tokens import TextToken, sentence_around

_ENGLISH_FILLER = re.compile(r"\b[Uu]h\b")
_FEWEST_WORDS_TO_TELL = 3
_LEAST_ENGLISH_ZIPF = 4.0  # A mean. English sentences have about 5.5, and others under 3.5.


def code_for(text: str, language: str | None) -> str:
    """The two-letter code of `language`, which vendors name in several ways, or else of `text`."""
    code = primary_code(language or "") or language_for(text).code
    if not language and code != "en" and _ENGLISH_FILLER.search(text) and not identify(text):
        return "en"  # `Uh` is English, and the rest may be names, which show no language.
    return "en" if code in ("eng", "english") else code


def readable(tokens: Sequence[TextToken], code: str) -> list[TextToken]:
    """Rewrite one speaker's turn. Outside English, only fillers are dropped."""
    if code != "en":
        return without_fillers(tokens, code)
    guarded = [
        replace(token, is_fixed=True) if is_foreign else token
        for sentence in _sentences(tokens)
        for is_foreign in [_is_foreign(sentence)]
        for token in sentence
    ]
    words = without_fillers(_without_stray_stops(guarded), code)
    words = without_fragments(without_asides(words))
    return with_figures(in_full(without_restarts(without_stutters(words))))


def _without_stray_stops(tokens: Sequence[TextToken]) -> list[TextToken]:
    """A model may end its window with a full stop and go on in lower case. That becomes a comma."""
    mended = list(tokens)
    for at, (token, following) in enumerate(pairwise(tokens)):
        goes_on = following.text in FUNCTION_WORDS and not following.follows_pause
        is_word = token.core.isalpha() and token.core.islower() and len(token.core) > len("dept")
        if token.trail == "." and goes_on and is_word and ends_sentence(token.text, "Name"):
            sentence = tokens[sentence_around(tokens, at, at + 1).start : at]
            if any(each.core[:1].isupper() for each in sentence):  # Or case shows nothing.
                mended[at] = replace(token, trail=",")
    return mended


def _sentences(tokens: Sequence[TextToken]) -> Iterator[Sequence[TextToken]]:
    first = 0
    for stop, token in enumerate(tokens, 1):
        if token.has_full_stop or stop == len(tokens):
            yield tokens[first:stop]
            first = stop


def _is_foreign(sentence: Sequence[TextToken]) -> bool:
    """Whether a sentence is in another language, such as German, where `um` and `er` are words."""
    words = [t.core for t in sentence if t.core.isalpha() and not is_filler(t.core, "en")]
    common = [*words[:1], *(word for word in words[1:] if word.islower())]
    has_homograph = any(t.word in ("um", "er") and not t.trail for t in sentence)
    if len(words) < (1 if has_homograph else _FEWEST_WORDS_TO_TELL):
        return False
    if fmean(zipf(word, "en", common_only=True) for word in common) >= _LEAST_ENGLISH_ZIPF:
        return False
    return identify(" ".join(words)) not in ("en", None)
