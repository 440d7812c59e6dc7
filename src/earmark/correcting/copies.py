"""The speech in a draft or in an edited copy, in any format that Earmark writes words in."""

import csv
import io
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePath

from earmark.correcting import draft
from earmark.correcting.draft import Draft
from earmark.errors import InputError
from earmark.extraction.office import office_text
from earmark.files import decode_text, read_bytes
from earmark.vocabulary.terms import tidy

SUFFIXES = (*draft.SUFFIXES, ".tsv", ".csv", ".docx")
_MOST_ROWS_TO_HEADER = 20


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
        suffix = PurePath(name).suffix.lower() or ".txt"  # A pipe has no ending.
        if suffix not in SUFFIXES:
            raise InputError(
                f"{name}: not a kind of transcript that is read; save it as {', '.join(SUFFIXES)}"
            )
        if len(data) > draft.MAX_BYTES:
            raise InputError(f"{name}: larger than {draft.MAX_BYTES // 10**6} MB, the limit")
        if suffix == ".docx" or data.startswith(b"PK\x03\x04"):
            data, suffix = office_text(data, name).encode(), ".txt"
        elif suffix in (".tsv", ".csv"):
            data, suffix = _text_column(decode_text(data, name), name).encode(), ".txt"
        read = Draft(data, name, suffix)
        versions = {key: tidy(text) for key, text in read.versions.items()}
        return cls(name, versions, read.corrected_to)

    @property
    def text(self) -> str:
        return next(iter(self.versions.values()))


def _text_column(table: str, name: str) -> str:
    """A spreadsheet may have saved it with another separator, or a title above the header."""
    for separator in "\t;,":
        rows = csv.reader(io.StringIO(table, newline=None), delimiter=separator)
        try:
            for row in islice(rows, _MOST_ROWS_TO_HEADER):
                if "text" in (header := [cell.strip().lower() for cell in row]):
                    column = header.index("text")
                    return "\n".join(cell for each in rows for cell in each[column : column + 1])
        except csv.Error as error:
            raise InputError(f"{name}: a quote may be out of place ({error})") from None
    raise InputError(f"{name}: has no column named text")
