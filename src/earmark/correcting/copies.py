"""The speech in a draft or in an edited copy, in any format that Earmark writes words in."""

import csv
import html
import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePath

from earmark.correcting import draft
from earmark.correcting.draft import Draft
from earmark.correcting.word_copy import word_text
from earmark.errors import InputError
from earmark.extraction.excerpt import Excerpt
from earmark.extraction.speech import CUE_TIMES, VOICE, cue_lines
from earmark.files import decode_text, read_bytes
from earmark.transcript import Transcript
from earmark.transcript.formats import paragraphs, stored
from earmark.transcript.formats.word import DETAIL
from earmark.transcript.labels import Line, lines_of
from earmark.vocabulary.terms import tidy

SUFFIXES = (*draft.SUFFIXES, ".tsv", ".csv", ".docx")
_MOST_ROWS_TO_HEADER = 20
_MOST_LINES_IN_TITLE_BLOCK = 12  # With an empty one after each.
_NO_FORMULA = re.compile(r"^'(?=\s*[=+@-])")  # As `spreadsheet_text` writes.


@dataclass(frozen=True)
class TranscriptCopy:
    name: str
    versions: dict[str, str]
    """The speech, by the field that holds it. Only JSON has more than one."""
    corrected_to: tuple[str, ...] = ()
    """The terms that a list wrote into it, if the file says."""

    @classmethod
    def read(cls, path: Path) -> "TranscriptCopy":
        return cls.parse(read_bytes(path, draft.MAX_BYTES + 1), str(path))

    @classmethod
    def parse(cls, data: bytes, name: str) -> "TranscriptCopy":
        return cls.of(*_decoded(data, name), name)

    @classmethod
    def of(cls, text: str, suffix: str, name: str) -> "TranscriptCopy":
        if suffix == ".tsv":
            text, suffix = "\n".join(line.text for line in _rows(text, name)), ".txt"
        read = Draft(text.encode(), name, suffix)
        versions = {key: tidy(text) for key, text in read.versions.items()}
        return cls(name, versions, read.corrected_to)

    @property
    def text(self) -> str:
        return next(iter(self.versions.values()))


def read_lines(path: Path) -> list[Line]:
    """All that a copy has for the reader, with its labels and tags such as `[inaudible]`."""
    name = str(path)
    text, suffix = _decoded(read_bytes(path, draft.MAX_BYTES + 1), name)
    copy = TranscriptCopy.of(text, suffix, name)
    if "text" in copy.versions:
        parts = paragraphs.paragraphs(stored.from_json(Transcript, text.encode(), name))
        lines = [Line(each.text, each.speaker, "\n\n") for each in parts]
    elif "speech" not in copy.versions:  # WhisperX's JSON has only segments.
        lines = [Line(copy.text)]
    elif suffix == ".tsv":
        lines = _rows(text, name)
    else:
        lines = list(_cues(text, name)) or lines_of("\n".join(map(tidy, text.splitlines())))
    tidied = (line._replace(text=tidy(line.text).replace("\u2011", "-")) for line in lines)
    return [line for line in tidied if line.text]


def _decoded(data: bytes, name: str) -> tuple[str, str]:
    """The file's text, and the ending that says how to read it."""
    suffix = PurePath(name).suffix.lower() or ".txt"  # A pipe has no ending.
    if suffix not in SUFFIXES:
        raise InputError(
            f"{name}: not a kind of transcript that is read; save it as {', '.join(SUFFIXES)}"
        )
    if len(data) > draft.MAX_BYTES:
        raise InputError(f"{name}: larger than {draft.MAX_BYTES // 10**6} MB, the limit")
    if suffix == ".docx" or data.startswith(b"PK\x03\x04"):
        return _without_title_block(word_text(data, name)), ".txt"
    text = _without_title_block(decode_text(data, name))
    return text, ".tsv" if suffix == ".csv" else suffix


def _without_title_block(text: str) -> str:
    """Our Word file's title and details, in a copy that has no styles, such as one saved as txt."""
    lines = text.split("\n", _MOST_LINES_IN_TITLE_BLOCK)
    last = max((at for at, line in enumerate(lines[:-1]) if DETAIL.match(line)), default=-1)
    return "\n".join(lines[last + 1 :])


def _cues(text: str, name: str) -> Iterator[Line]:
    """The lines of subtitles, each with its cue's start. There are none if the text has no cues."""
    lines = list(Excerpt.of(text).lines())
    heads = [line for line in lines if CUE_TIMES.match(line.text)]
    places, done = [each.starts[0] for each in heads], 0
    for line in cue_lines(lines, name, []) if heads else ():
        head = heads[bisect_right(places, line.starts[0]) - 1]
        voice = VOICE.search(text, max(done, head.starts[0]), line.starts[0])
        clock = re.findall(r"\d+(?:[.,]\d+)?", head.text.partition(">")[0].replace(",", "."))
        start = sum(float(each) * 60**power for power, each in enumerate(reversed(clock[:3])))
        yield Line(line.text, voice and tidy(html.unescape(voice[1])), None, start)
        done = line.stops[-1]


def _rows(table: str, name: str) -> list[Line]:
    """A spreadsheet may have saved it with another separator, or a title above the header."""
    for separator in "\t;,":
        rows = csv.reader(io.StringIO(table, newline=None), delimiter=separator)
        try:
            for row in islice(rows, _MOST_ROWS_TO_HEADER):
                if "text" in (header := [cell.strip().lower() for cell in row]):
                    cells = ([_NO_FORMULA.sub("", cell) for cell in each] for each in rows)
                    named = (dict(zip(header, each, strict=False)) for each in cells)
                    return [
                        Line(each.get("text", ""), tidy(each.get("speaker", "")) or None)
                        for each in named
                    ]
        except csv.Error as error:
            raise InputError(f"{name}: a quote may be out of place ({error})") from None
    raise InputError(f"{name}: has no column named text")
