"""A transcript in paragraphs, for reading, and as plain text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from earmark.language.english.sentences import ends_sentence
from earmark.transcript.formats.spans import UNKNOWN, label, timed_segments
from earmark.transcript.records import Segment, TranscriptRecord, Word
from earmark.transcript.segments import divide, joined, segment
from earmark.transcript.timed_text import TextWord, text_of, text_words

_MOST_WORDS = 150
_LONG_PAUSE_SECONDS = 2.0


def txt(transcript: TranscriptRecord, timestamps: bool) -> str:
    return "\n".join(f"{''.join(parts)}\n" for parts in with_openings(transcript, timestamps))


def with_openings(transcript: TranscriptRecord, timestamps: bool) -> Iterator[tuple[str, str, str]]:
    """Each paragraph's `[00:01:02] `, `Ana: ` and text. The first two may be empty."""
    if timestamps:
        timed_segments(transcript, "a time at each paragraph", "leave the timestamps out")
    unnamed = UNKNOWN if transcript.speakers else ""
    for each in paragraphs(transcript):
        minutes, seconds = divmod(int(max(each.start, 0)), 60)
        time = f"[{minutes // 60:02}:{minutes % 60:02}:{seconds:02}] " if timestamps else ""
        yield time, f"{name}: " if (name := label(each.speaker) or unnamed) else "", each.text


def paragraphs(transcript: TranscriptRecord) -> list[Segment]:
    """Each is by one speaker, and an empty line ends one.

    Text that is not laid out in lines already is also divided between sentences: where it is
    long, and in the readable style at a long pause. An empty line at its end shows that one
    paragraph is meant.
    """
    row = text_words(transcript)
    cuts = [
        index
        for index, (before, each) in enumerate(pairwise(row), 1)
        if each.space.count("\n") > 1 or each.word.speaker != before.word.speaker
    ]
    blocks = [row[start:stop] for start, stop in pairwise([0, *cuts, len(row)])] if row else []
    # Lines that ignore the speakers' turns were only wrapped, unless they were dictated.
    are_meant = transcript.style == "dictation" or all("\n" in row[at].space for at in cuts)
    if are_meant and ("\n" in transcript.text.strip() or transcript.text.endswith("\n\n")):
        return [_paragraph(block, text_of(block).strip()) for block in blocks]
    is_punctuated = any(ends_sentence(a.word.text, b.word.text) for a, b in pairwise(row))
    found = []
    for block in blocks:
        words, start = [each.word for each in block], 0
        # Where a system writes no full stops, pauses are the only sign of sentences.
        sentences = list(_sentences(words)) if is_punctuated else segment(words)
        for run in _between_pauses(sentences) if transcript.style == "readable" else [sentences]:
            for part in divide(run, _is_short):
                stop = start + joined(part).text.count(" ") + 1
                text = " ".join(text_of(block[start:stop]).split())
                found.append(_paragraph(block[start:stop], text))
                start = stop
    return found


def _paragraph(row: Sequence[TextWord], text: str) -> Segment:
    return Segment(text, row[0].word.start, row[-1].word.end, row[0].word.speaker)


def _sentences(words: Sequence[Word]) -> Iterator[Segment]:
    """Whole ones, however long. A transcript's segments also end at pauses and at a length."""
    ends = [at for at, (a, b) in enumerate(pairwise(words), 1) if ends_sentence(a.text, b.text)]
    return (joined(words[start:stop]) for start, stop in pairwise([0, *ends, len(words)]))


def _between_pauses(sentences: Sequence[Segment]) -> list[Sequence[Segment]]:
    gaps = (after.start - before.end for before, after in pairwise(sentences))
    cuts = [at for at, seconds in enumerate(gaps, 1) if seconds >= _LONG_PAUSE_SECONDS]
    return [sentences[start:stop] for start, stop in pairwise([0, *cuts, len(sentences)])]


def _is_short(sentences: Sequence[Segment]) -> bool:
    return len(joined(sentences).text.split()) <= _MOST_WORDS
