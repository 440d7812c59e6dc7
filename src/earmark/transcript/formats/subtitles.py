"""SubRip and WebVTT."""

import html
import math
import re
from collections.abc import Iterator, Sequence
from functools import partial

from earmark.transcript.formats.spans import label, timed_segments, timed_words
from earmark.transcript.records import Segment, TranscriptRecord, Word
from earmark.transcript.segments import divide, joined, sentences

# Broadcasters' usual limits: two lines of 42 characters, on screen for one to seven seconds.
LINE_WIDTH = 42
_SHORTEST_CUE_MS = 1000
_LONGEST_CUE_SECONDS = 7.0
# Word times are no finer than this, so a shorter overlap is not two people talking at once.
_SHORTEST_OVERLAP_MS = 250


def srt(transcript: TranscriptRecord, width: int) -> str:
    """SubRip has no field for a speaker, so the name opens the text at each change."""
    blocks, speaker = [], None
    for number, (start, end, cue) in enumerate(_timed_cues(transcript, "srt", width), 1):
        lines = _lines(_pieces(cue, is_named=cue.speaker != speaker), width)
        blocks.append(
            f"{number}\n{_clock(start, ',')} --> {_clock(end, ',')}\n{srt_text(lines)}\n\n"
        )
        speaker = cue.speaker
    return "".join(blocks)


def vtt(transcript: TranscriptRecord, width: int) -> str:
    blocks = ["WEBVTT\n\n"]
    for start, end, cue in _timed_cues(transcript, "vtt", width):
        voice = f"<v {vtt_text(name)}>" if (name := label(cue.speaker)) else ""
        lines = vtt_text(_lines(_pieces(cue, is_named=False), width))
        blocks.append(f"{_clock(start, '.')} --> {_clock(end, '.')}\n{voice}{lines}\n\n")
    return "".join(blocks)


def srt_text(text: str) -> str:
    """SubRip has no escapes. An invisible word joiner keeps players from seeing markup."""
    return re.sub(r"<(?=[/A-Za-z])|\{(?=\\)|--(?=>)", "\\g<0>\u2060", text)


def vtt_text(text: str) -> str:
    return html.escape(text, quote=False)


def _timed_cues(
    transcript: TranscriptRecord, format: str, width: int
) -> Iterator[tuple[int, int, Segment]]:
    """Start and end in milliseconds. Cues have length, and overlap only where speakers do."""
    cues = _cues(transcript, format, width)
    ends: dict[str | None, int] = {}
    for cue, limit in zip(cues, _latest_ends(cues, transcript.duration or 0), strict=True):
        start = max(_ms(cue.start), ends.get(cue.speaker, 0))
        wanted = max(_ms(cue.end), start + _SHORTEST_CUE_MS)
        ends[cue.speaker] = max(min(wanted, limit), start + 1)
        yield start, ends[cue.speaker], cue


def _cues(transcript: TranscriptRecord, format: str, width: int) -> list[Segment]:
    if words := timed_words(transcript):
        fits = partial(_fits, width=width, is_named=format == "srt")
        cues = [joined(part) for each in _timed_sentences(words) for part in divide(each, fits)]
    else:
        cues = timed_segments(transcript, format)
    cues = [cue for cue in cues if cue.text.strip()]
    # Where two talk at once, a transcript gives one's whole turn and then the other's.
    return sorted(cues, key=lambda cue: cue.start) if transcript.speakers else cues


def _timed_sentences(words: Sequence[Word]) -> list[list[Word]]:
    """A sentence that someone added may have no time of its own. It joins the one before."""
    found: list[list[Word]] = []
    for each in sentences(words):
        if found and each[0].start == each[-1].end and found[-1][-1].speaker == each[0].speaker:
            found[-1] += each
        else:
            found.append([*each])
    return found


def _latest_ends(cues: Sequence[Segment], duration: float) -> list[int]:
    """A cue gives way to the next one, unless that is another speaker's who talks over it."""
    limits: list[int] = []
    own_next: dict[str | None, int] = {}
    following = None
    for cue in reversed(cues):
        start, end = _ms(cue.start), _ms(cue.end)
        if following is None:
            limit = max(_ms(duration), end)
        elif end - following >= _SHORTEST_OVERLAP_MS or following == start:
            limit = int(min(end, own_next.get(cue.speaker, math.inf)))
        else:
            limit = following
        limits.append(limit)
        following = own_next[cue.speaker] = start
    return limits[::-1]


def _fits(words: Sequence[Word], width: int, is_named: bool) -> bool:
    cue = joined(words)
    is_brief = cue.end - cue.start <= _LONGEST_CUE_SECONDS
    return is_brief and len(_wrapped(_pieces(cue, is_named), width)) <= 2


def _pieces(cue: Segment, is_named: bool) -> list[str]:
    """What a line may break between. A name stays whole, so that it still reads as a label."""
    name = label(cue.speaker) if is_named else ""
    return [f"{name}:", *cue.text.split()] if name else cue.text.split()


def _lines(pieces: Sequence[str], width: int) -> str:
    """As few lines as will hold the text, as even as they can be."""
    count = len(_wrapped(pieces, width))
    widths = range(min(len(" ".join(pieces)) // count, width), width + 1)
    return "\n".join(
        next(lines for each in widths if len(lines := _wrapped(pieces, each)) <= count)
    )


def _wrapped(pieces: Sequence[str], width: int) -> list[str]:
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + 1 + len(piece) <= width:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return lines


def _ms(seconds: float) -> int:
    return round(seconds * 1000)


def _clock(milliseconds: int, decimal_mark: str) -> str:
    seconds, fraction = divmod(milliseconds, 1000)
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}{decimal_mark}{fraction:03}"
