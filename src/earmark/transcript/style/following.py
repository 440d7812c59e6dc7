"""Carrying the changes in a transcript's text over to its words and segments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from rapidfuzz.distance import Levenshtein

from earmark.language.tokens import Token
from earmark.transcript.edits import retimed
from earmark.transcript.value import Segment, Word

_SpanT = TypeVar("_SpanT", Word, Segment)


class Alignment(Generic[_SpanT]):
    """Where each token of the text is among words or segments.

    They need not agree: some vendors give their words no punctuation, and divide them otherwise.
    """

    def __init__(self, text: Sequence[Token], spans: Sequence[_SpanT]) -> None:
        self.text = text
        self.spans: Sequence[_SpanT] = spans
        self.tokens = [Token.of(part) for span in spans for part in span.text.split()]
        self.owners = [index for index, span in enumerate(spans) for _ in span.text.split()]
        numbers: dict[str, int] = {}
        ours, theirs = (
            [numbers.setdefault(token.word, len(numbers)) for token in tokens]
            for tokens in (text, self.tokens)
        )
        # With a hint, the search keeps to a band that widens only as far as it must.
        steps = Levenshtein.opcodes(ours, theirs, score_hint=1)
        self.places = {
            block.a + offset: block.b + offset
            for block in steps.as_matching_blocks()
            for offset in range(block.size)
        }

    def span_of(self, index: int) -> _SpanT | None:
        return self.spans[self.owners[self.places[index]]] if index in self.places else None

    def rewritten(self, new: Sequence[Token]) -> Iterator[tuple[str, int, int]]:
        """Each token of the spans after the changes, with the first and last span it covers."""
        changed = {place: ("", place) for place in self.places.values()}
        for token in new:
            places = [self.places[i] for i in range(token.first, token.stop) if i in self.places]
            if places and len(places) == token.stop - token.first == places[-1] - places[0] + 1:
                changed[places[0]] = self._written(token, places[0], places[-1]), places[-1]
            else:
                for place in places:
                    del changed[place]
        for place, token in enumerate(self.tokens):
            text, last = changed.get(place, (token.text, place))
            if text:
                yield text, self.owners[place], self.owners[last]

    def _written(self, new: Token, first: int, last: int) -> str:
        """Marks and capitals follow the text only where they agreed with it."""
        opening, closing = self.text[new.first], self.text[new.stop - 1]
        lead = new.lead if self.tokens[first].lead == opening.lead else self.tokens[first].lead
        trail = new.trail if self.tokens[last].trail == closing.trail else self.tokens[last].trail
        return lead + (self.tokens[first].core if new.core == opening.core else new.core) + trail


def rewritten_words(words: Alignment[Word], new: Sequence[Token]) -> list[Word]:
    """A figure lasts as long as its words did, and is as doubtful as the most doubtful."""
    result: list[Word] = []
    for text, old in _regrouped(words, new):
        confidence = min((w.confidence for w in old if w.confidence is not None), default=None)
        word = replace(old[0], text=text, end=old[-1].end, confidence=confidence)
        if len(text.split()) > len(old[0].text.split()):  # `five` became `$5 million`.
            parts = retimed([word], text.split(), confidence)
            result += (replace(part, speaker=word.speaker) for part in parts)
        else:
            result.append(word)
    return result


def rewritten_segments(
    segments: Alignment[Segment], words: Alignment[Word], new: Sequence[Token]
) -> list[Segment]:
    """A segment that started or ended with a dropped word shrinks to the words that are left."""
    starts, ends = {}, {}
    for token in new:
        if (segment := segments.span_of(token.stop - 1)) and (
            word := words.span_of(token.stop - 1)
        ):
            ends[id(segment)] = word.end
    for token in reversed(new):
        if (segment := segments.span_of(token.first)) and (word := words.span_of(token.first)):
            starts[id(segment)] = word.start
    result = []
    for text, old in _regrouped(segments, new):
        first, last = old[0], old[-1]
        if text != first.text:
            start, end = starts.get(id(first), first.start), ends.get(id(last), last.end)
            first = replace(first, text=text, start=start, end=end)
        result.append(first)
    return result


def _regrouped(
    alignment: Alignment[_SpanT], new: Sequence[Token]
) -> Iterator[tuple[str, Sequence[_SpanT]]]:
    """The new text of each span that still has any. Spans that share a figure become one."""
    groups: list[tuple[list[str], int, int]] = []
    for text, first, last in alignment.rewritten(new):
        texts: list[str] = []
        if groups and first == groups[-1][2]:
            texts, first, _ = groups.pop()
        texts.append(text)
        groups.append((texts, first, last))
    for texts, first, last in groups:
        old = alignment.spans[first : last + 1]
        yield old[0].text if old[0].text.split() == texts else " ".join(texts), old
