"""The search on a toy model, which hears what a script says."""

import re

from earmark import Vocabulary
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.matches import changes
from earmark.biasing.search.term_search import TermSearch
from earmark.decoding.transducer import greedy
from earmark.language.identification import language_for
from earmark.transcript.edits import edited_text
from tests.decoding.toys import ToyTransducer, spelled

MODEL = ToyTransducer()


def sound(script, odds):
    """In `Ta[io]ler` the model hears `i`, and `o` at these odds against. All else is sure."""
    sure, other = (spelled(re.sub(r"\[(.)(.)\]", side, script)) for side in (r"\1", r"\2"))
    frames = MODEL.frames(
        *(a if a == b else {a: 1, b: 1 / odds} for a, b in zip(sure, other, strict=True))
    )
    frames[frames < -19] = -60
    return frames


def searched(script, terms, odds=100, strength=1.0, language="en"):
    frames = sound(script, odds) if isinstance(script, str) else script
    plain = GreedyResult(greedy(MODEL, frames), MODEL.pieces)
    lexicon = Lexicon(Vocabulary(terms), language_for(plain.text, language))
    return plain, TermSearch(MODEL, lexicon, strength).verdict(plain)


def written(script, *terms, **options):
    plain, verdict = searched(script, terms, **options)
    return edited_text(plain.text, changes(plain.text, verdict.written))


def suggested(script, *terms, **options):
    plain, verdict = searched(script, terms, **options)
    return changes(plain.text, verdict.suggested)
