"""A transducer's greedy text, with a map from its characters to its tokens."""

import re
from bisect import bisect_right

from earmark.biasing.search.spans import Span
from earmark.decoding.pieces import Pieces
from earmark.decoding.transducer import TokenSequence
from earmark.language.words import words_in

_IN_ADDRESS = re.compile(r"[a-z][.@][a-z]{2}")


class GreedyResult:
    def __init__(self, path: TokenSequence, pieces: Pieces) -> None:
        self.path = path
        self.words = pieces.words(path.tokens)
        self._ends: list[int] = []
        text = ""
        for token in path.tokens:
            piece = pieces.texts[token.id]
            text += piece.lstrip() if text[-1:] in ("", " ") else piece
            self._ends.append(len(text))
        self.text = text.rstrip()
        """The texts of `words`, joined by spaces."""
        self._lone_spaces = {
            index for index, token in enumerate(path.tokens) if pieces.texts[token.id] == " "
        }

    def tokens(self, span: Span) -> range:
        first = self._token_at(span.start)
        return range(first - (first - 1 in self._lone_spaces), self._token_at(span.stop - 1) + 1)

    def doubt(self, span: Span) -> float:
        """In nats, how unsure the model was of these words."""
        return -sum(self.path.tokens[index].log_prob for index in self.tokens(span))

    def mean_doubt(self) -> float:
        """In nats a token, over the whole window."""
        return -sum(token.log_prob for token in self.path.tokens) / max(len(self.path.tokens), 1)

    def capital(self, span: Span) -> float:
        """The probability that the model gave to a capital, where no sentence calls for one."""
        # An address is in lower case, whatever names it holds.
        if _IN_ADDRESS.search(self.text, max(span.start - 2, 0), span.stop + 3):
            return 1.0
        words = words_in(self.text[span.start : span.stop])
        chances = [
            1.0
            if word[0][0].isupper()
            else self.path.capital[self._token_at(span.start + word.start())]
            for word in words[span.opens_sentence :]
            if not span.language.is_always_capital(word[0])
        ]
        return max(chances, default=0.0)

    def _token_at(self, character: int) -> int:
        return bisect_right(self._ends, character)
