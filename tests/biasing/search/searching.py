"""The search on a toy model, which hears what a script says."""

import re

import numpy as np

from earmark import Vocabulary
from earmark.biasing.search.evidence import Evidence
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.matches import changes
from earmark.biasing.search.term_search import TermSearch
from earmark.decoding.transducer import greedy
from earmark.language.identification import language_for
from earmark.language.phones import PHONES, indexes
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


def phone_logits(phones):
    """What a phone head that is sure of these phones gives: one a frame, and none for `_`."""
    logits = np.full((len(phones), 2, 1 + len(PHONES)), -12, np.float32)
    logits[:, 1, 0] = 0
    logits[range(len(phones)), 0, [sum(at + 1 for at in indexes(phone)) for phone in phones]] = 0
    return logits.reshape(len(phones), -1)


def searched(script, terms, odds=100, strength=1.0, language="en", phones=None):
    frames = sound(script, odds) if isinstance(script, str) else script
    plain = GreedyResult(greedy(MODEL, frames), MODEL.pieces)
    lexicon = Lexicon(Vocabulary(terms), language_for(plain.text, language))
    findings, evidence = TermSearch(MODEL, lexicon, strength).findings(plain, phones), Evidence()
    evidence.add(findings, 0, len(frames) * MODEL.pieces.frame_seconds)
    return plain, evidence.verdict(findings, 0, strength)


def written(script, *terms, **options):
    plain, verdict = searched(script, terms, **options)
    return edited_text(plain.text, changes(plain.text, verdict.written))


def suggested(script, *terms, **options):
    plain, verdict = searched(script, terms, **options)
    return changes(plain.text, verdict.suggested)
