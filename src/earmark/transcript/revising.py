"""Giving a transcript the words, speakers and paragraphs of a copy that a person has edited."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple, TypeVar

from rapidfuzz import fuzz

from earmark.language.english.sentences import ends_sentence
from earmark.transcript import timed_text
from earmark.transcript.alignment import TOKEN, matches
from earmark.transcript.formats.paragraphs import paragraphs
from earmark.transcript.formats.spans import UNKNOWN
from earmark.transcript.labels import Line, is_wrapped, labelled, lines_of, spoken_tokens
from earmark.transcript.records import Correction, Segment, TranscriptRecord, Word
from earmark.transcript.timed_text import TextWord, text_words, with_row

_RecordT = TypeVar("_RecordT", bound=TranscriptRecord)

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_CUE_SLACK_SECONDS = 2.0  # How far from its first word a cue may start.


class _Token(NamedTuple):
    """A token of the copy."""

    text: str
    space: str
    speaker: str | None
    """From the last label before it."""
    opens: Line | None
    """The line whose first token it is."""


def edited(transcript: _RecordT, text: str) -> _RecordT:
    """The transcript with a new text, which may have speakers' labels if the transcript has."""
    lines = labelled(lines_of(text), transcript) if transcript.speakers else []
    if any(line.speaker for line in lines):
        return revised(transcript, lines)
    return _with_standing_changes(timed_text.edited(transcript, text), transcript)


def revised(transcript: _RecordT, lines: Sequence[Line]) -> _RecordT:
    """The transcript as these `labelled` lines have it. Words that stayed keep their times."""
    old, known = spoken_tokens(transcript), transcript.speakers
    tokens = [token for line in _in_order(list(_tokenised(lines)), old) for token in line]
    texts = _with_usual_quotes([token.text for token in tokens], old)
    matched = matches([word.text for word in old], texts)
    spaces = _spaces(tokens, TOKEN.split(transcript.text), matched)
    speakers = _speakers(tokens, old, {new: at for at, new in matched})

    def written(spaces: Sequence[str]) -> _RecordT:
        text = "".join(space + each for space, each in zip(spaces, texts, strict=True))
        is_same = text.strip() == transcript.text.strip()
        result = transcript if is_same else timed_text.edited(transcript, text)
        labels = [
            None if name == UNKNOWN and name not in known else name or word.speaker
            for name, word in zip(speakers, spoken_tokens(result), strict=True)
        ]
        return _relabelled(result, labels)

    result = written(spaces)
    if any(line.space for line in lines):
        starts = _paragraph_starts(tokens, spaces, result, is_wrapped(lines))
        # The text gets empty lines only if the usual rule would not give the same paragraphs.
        if starts != set(_ends(paragraphs(result))[:-1]):
            joined = (" " if space.count("\n") > 1 else space for space in spaces)
            result = written(["\n\n" if at in starts else each for at, each in enumerate(joined)])
    return _with_standing_changes(result, transcript)


def with_paragraphs(transcript: _RecordT, written: Sequence[tuple[str | None, str]]) -> _RecordT:
    """The transcript with exactly these paragraphs, each a speaker and a text.

    Words that stayed keep their times.
    """
    texts = [text for _, text in written]
    speakers = [speaker for speaker, text in written for _ in TOKEN.findall(text)]
    result = _relabelled(timed_text.edited(transcript, " ".join(texts)), speakers)
    # The text gets empty lines only if the usual rule would not give the same paragraphs.
    if [each.text for each in paragraphs(result)] == texts:
        return result
    return replace(result, text="\n\n".join(texts) + "\n\n" * (len(texts) == 1))


def _tokenised(lines: Sequence[Line]) -> Iterator[list[_Token]]:
    speaker = None
    for line in lines:
        speaker = line.speaker or speaker
        parts = enumerate(zip(TOKEN.findall(line.text), TOKEN.split(line.text), strict=False))
        yield [_Token(t, s if at else " ", speaker, None if at else line) for at, (t, s) in parts]


def _in_order(lines: list[list[_Token]], old: Sequence[Word]) -> list[list[_Token]]:
    """Subtitles go by time. Where two talk at once, a transcript gives one whole turn first."""
    timed = sorted((word.start, at) for at, word in enumerate(old))
    if all(at == index for index, (_, at) in enumerate(timed)):
        return lines
    ordered: list[tuple[int, list[list[_Token]]]] = []
    cues = groupby(lines, lambda line: (line[0].opens and line[0].opens.start, line[0].speaker))
    for (start, _), group in cues:
        if start is None:
            return lines
        cue = list(group)
        said = [token for line in cue for token in line]
        near = slice(*(bisect_left(timed, (start + _CUE_SLACK_SECONDS * s,)) for s in (-1, 1)))
        fits = [(_fit(said, old[at : at + len(said)], start), at) for _, at in timed[near]]
        ordered.append((max(fits)[1] if fits else ordered[-1][0] if ordered else 0, cue))
    return [line for _, cue in sorted(ordered, key=lambda each: each[0]) for line in cue]


def _fit(cue: Sequence[_Token], words: Sequence[Word], start: float) -> tuple[float, float]:
    """How like a cue these words are: by their spelling, and then by their start."""
    likeness = fuzz.ratio(" ".join(t.text for t in cue), " ".join(w.text for w in words))
    return likeness, -abs(words[0].start - start)


def _with_usual_quotes(texts: Sequence[str], old: Sequence[Word]) -> Sequence[str]:
    """Word curls the quotes that are typed. In a copy with mostly straight ones, that is undone."""
    marks, known = Counter("".join(texts)), {word.text for word in old}
    if marks["'"] + marks['"'] < sum(marks[each] for each in "‘’“”"):
        return texts
    return [text if text in known else text.translate(_STRAIGHT) for text in texts]


def _spaces(
    tokens: Sequence[_Token], old: Sequence[str], matched: Sequence[tuple[int, int]]
) -> list[str]:
    """The copy's spaces, with the transcript's own line breaks and kinds of space."""
    spaces = [token.space if at else "" for at, token in enumerate(tokens)]
    for (a, b), (next_a, next_b) in pairwise(matched):
        space = max(old[a + 1 : next_a + 1], key=lambda each: each.count("\n"))
        if "\n" in space:
            places = range(b + 1, next_b)
            ends = (at for at in places if ends_sentence(tokens[at - 1].text, tokens[at].text))
            spaces[next(ends, next_b)] = space
        elif (next_a - a, next_b - b) == (1, 1) and (
            tokens[next_b].opens or bool(space) == bool(spaces[next_b])
        ):
            spaces[next_b] = space
    return spaces


def _speakers(
    tokens: Sequence[_Token], old: Sequence[Word], was: Mapping[int, int]
) -> list[str | None]:
    """Each token's speaker by the copy's labels, or None where those do not say."""
    speakers: list[str | None] = []
    names: dict[str | None, Counter[str | None]] = defaultdict(Counter)
    speaker = None
    for at, token in enumerate(tokens):
        word, line = old[was[at]] if at in was else None, token.opens
        if line and (line.speaker or not at or token.speaker != tokens[at - 1].speaker):
            speaker = token.speaker
        elif line and word and at - 1 in was and was[at] > was[at - 1] + 1:
            cut = old[was[at - 1] : was[at]]
            if cut[0].speaker != cut[-1].speaker == word.speaker:
                # The start of this turn was cut, and its label with it.
                speaker = next((name for name, _ in names[word.speaker].most_common(1)), None)
        if word:
            names[word.speaker][speaker] += 1
        speakers.append(speaker)
    return speakers


def _relabelled(transcript: _RecordT, speakers: Sequence[str | None]) -> _RecordT:
    """With a speaker for each token. A segment whose speaker changes inside it is divided."""
    row = text_words(transcript)
    labels = [speakers[at] for at in [0, *_ends([each.word for each in row])][:-1]]
    new = [
        each._replace(word=replace(each.word, speaker=speaker))
        for each, speaker in zip(row, labels, strict=True)
    ]
    if new == row:
        return transcript
    segments: list[Segment] = []
    divided: list[TextWord] = []
    for (index, speaker), group in groupby(new, lambda each: (each.segment, each.word.speaker)):
        if index is not None and transcript.segments:
            segments.append(replace(transcript.segments[index], speaker=speaker))
        divided += (each._replace(segment=len(segments) - 1) for each in group)
    return with_row(replace(transcript, segments=transcript.segments and segments), divided)


def _paragraph_starts(
    tokens: Sequence[_Token], spaces: Sequence[str], result: TranscriptRecord, is_wrapped: bool
) -> set[int]:
    """The tokens after the first that open a paragraph in the copy."""
    words, starts = spoken_tokens(result), set()
    is_punctuated = any(ends_sentence(a.text, b.text) for a, b in pairwise(tokens))
    for at, (before, token) in enumerate(pairwise(tokens), 1):
        line, breaks = token.opens, spaces[at].count("\n")
        if words[at].speaker != words[at - 1].speaker:
            starts.add(at)
        elif line and line.space == "\n" and not line.speaker:
            starts.update([] if is_wrapped or breaks == 1 else [at])
        # Earlier versions ended some paragraphs inside a sentence.
        elif line and (
            breaks > 1
            or ends_sentence(before.text, token.text)
            or not (line.speaker or token.text[0].islower())
            or not is_punctuated
        ):
            starts.add(at)
    return starts


def _ends(spans: Sequence[Word] | Sequence[Segment]) -> list[int]:
    """How many tokens there are up to the end of each."""
    return list(accumulate(len(TOKEN.findall(each.text)) for each in spans))


def _with_standing_changes(new: _RecordT, old: TranscriptRecord) -> _RecordT:
    """Without the corrections that were undone, and the suggestions for words that have changed."""
    before, after = _text_finder(old), _text_finder(new)

    def stands(change: Correction, words: str) -> bool:
        return before(change) == after(change) or (bool(words) and words in after(change))

    corrections = new.corrections and [c for c in new.corrections if stands(c, c.term)]
    suggestions = new.suggestions and [s for s in new.suggestions if stands(s, s.replaced)]
    return replace(new, corrections=corrections, suggestions=suggestions)


def _text_finder(transcript: TranscriptRecord) -> Callable[[Correction], str]:
    """A function that gives the words at a change's time, or all the text if words have none."""
    words = sorted(transcript.words or (), key=lambda word: word.middle)
    times = [word.middle for word in words]

    def text_at(change: Correction) -> str:
        found = words[bisect_left(times, change.start) : bisect_right(times, change.end)]
        return " ".join(word.text for word in found) if words else transcript.text

    return text_at
