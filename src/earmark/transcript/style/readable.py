"""The readable style, applied to a transcript's row of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf

from earmark.language.english.function_words import FUNCTION_WORDS
from earmark.language.fillers import is_filler
from earmark.language.readable import code_for, readable
from earmark.language.tokens import TextToken
from earmark.transcript.edits import retimed
from earmark.transcript.timed_text import TextWord, text_words, with_row
from earmark.transcript.value import Correction, Transcript

_LONG_PAUSE_SECONDS = 2.0  # As between segments.


def readable_transcript(transcript: Transcript) -> Transcript:
    """One change can allow another, so passes repeat until the text is settled."""
    while (rewritten := _rewritten(transcript)).text != transcript.text:
        transcript = rewritten
    return replace(transcript, style="readable")


def _rewritten(transcript: Transcript) -> Transcript:
    row = text_words(transcript)
    old = [TextToken.of(each.word.text, index) for index, each in enumerate(row)]
    fixed, code = _fixed(transcript, old, row), code_for(transcript.text, transcript.language)
    pauses = [0, *(after.word.start - before.word.end for before, after in pairwise(row))]
    marked = [
        replace(token, is_fixed=at in fixed, follows_pause=pauses[at] >= _LONG_PAUSE_SECONDS)
        for at, token in enumerate(old)
    ]
    new = [token for turn in _turns(marked, row) for token in readable(turn, code)]
    if [token.text for token in new] == [token.text for token in old]:
        return transcript
    if transcript.words and transcript.suggestions:  # A suggestion goes with its words.
        kept = {at for token in new for at in range(token.first, token.stop)}
        gone = sorted(each.word.middle for at, each in enumerate(row) if at not in kept)
        standing = [
            each
            for each in transcript.suggestions
            if bisect_left(gone, each.start) == bisect_right(gone, each.end)
        ]
        transcript = replace(transcript, suggestions=standing)
    return with_row(transcript, list(_timed(new, row)))


def _timed(tokens: Sequence[TextToken], row: Sequence[TextWord]) -> Iterator[TextWord]:
    """A figure lasts as long as its words did, and is as doubtful as the most doubtful."""
    joined_to: dict[int | None, int | None] = {}  # Segments that share a figure become one.
    done = 0
    for token in tokens:
        old = row[token.first : token.stop]
        segment = joined_to[old[-1].segment] = joined_to.get(old[0].segment, old[0].segment)
        # Of the spaces round a dropped word, the one with the most line breaks stays.
        spaces = [each.space for each in row[done : token.first + 1 if done else 1]]
        space = max(spaces, key=lambda each: (each.count("\n"), len(each)), default=" ")
        known = [each.word.confidence for each in old if each.word.confidence is not None]
        confidence = min(known, default=None)
        whole = replace(old[0].word, end=old[-1].word.end, confidence=confidence)
        for step, word in enumerate(retimed([whole], token.text.split(), confidence)):
            yield TextWord(word, " " if step else space, segment)
        done = token.stop


def _turns(tokens: Sequence[TextToken], row: Sequence[TextWord]) -> Iterator[Sequence[TextToken]]:
    """Stretches of one speaker and one paragraph."""
    first = 0
    for index, (before, each) in enumerate(pairwise(row), 1):
        # A line that starts in lower case was only wrapped.
        opens_line = each.space.count("\n") > tokens[index].core[:1].islower()
        if opens_line or each.word.speaker != before.word.speaker:
            yield tokens[first:index]
            first = index
    yield tokens[first:]


def _fixed(
    transcript: Transcript, tokens: Sequence[TextToken], row: Sequence[TextWord]
) -> set[int]:
    """The places of terms that corrections wrote, and of words that suggestions would replace."""
    corrections = transcript.corrections or []
    suggestions = [each for each in transcript.suggestions or [] if not _may_be_stumble(each)]
    timed = sorted((each.word.middle, at) for at, each in enumerate(row) if transcript.words)
    fixed: set[int] = set()
    for change in [*corrections, *suggestions]:
        first, stop = bisect_left(timed, (change.start,)), bisect_right(timed, (change.end, inf))
        fixed.update(index for _, index in timed[first:stop])
    phrases = {c.term for c in corrections} | {s.replaced for s in suggestions if not timed}
    wanted = {tuple(_bare(TextToken.of(text)) for text in phrase.split()) for phrase in phrases}
    cores = [_bare(token) for token in tokens]
    for length in set(map(len, wanted)):
        for first in range(len(cores)):
            if tuple(cores[first : first + length]) in wanted:
                fixed.update(range(first, first + length))
    return fixed


def _may_be_stumble(suggestion: Correction) -> bool:
    """Whether it would replace only fillers and small words, which are not kept for its sake."""
    words = [TextToken.of(word).word for word in suggestion.replaced.split()]
    return all(word in FUNCTION_WORDS or is_filler(word, "en") for word in words)


def _bare(token: TextToken) -> str:
    return token.core.removesuffix("'s").removesuffix("’s")
