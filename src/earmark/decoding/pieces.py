"""A model's sub-word pieces, and the words that a run of them spells."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from earmark.language.text import letters
from earmark.transcript import Word

Floats: TypeAlias = NDArray[np.float32]
Tokenize: TypeAlias = Callable[[str], tuple[int, ...] | None]
"""A text's tokens, or None if the model cannot write some character."""

UNSPELLABLE = "the model cannot write its letters; say how it sounds after a |"


@dataclass(frozen=True, slots=True)
class Token:
    id: int
    frame: int
    end: int
    """The first frame after it."""
    log_prob: float


class Pieces:
    def __init__(self, pieces: Sequence[str], blank: int, frame_seconds: float) -> None:
        self.texts = [re.sub("^<.+>$", "", piece).replace("▁", " ") for piece in pieces]
        """What each token writes: a space starts a word, and control tokens write nothing."""
        self.blank = blank
        self.frame_seconds = frame_seconds

    @cached_property
    def by_letters(self) -> dict[str, list[int]]:
        """The tokens that spell each string, in any case and with any accents or spacing.

        The empty string maps to the silent marks that a name may hold: O'Neil, A.W.S.
        """
        found: dict[str, list[int]] = {}
        for token, text in enumerate(self.texts):
            if (key := letters(text)) or text in (" ", "-", ".", "'"):
                found.setdefault(key, []).append(token)
        return found

    @cached_property
    def capitals(self) -> NDArray[np.intp]:
        return np.flatnonzero([text.strip()[:1].isupper() for text in self.texts])

    def text(self, tokens: Sequence[Token]) -> str:
        return "".join(self.texts[token.id] for token in tokens)

    def words(self, tokens: Sequence[Token]) -> list[Word]:
        """Group tokens at spaces."""
        groups: list[list[tuple[str, Token]]] = [[]]
        for token in tokens:
            text = self.texts[token.id]
            if text.startswith(" "):
                groups.append([])
            groups[-1].append((text, token))
        words: list[Word] = []
        for group in groups:
            if text := "".join(text for text, _ in group).strip():
                # Punctuation is emitted late, well into the pause that follows a word.
                said = [token for text, token in group if letters(text)] or [group[-1][1]]
                start = max(said[0].frame * self.frame_seconds, words[-1].end if words else 0)
                end = max(said[-1].end * self.frame_seconds, start + 0.01)
                confidence = math.exp(sum(token.log_prob for token in said))
                words.append(Word(text, start, end, round(confidence, 4)))
        return words
