"""From terms to a spotter of their token sequences."""

from functools import lru_cache

from earmark.biasing.spotter.spotter import Spotter
from earmark.decoding.pieces import UNSPELLABLE, Pieces, Tokenize
from earmark.language.english.spoken import spoken_forms
from earmark.language.text import fold
from earmark.transcript import SkippedTerm
from earmark.vocabulary import Term


@lru_cache(16)
def compile_spotter(
    pieces: Pieces, tokenize: Tokenize, terms: tuple[Term, ...], bonus: float
) -> tuple[Spotter, list[SkippedTerm]]:
    """Also returns the terms that the model cannot spell.

    The cache keeps its arguments alive, so `tokenize` must hold no reference to a model.
    """
    spellings, skipped = [], []
    for term in terms:
        readings = [form for text in (term.text, *term.sounds_like) for form in spoken_forms(text)]
        if term.text.isupper() and term.text.isalpha() and len(term.text) <= 5:
            readings.append(" ".join(term.text))
        spelled = dict.fromkeys(filter(None, map(tokenize, map(fold, [term.text, *readings]))))
        spellings += [(term.text, tokens, bonus * term.weight) for tokens in spelled]
        if not spelled:
            skipped.append(SkippedTerm(term.text, UNSPELLABLE))
    return Spotter(spellings, pieces), skipped
