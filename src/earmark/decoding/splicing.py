"""Putting the decoding of a gap into the decoding of the audio round it."""

from dataclasses import replace

from earmark.decoding.pieces import Pieces
from earmark.decoding.transducer import TokenSequence

MARKS = frozenset(".,?!")


def spliced(path: TokenSequence, part: TokenSequence, gap: range, pieces: Pieces) -> TokenSequence:
    """`path`, which has no words in the frames of `gap`, with those of `part` there."""
    moved = [replace(t, frame=t.frame + gap.start, end=t.end + gap.start) for t in part.tokens]
    before = sum(token.frame <= moved[0].frame for token in path.tokens)
    # Marks that the first pass emitted among the new words belong to none of them.
    after = max(before, sum(token.frame < moved[-1].frame for token in path.tokens))
    # Do not double a final mark that the first pass emitted after them.
    if pieces.text(moved[-1:]) in MARKS and pieces.text(path.tokens[after : after + 1]) in MARKS:
        moved.pop()
    frames = path.frames.copy()
    frames[gap.start : gap.stop] = part.frames
    return TokenSequence(
        frames,
        [*path.tokens[:before], *moved, *path.tokens[after:]],
        [*path.states[:before], *part.states[: len(moved)], *path.states[after:]],
        [*path.capital[:before], *part.capital[: len(moved)], *path.capital[after:]],
    )
