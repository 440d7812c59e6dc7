"""The readable style. The text is rewritten once, and its words and segments follow it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf

from earmark.language.readable import code_for, readable
from earmark.language.tokens import Token
from earmark.transcript.style.following import Alignment, rewritten_segments, rewritten_words
from earmark.transcript.value import Segment, Transcript, Word

_LONG_PAUSE_SECONDS = 2.0  # As between segments.


def readable_transcript(transcript: Transcript) -> Transcript:
    """One change can allow another, so passes repeat until the text is settled."""
    while (rewritten := _rewritten(transcript)).text != transcript.text:
        transcript = rewritten
    return replace(transcript, style="readable")


def _rewritten(transcript: Transcript) -> Transcript:
    words, segments = transcript.words or [], transcript.segments or []
    old = [Token.of(text, index) for index, text in enumerate(transcript.text.split())]
    spaces = re.split(r"\S+", transcript.text)
    in_words, in_segments = Alignment(old, words), Alignment(old, segments)
    spans: list[Word | Segment | None] = [
        in_words.span_of(index) or in_segments.span_of(index) for index in range(len(old))
    ]
    fixed, code = _fixed(transcript, old, spans), code_for(transcript.text, transcript.language)
    marked = [
        replace(token, is_fixed=index in fixed, follows_pause=_is_pause(before, span))
        for index, (token, (before, span)) in enumerate(
            zip(old, pairwise([None, *spans]), strict=True)
        )
    ]
    new = [token for turn in _turns(marked, spans, spaces) for token in readable(turn, code)]
    if [token.text for token in new] == [token.text for token in old]:
        return transcript
    return replace(
        transcript,
        text=_text(new, spaces),
        words=transcript.words and rewritten_words(in_words, new),
        segments=transcript.segments and rewritten_segments(in_segments, in_words, new),
    )


def _is_pause(before: Word | Segment | None, after: Word | Segment | None) -> bool:
    return bool(before and after and after.start - before.end >= _LONG_PAUSE_SECONDS)


def _turns(
    tokens: Sequence[Token], spans: Sequence[Word | Segment | None], spaces: Sequence[str]
) -> Iterator[Sequence[Token]]:
    """Stretches of one speaker and one paragraph."""
    first, speaker = 0, None
    for index, span in enumerate(spans):
        # A line that starts in lower case was only wrapped.
        opens_line = spaces[index].count("\n") > tokens[index].core[:1].islower()
        if opens_line or (span and span.speaker != speaker):
            yield tokens[first:index]
            first = index
        speaker = span.speaker if span else speaker
    yield tokens[first:]


def _fixed(
    transcript: Transcript, tokens: Sequence[Token], spans: Sequence[Word | Segment | None]
) -> set[int]:
    """The places of terms that corrections wrote, and of words that suggestions would replace."""
    corrections, suggestions = transcript.corrections or [], transcript.suggestions or []
    timed = sorted(
        ((span.start + span.end) / 2, index)
        for index, span in enumerate(spans)
        if isinstance(span, Word)
    )
    fixed: set[int] = set()
    for change in [*corrections, *suggestions]:
        first, stop = bisect_left(timed, (change.start,)), bisect_right(timed, (change.end, inf))
        fixed.update(index for _, index in timed[first:stop])
    phrases = {c.term for c in corrections} | {s.replaced for s in suggestions if not timed}
    wanted = {tuple(_bare(Token.of(text)) for text in phrase.split()) for phrase in phrases}
    cores = [_bare(token) for token in tokens]
    for length in set(map(len, wanted)):
        for first in range(len(cores)):
            if tuple(cores[first : first + length]) in wanted:
                fixed.update(range(first, first + length))
    return fixed


def _bare(token: Token) -> str:
    return token.core.removesuffix("'s").removesuffix("’s")


def _text(tokens: Sequence[Token], spaces: Sequence[str]) -> str:
    """Of the spaces round a dropped word, the one with the most line breaks stays."""
    parts = [spaces[0], tokens[0].text] if tokens else []
    for before, token in pairwise(tokens):
        parts += max(spaces[before.stop : token.first + 1], key=lambda s: s.count("\n")), token.text
    return "".join([*parts, spaces[-1]]) if tokens else ""
