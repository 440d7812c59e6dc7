"""A transcript's text in paragraphs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from earmark.transcript.formats.spans import timed_words
from earmark.transcript.records import Segment, TranscriptRecord, Word
from earmark.transcript.segments import divide, joined, segment

_MOST_WORDS = 150
_LONG_PAUSE_SECONDS = 2.0
# Inside a sentence, a shorter one is a search for words, or is where the fillers were.
_LONG_PAUSE_IN_SENTENCE_SECONDS = 5.0


def paragraphs(transcript: TranscriptRecord) -> list[Segment]:
    """Each is by one speaker. In the readable style, a long pause ends one too."""
    text, is_readable = transcript.text.strip(), transcript.style == "readable"
    if not text:
        return []
    texts, words = text.split(), transcript.words or []
    if not transcript.speakers and (
        "\n" in text or (len(texts) <= _MOST_WORDS and not is_readable)
    ):
        return [Segment(text, 0, 0)]
    if transcript.speakers or is_readable:
        words = _placed(texts, timed_words(transcript) or _words_of(transcript.segments or []))
    elif [word.text for word in words] != texts:
        words = _placed(texts, [])
    runs = _runs(segment(words), is_readable)
    return [joined(part) for run in runs for part in divide(run, _is_short)]


def _words_of(segments: Sequence[Segment]) -> Iterator[Word]:
    """Each word has its whole segment's time, so the only pauses are between segments."""
    for each in segments:
        for text in each.text.split():
            yield Word(text, each.start, each.end, speaker=each.speaker)


def _placed(texts: Sequence[str], timed: Iterable[Word]) -> list[Word]:
    """The text's words, with the times and speakers of the timed words that they align to.

    The two differ where someone has edited the text, and in some vendors' answers.
    """
    words = list(timed)
    if not words:
        return [Word(text, 0, 0) for text in texts]
    # The hint keeps the work near the diagonal, since the two hardly differ.
    blocks = Levenshtein.opcodes(texts, [word.text for word in words], score_hint=64)
    placed = []
    for block in blocks:
        for step, text in enumerate(texts[block.src_start : block.src_end]):
            nearest = max(min(block.dest_start + step, block.dest_end - 1), 0)
            placed.append(replace(words[nearest], text=text))
    return placed


def _runs(sentences: Sequence[Segment], at_pauses: bool) -> Iterator[Sequence[Segment]]:
    first = 0
    for stop, sentence in enumerate(sentences, 1):
        if (
            stop == len(sentences)
            or sentence.speaker != sentences[stop].speaker
            or (at_pauses and _is_long_pause(sentence, sentences[stop]))
        ):
            yield sentences[first:stop]
            first = stop


def _is_long_pause(before: Segment, after: Segment) -> bool:
    is_complete = before.text.rstrip("\"'”’»)").endswith(tuple(".?!…。？！"))
    least = _LONG_PAUSE_SECONDS if is_complete else _LONG_PAUSE_IN_SENTENCE_SECONDS
    return after.start - before.end >= least


def _is_short(sentences: Sequence[Segment]) -> bool:
    return len(joined(sentences).text.split()) <= _MOST_WORDS
