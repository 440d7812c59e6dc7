"""Searching a row of tokens with regular expressions."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from earmark.language.english.figures.phrases import Figure
from earmark.language.tokens import TextToken, sentence_around


def whole_words(pattern: str) -> re.Pattern[str]:
    """A pattern that ignores case, and matches no part of a word, amount or address."""
    return re.compile(
        rf"(?<![\w$€£¥@/.,&+])(?<!\w['’])(?:{pattern})(?![\w&@/%]|[.,]\w)", re.IGNORECASE | re.ASCII
    )


@dataclass(frozen=True)
class Found:
    """A match, and the tokens from `first` to `stop` that hold it."""

    match: re.Match[str]
    tokens: Sequence[TextToken]
    first: int
    stop: int
    prefix: str
    """What the first token has before the match, as in `pre-COVID nineteen`."""
    suffix: str

    def has(self, cue: str) -> bool:
        """Whether the cue is in the sentence, put in lower case and with `□` for the match."""
        span = sentence_around(self.tokens, self.first, self.stop)
        before = [token.text for token in self.tokens[span.start : self.first]]
        after = [token.text for token in self.tokens[self.stop : span.stop]]
        own = f"{self.prefix}□{self.suffix}{self.tokens[self.stop - 1].trail}"
        return bool(re.search(cue, " ".join([*before, own, *after]).lower().replace("’", "'")))

    def figure(self, text: str) -> Figure:
        return Figure(self.first, self.stop, self.prefix + text + self.suffix)


def find(pattern: re.Pattern[str], tokens: Sequence[TextToken]) -> Iterator[Found]:
    """The matches in the tokens' text. A space in the pattern does not match a long pause."""
    texts = [("\n" if token.follows_pause else " ") + token.text for token in tokens]
    starts = list(accumulate(map(len, texts), initial=0))
    for match in pattern.finditer("".join(texts)):
        first, last = (bisect_right(starts, at) - 1 for at in (match.start(), match.end() - 1))
        head, tail = (starts[index] + 1 + len(tokens[index].lead) for index in (first, last))
        prefix = tokens[first].core[: match.start() - head]
        suffix = tokens[last].core[match.end() - tail :]
        if not (prefix[-1:].isalnum() or suffix[:1].isalnum()):  # Letters outside ASCII.
            yield Found(match, tokens, first, last + 1, prefix, suffix)


def any_of(words: str | frozenset[str]) -> str:
    """A pattern for any of these whole words."""
    return rf"\b(?:{'|'.join(words.split() if isinstance(words, str) else sorted(words))})\b"
