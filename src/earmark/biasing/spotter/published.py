"""The word spotter and its merge as NeMo runs them, defects included, to reproduce the paper.

Results depend on the order in which arcs are tried and detections are found, so that is NeMo's.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from earmark.biasing.spotter.merge import LEAST_COVERED, started_early
from earmark.biasing.spotter.spotter import (
    LEAST_FIRST_TOKEN,
    LEAST_SCORE,
    LIKELIEST_BLANK,
    MOST_OVERLAP,
    Detection,
    shared,
)
from earmark.decoding.ctc import greedy_tokens
from earmark.decoding.pieces import Floats, Pieces, Token
from earmark.transcript import Correction, Passage, Word
from earmark.transcript.edits import retimed


@dataclass(eq=False)
class _State:
    term: str | None = None
    bonus: float = 0.0
    arcs: dict[int, "_State"] = field(default_factory=dict)


class _NemoPath(NamedTuple):
    state: _State
    score: float
    start: int


class _TimedPiece(NamedTuple):
    text: str
    frame: int
    score: float = 0.0


class _TimedText(NamedTuple):
    text: str
    frames: range
    score: float = 0.0
    replaced: str | None = None
    """Only a spotted term has this."""


class PublishedSpotter:
    def __init__(self, pieces: Pieces) -> None:
        self._pieces, self._root = pieces, _State()

    def add(self, term: str, tokens: Sequence[int], bonus: float) -> bool:
        """Add a spelling. False if it is a prefix of an earlier one, whose end NeMo never marks."""
        state, blank = self._root, self._pieces.blank
        for count, token in enumerate(tokens, 1):
            pause = state if state is self._root else state.arcs.get(blank)
            if not (pause and token in pause.arcs):
                child = _State(term if count == len(tokens) else None)
                # A doubled token gets no loop, unless another token branched off here before it.
                if pause or token not in state.arcs:
                    child.arcs[token] = child
                state.arcs.setdefault(token, child)
                if not pause:
                    pause = state.arcs[blank] = _State()
                    pause.arcs[blank] = pause
                pause.arcs[token] = child
            state = pause.arcs[token]
            state.bonus = max(state.bonus, bonus)
        return state.term is not None

    def spot(self, log_probs: Floats, beam: float, greedy_bonus: float) -> list[Detection]:
        """The detections that are kept, in the order in which they were found."""
        detections = _best_of_overlapping(self._detect(log_probs, beam))
        tokens = greedy_tokens(log_probs, self._pieces.blank)
        words = _words(_pieces_of(tokens, self._pieces, greedy_bonus), clipped=False)
        return list(_above_greedy(detections, words)) if words else detections

    def _detect(self, log_probs: Floats, beam: float) -> Iterator[Detection]:
        paths: list[_NemoPath] = []
        for frame in range(len(log_probs)):
            row: list[float] = log_probs[frame].tolist()
            steps = [(path, *arc) for path in paths for arc in path.state.arcs.items()]
            if row[self._pieces.blank] <= LIKELIEST_BLANK:
                fresh, firsts = _NemoPath(self._root, 0.0, frame), self._root.arcs.items()
                steps += [(fresh, t, state) for t, state in firsts if row[t] >= LEAST_FIRST_TOKEN]
            best: float | None = None
            extended = []
            for path, token, state in steps:
                score = path.score + row[token] + state.bonus
                if best is not None and score < best - beam:
                    continue
                leads = best is None or score > best
                best = score if leads else best
                if state.term and score > LEAST_SCORE:
                    yield Detection(state.term, score, range(path.start, frame + 1))
                    if len(state.arcs) == 1:  # Only its loop is left, so the path ends.
                        best = None if leads else best
                        continue
                extended.append(_NemoPath(state, score, path.start))
            paths = _pruned(extended, beam)


def _pruned(paths: Sequence[_NemoPath], beam: float) -> list[_NemoPath]:
    """The best path on each state, if it is within the beam. They keep their order."""
    floor = max((path.score for path in paths), default=0.0) - beam
    best: dict[_State, _NemoPath] = {}
    for path in paths:
        if path.score > best.get(path.state, path._replace(score=floor)).score:
            best.pop(path.state, None)
            best[path.state] = path
    return list(best.values())


def _best_of_overlapping(detections: Iterable[Detection]) -> list[Detection]:
    """Each detection evicts only the first rival that it outscores, so overlaps may remain."""
    kept: dict[range, Detection] = {}
    for new in detections:
        rivals = [old for old in kept.values() if _share(old.frames, new.frames) >= MOST_OVERLAP]
        beaten = next((old for old in rivals if new.score > old.score), None)
        if beaten:
            del kept[beaten.frames]
        if beaten or not rivals:
            kept[new.frames] = new
    return list(kept.values())


def _above_greedy(
    detections: Iterable[Detection], words: Sequence[_TimedText]
) -> Iterator[Detection]:
    """The detections that outscore the greedy words on their frames.

    As in NeMo, the words up to a kept detection are not used again, unless it reaches the last
    word.
    """
    for detection in detections:
        touched = [at for at, word in enumerate(words) if shared(word.frames, detection.frames)]
        if not touched:
            continue
        first, *others = (words[at] for at in touched)
        rival = first.score + sum(_share(w.frames, detection.frames) * w.score for w in others)
        if detection.score >= rival:
            yield detection
            words = words[touched[-1] + 1 :] or words


def merge_published(
    tokens: Sequence[Token], detections: Sequence[Detection], pieces: Pieces, transducer: bool
) -> Passage:
    """Each detection replaces the words that it covers, with their punctuation."""
    if not detections:
        return Passage(pieces.words(tokens))
    written = _pieces_of(tokens, pieces)
    words = _words(_spaces_joined(written) if transducer else written, clipped=True)
    if not tokens:
        words = [_TimedText(each.term, each.frames, replaced="") for each in detections]
    for detection in detections if tokens else ():
        words = _with_term(words, started_early(detection) if transducer else detection)
    return _passage(words, pieces.frame_seconds)


def _with_term(words: Sequence[_TimedText], detection: Detection) -> list[_TimedText]:
    frames = detection.frames
    covered = [_share(word.frames, frames) > LEAST_COVERED for word in words]
    after = (at for at, word in enumerate(words) if covered[at] or word.frames.start > frames.start)
    place = next(after, len(words))
    old = [word for word, gone in zip(words, covered, strict=True) if gone]
    replaced = " ".join(word.text if word.replaced is None else word.replaced for word in old)
    rest = [word for word, gone in zip(words[place:], covered[place:], strict=True) if not gone]
    return [*words[:place], _TimedText(detection.term, frames, replaced=replaced), *rest]


def _pieces_of(tokens: Iterable[Token], pieces: Pieces, bonus: float = 0.0) -> list[_TimedPiece]:
    """Each token's text, frame and score. Its frame is the last of its run."""
    return [
        _TimedPiece(pieces.texts[t.id] or "<unk>", t.end - 1, t.log_prob + bonus) for t in tokens
    ]


def _spaces_joined(pieces: Sequence[_TimedPiece]) -> list[_TimedPiece]:
    joined: list[_TimedPiece] = []
    for piece in pieces:
        if joined and joined[-1].text == " " and not piece.text.startswith(" "):
            piece = piece._replace(text=joined.pop().text + piece.text)
        joined.append(piece)
    return joined


def _words(pieces: Iterable[_TimedPiece], clipped: bool) -> list[_TimedText]:
    """Group pieces into words. A word that has no text yet starts afresh at its next piece.

    With `clipped`, that piece loses its first character, which NeMo's merge takes for a space.
    """
    words: list[_TimedText] = []
    for text, frame, score in pieces:
        frames = range(frame, frame + 1)
        if not (words and words[-1].text):
            words[-1:] = [_TimedText(text[1:] if clipped else text, frames, score)]
        elif text.startswith(" "):
            words.append(_TimedText(text[1:], frames, score))
        else:
            word = words.pop()
            frames = range(word.frames.start, frame + 1)
            words.append(_TimedText(word.text + text, frames, word.score + score))
    return [word for word in words if word.text]


def _passage(spans: Iterable[_TimedText], frame_seconds: float) -> Passage:
    passage, clock = Passage([]), 0.0
    for span in spans:
        start = max(clock, span.frames.start * frame_seconds)
        clock = max(start, span.frames.stop * frame_seconds)
        passage.words.extend(retimed([Word("", start, clock)], span.text.split(), None))
        if span.replaced not in (None, span.text):
            passage.corrections.append(Correction(span.text, span.replaced or "", start, clock))
    return passage


def _share(frames: range, other: range) -> float:
    return shared(frames, other) / len(frames)
