"""Building a word spotter from the token sequences that spell each term."""

from functools import lru_cache

from earmark.biasing.spotter.published import PublishedSpotter
from earmark.biasing.spotter.spotter import Spotter
from earmark.decoding.pieces import UNSPELLABLE, Pieces, Tokenize
from earmark.errors import check_cancelled
from earmark.language.english.spoken import spoken_forms
from earmark.language.text import fold
from earmark.transcript import SkippedTerm
from earmark.vocabulary import Term

_UNMARKED = "it begins an earlier term, and the published spotter cannot find such a term"


@lru_cache(16)
def compile_spotter(
    pieces: Pieces, tokenize: Tokenize, terms: tuple[Term, ...], bonus: float
) -> tuple[Spotter, list[SkippedTerm]]:
    """Also returns the terms that the model cannot spell.

    The cache keeps its arguments alive, so `tokenize` must hold no reference to a model.
    """
    spellings, skipped = [], []
    for term in terms:
        check_cancelled()
        readings = [form for text in (term.text, *term.sounds_like) for form in spoken_forms(text)]
        if term.text.isupper() and term.text.isalpha() and len(term.text) <= 5:
            readings.append(" ".join(term.text))
        texts = [fold(text) for text in (term.text, *readings)]
        if len(pieces.capitals):  # Such a model gives a name in lower case little probability.
            texts += [term.text, *(text.title() for text in texts)]
        spelled = dict.fromkeys(filter(None, map(tokenize, texts)))
        spellings += [(term.text, tokens, bonus * term.weight) for tokens in spelled]
        if not spelled:
            skipped.append(SkippedTerm(term.text, UNSPELLABLE))
    return Spotter(spellings, pieces), skipped


@lru_cache(16)
def compile_published_spotter(
    pieces: Pieces, tokenize: Tokenize, terms: tuple[Term, ...], bonus: float
) -> tuple[PublishedSpotter, list[SkippedTerm]]:
    """NeMo's spotter: only the listed spellings, in lower case unless the model has capitals."""
    spotter, skipped = PublishedSpotter(pieces), []
    for term in terms:
        check_cancelled()
        texts = [t if len(pieces.capitals) else t.lower() for t in (term.text, *term.sounds_like)]
        spelled = filter(None, map(tokenize, texts))
        marked = [spotter.add(term.text, tokens, bonus * term.weight) for tokens in spelled]
        if not any(marked):
            skipped.append(SkippedTerm(term.text, _UNMARKED if marked else UNSPELLABLE))
    return spotter, skipped
