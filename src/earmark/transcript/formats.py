"""A transcript as txt, json, srt, vtt or tsv."""

import csv
import html
import io
import json
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from earmark.errors import UsageError
from earmark.files import spreadsheet_text
from earmark.transcript.segments import divide, joined, segment, sentences
from earmark.transcript.value import Segment, Transcript, Word

_JSON_FORMAT = 1
_JSON_FIELDS = (
    *("system", "duration", "language", "text", "words", "segments"),
    *("corrections", "suggestions", "skipped_terms"),
)
_MOST_WORDS_IN_PARAGRAPH = 150
# Broadcasters' usual limits: two lines of 42 characters, on screen for one to seven seconds.
_LINE_CHARACTERS = 42
_SHORTEST_CUE_MS = 1000
_LONGEST_CUE_SECONDS = 7.0


def render(transcript: Transcript, format: str) -> str:
    """The contents of a file in one of `FORMATS`."""
    return _WRITERS[checked(format)](transcript)


def encoded(transcript: Transcript, format: str) -> bytes:
    """The bytes of a file in any of `FORMATS`."""
    return render(transcript, format).encode()


def checked(format: str) -> str:
    if format.lower() not in _WRITERS:
        raise UsageError(f"no format is named {format!r}; choose from {', '.join(FORMATS)}")
    return format.lower()


def to_dict(transcript: Transcript) -> dict[str, Any]:
    fields = asdict(transcript)
    return {"format": _JSON_FORMAT} | {key: fields[key] for key in _JSON_FIELDS}


def srt_text(text: str) -> str:
    """SubRip has no escapes. An invisible word joiner keeps players from seeing markup."""
    return re.sub(r"<(?=[/A-Za-z])|\{(?=\\)|--(?=>)", "\\g<0>\u2060", text)


def vtt_text(text: str) -> str:
    return html.escape(text, quote=False)


def _json(transcript: Transcript) -> str:
    # A user's own system may time its words in numpy's floats.
    return json.dumps(to_dict(transcript), ensure_ascii=False, indent=2, default=float) + "\n"


def _txt(transcript: Transcript) -> str:
    text = transcript.text.strip()
    if not text:
        return ""
    if "\n" in text or len(text.split()) <= _MOST_WORDS_IN_PARAGRAPH:
        return f"{text}\n"
    words = transcript.words or []
    if [word.text for word in words] != text.split():
        words = [Word(word, 0, 0) for word in text.split()]
    paragraphs = divide(segment(words), _is_short_paragraph)
    return "\n".join(f"{joined(paragraph).text}\n" for paragraph in paragraphs)


def _is_short_paragraph(segments: Sequence[Segment]) -> bool:
    return len(joined(segments).text.split()) <= _MOST_WORDS_IN_PARAGRAPH


def _tsv(transcript: Transcript) -> str:
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(["start", "end", "text"])
    for each in _segments(transcript, "tsv"):
        text = spreadsheet_text(" ".join(each.text.split()))
        writer.writerow([f"{each.start:.3f}", f"{each.end:.3f}", text])
    return table.getvalue()


def _srt(transcript: Transcript) -> str:
    return "".join(
        f"{number}\n{_clock(start, ',')} --> {_clock(end, ',')}\n{srt_text(text)}\n\n"
        for number, (start, end, text) in enumerate(_cues(transcript, "srt"), 1)
    )


def _vtt(transcript: Transcript) -> str:
    return "WEBVTT\n\n" + "".join(
        f"{_clock(start, '.')} --> {_clock(end, '.')}\n{vtt_text(text)}\n\n"
        for start, end, text in _cues(transcript, "vtt")
    )


def _segments(transcript: Transcript, format: str) -> list[Segment]:
    segments = transcript.segments or segment(transcript.words or [])
    if transcript.text.strip() and not segments:
        raise UsageError(
            f"{transcript.system or 'this system'} gives no times, which {format} needs; "
            "choose txt or json"
        )
    return segments


def _cues(transcript: Transcript, format: str) -> Iterator[tuple[int, int, str]]:
    """Start and end in milliseconds, and lines. Cues have length and never overlap."""
    if transcript.words:
        parts = (divide(sentence, _fits_cue) for sentence in sentences(transcript.words))
        cues = [joined(words) for part in parts for words in part]
    else:
        cues = _segments(transcript, format)
    cues = [cue for cue in cues if cue.text.strip()]
    end = 0
    for index, cue in enumerate(cues, 1):
        limit = cues[index].start if index < len(cues) else max(transcript.duration or 0, cue.end)
        start = max(round(cue.start * 1000), end)
        wanted = max(round(cue.end * 1000), start + _SHORTEST_CUE_MS)
        end = max(min(wanted, round(limit * 1000)), start + 1)
        yield start, end, "\n".join(_lines(cue.text))


def _fits_cue(words: Sequence[Word]) -> bool:
    cue = joined(words)
    return cue.end - cue.start <= _LONGEST_CUE_SECONDS and len(_wrap(cue.text)) <= 2


def _lines(text: str) -> list[str]:
    """As few lines as will hold the text, as even as they can be."""
    count = len(_wrap(text))
    widths = range(min(len(text) // count, _LINE_CHARACTERS), _LINE_CHARACTERS + 1)
    return next(lines for width in widths if len(lines := _wrap(text, width)) <= count)


def _wrap(text: str, width: int = _LINE_CHARACTERS) -> list[str]:
    text = " ".join(text.split())
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def _clock(milliseconds: int, decimal_mark: str) -> str:
    seconds, fraction = divmod(milliseconds, 1000)
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}{decimal_mark}{fraction:03}"


_WRITERS: dict[str, Callable[[Transcript], str]] = {
    "txt": _txt,
    "json": _json,
    "srt": _srt,
    "vtt": _vtt,
    "tsv": _tsv,
}
TEXT_FORMATS = tuple(_WRITERS)
FORMATS = TEXT_FORMATS
