"""From the pieces that Whisper times to words in order."""

from collections.abc import Iterable, Iterator

import numpy as np

from earmark.transcript import Word

# Text in scripts without spaces is split after these, so that a sentence is not one word.
_WIDE_PUNCTUATION = tuple("。，、！？")


def whole_words(pieces: Iterable[Word]) -> Iterator[Word]:
    """Join pieces such as `Phi` and `-4`. One whose text starts with a space starts a word."""
    runs: list[list[Word]] = []
    for piece in pieces:
        if not runs or piece.text[:1].isspace() or runs[-1][-1].text.endswith(_WIDE_PUNCTUATION):
            runs.append([])
        runs[-1].append(piece)
    for run in runs:
        chances = [piece.confidence for piece in run if piece.confidence is not None]
        confidence = round(float(np.mean(chances)), 3) if chances else None
        for text in "".join(piece.text for piece in run).split():
            yield Word(text, run[0].start, run[-1].end, confidence)


def in_order(words: Iterable[Word], seconds: float) -> list[Word]:
    """Whisper's times can run backwards or past the audio, and so can those of two decodes."""
    ordered: list[Word] = []
    for word in words:
        earliest = ordered[-1].end if ordered else 0.0
        ordered.append(word.at(word.start, max(word.start, word.end)).clamped(earliest, seconds))
    return ordered
