"""Grouping timed words into sentences, and dividing those that are too long."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from earmark.language.english.sentences import ends_sentence, is_title
from earmark.transcript.records import Segment, Word

# Speakers pause for up to a second or so inside a sentence.
_LONGEST_PAUSE_SECONDS = 2.0
_LONGEST_SENTENCE_SECONDS = 30.0
_MOST_WORDS_IN_SENTENCE = 80

_SpanT = TypeVar("_SpanT", Word, Segment)


def segment(words: Sequence[Word]) -> list[Segment]:
    """Group timed words into sentences."""
    return [joined(sentence) for sentence in sentences(words)]


def joined(spans: Sequence[Word] | Sequence[Segment]) -> Segment:
    text = " ".join(span.text for span in spans)
    return Segment(text, spans[0].start, spans[-1].end, spans[0].speaker)


def sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    first = 0
    for stop, word in enumerate(words, 1):
        if stop == len(words) or _ends_sentence(word, words[stop]):
            yield from divide(words[first:stop], _is_short_sentence)
            first = stop


def divide(
    spans: Sequence[_SpanT], fits: Callable[[Sequence[_SpanT]], bool]
) -> Iterator[Sequence[_SpanT]]:
    """Cut in two until each part fits, preferring a long pause or a comma near the middle."""
    if len(spans) < 2 or fits(spans):
        yield spans
        return

    def merit(cut: int) -> float:
        """How good a place this is to divide, measured in seconds of pause."""
        before = spans[cut - 1]
        comma = 0.5 * before.text.endswith((",", ";", ":", "—"))
        abbreviation = 0.5 * is_title(before.text)
        return spans[cut].start - before.end + comma - abbreviation - abs(cut / len(spans) - 0.5)

    margin = max(1, len(spans) // 4)
    cut = max(range(margin, len(spans) - margin + 1), key=merit)
    yield from divide(spans[:cut], fits)
    yield from divide(spans[cut:], fits)


def _ends_sentence(word: Word, following: Word) -> bool:
    if word.speaker != following.speaker:
        return True
    pause = following.start - word.end
    return pause >= _LONGEST_PAUSE_SECONDS or ends_sentence(word.text, following.text)


def _is_short_sentence(words: Sequence[Word]) -> bool:
    seconds = words[-1].end - words[0].start
    return len(words) <= _MOST_WORDS_IN_SENTENCE and seconds <= _LONGEST_SENTENCE_SECONDS
