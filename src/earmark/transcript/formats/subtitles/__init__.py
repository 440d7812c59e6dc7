"""SubRip and WebVTT."""

import html
import re
from collections.abc import Iterator, Sequence

from earmark.transcript.formats.subtitles.breaks import Cue, CueLine, Typesetter
from earmark.transcript.formats.subtitles.limits import LINE_WIDTH
from earmark.transcript.formats.subtitles.pieces import closing_time, runs
from earmark.transcript.formats.subtitles.timing import shown
from earmark.transcript.records import TranscriptRecord

__all__ = ["LINE_WIDTH", "srt", "srt_text", "vtt", "vtt_text"]


def srt(transcript: TranscriptRecord, width: int) -> str:
    """SubRip has no field for a speaker, so the name opens the text at each change."""
    blocks = []
    for number, ((start, end), lines) in enumerate(_timed_cues(transcript, "srt", width), 1):
        text = srt_text("\n".join(line.text for line in lines))
        blocks.append(f"{number}\n{_clock(start, ',')} --> {_clock(end, ',')}\n{text}\n\n")
    return "".join(blocks)


def vtt(transcript: TranscriptRecord, width: int) -> str:
    blocks = ["WEBVTT\n\n"]
    for (start, end), lines in _timed_cues(transcript, "vtt", width):
        text = _voiced(lines)
        blocks.append(f"{_clock(start, '.')} --> {_clock(end, '.')}\n{text}\n\n")
    return "".join(blocks)


def srt_text(text: str) -> str:
    """SubRip has no escapes. An invisible word joiner keeps players from seeing markup."""
    return re.sub(r"<(?=[/A-Za-z])|\{(?=\\)|--(?=>)", "\\g<0>\u2060", text)


def vtt_text(text: str) -> str:
    return html.escape(text, quote=False)


def _timed_cues(
    transcript: TranscriptRecord, format: str, width: int
) -> Iterator[tuple[tuple[int, int], list[CueLine]]]:
    """Each cue's start and end in milliseconds, and its lines."""
    found, has_labels = runs(transcript, format), format == "srt"
    closing = closing_time(transcript, (run[-1] for run in found))
    cues = [cue for run in found for cue in Typesetter(run, width, closing, has_labels).cues()]
    cues.sort(key=lambda cue: cue.start)
    texts = list(_labelled(cues)) if has_labels else [cue.lines for cue in cues]
    sizes = [len(" ".join(line.text for line in lines)) for lines in texts]
    return zip(shown(cues, sizes, closing), texts, strict=True)


def _labelled(cues: Sequence[Cue]) -> Iterator[list[CueLine]]:
    speaker = ""
    for cue in cues:
        lines = []
        for line in cue.lines:
            name = f"{line.speaker}: " if line.speaker not in ("", speaker) else ""
            speaker = line.speaker
            if text := (name + line.text).rstrip():
                lines.append(CueLine(speaker, text))
        yield lines


def _voiced(lines: Sequence[CueLine]) -> str:
    """A voice lasts to the end of the cue, unless it is closed."""
    first, last = (
        line.speaker and f"<v {vtt_text(line.speaker)}>" for line in (lines[0], lines[-1])
    )
    change = "\n" if first == last else f"{first and '</v>'}\n{last}"
    return first + change.join(vtt_text(line.text) for line in lines)


def _clock(milliseconds: int, decimal_mark: str) -> str:
    seconds, fraction = divmod(milliseconds, 1000)
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}{decimal_mark}{fraction:03}"
