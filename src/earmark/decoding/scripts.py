"""Keeping a multilingual transducer to the alphabet of one language."""

import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from earmark.decoding.pieces import Pieces
from earmark.decoding.transducer import TokenSequence, Transducer, greedy
from earmark.errors import UsageError
from earmark.language.codes import SCRIPTS


class ScriptFilter:
    def __init__(self, model: Transducer, language: str | None) -> None:
        self._model = model
        self._banned = _foreign_tokens(model.pieces, language) if language else None

    def apply(self, path: TokenSequence) -> TokenSequence:
        """Decode the frames again if the path holds a letter of another script."""
        if self._banned is None or not np.isin([t.id for t in path.tokens], self._banned).any():
            return path
        return greedy(self._model, path.frames, self._banned)


@lru_cache(16)
def _foreign_tokens(pieces: Pieces, language: str) -> NDArray[np.intp]:
    """The tokens that hold a letter of another script."""
    if language not in SCRIPTS:
        known = ", ".join(sorted(SCRIPTS))
        raise UsageError(f"Parakeet does not know the language {language!r}; it knows: {known}")
    script = SCRIPTS[language]
    return np.flatnonzero(
        [
            any(char.isalpha() and script not in unicodedata.name(char, "") for char in text)
            for text in pieces.texts
        ]
    )
