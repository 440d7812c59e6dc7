"""A transcript file, read so that it can be written back byte for byte."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path, PurePath

from earmark.correcting.json_layout import JsonLayout
from earmark.correcting.text_layout import TextLayout
from earmark.errors import InputError
from earmark.files import encoding_of, read_bytes
from earmark.language.marks import check_marks
from earmark.transcript.edits import Edit
from earmark.vocabulary import Vocabulary

# An hour of Whisper's JSON with word times, indented, is about 2 MB.
MAX_BYTES = 100_000_000
SUFFIXES = (".txt", ".srt", ".vtt", ".json")

log = logging.getLogger(__name__)


class Draft:
    def __init__(self, data: bytes, name: str, suffix: str = "") -> None:
        """`suffix`, or that of `name`, gives the format, unless the content is clearly another."""
        suffix = suffix or PurePath(name).suffix.lower() or ".txt"  # A pipe has no ending.
        if suffix not in SUFFIXES:
            raise InputError(
                f"{name}: not a kind of transcript that is read; save it as {', '.join(SUFFIXES)}"
            )
        if len(data) > MAX_BYTES:
            raise InputError(f"{name}: larger than {MAX_BYTES // 10**6} MB, the limit")
        self._name = name
        self._encoding = encoding_of(data, name)
        source = data.decode(self._encoding)
        if "\0" in source:
            raise InputError(f"{name}: not a text file")
        check_marks(source, name)
        is_json = suffix == ".json" or re.match(r'\ufeff?\s*\{\s*"', source)
        self._layout = JsonLayout(source, name) if is_json else TextLayout(source, suffix, name)
        if not self.text:
            raise InputError(f"{name}: has no spoken words")

    @classmethod
    def read(cls, path: Path) -> "Draft":
        return cls(read_bytes(path, MAX_BYTES + 1), str(path))

    @property
    def text(self) -> str:
        """What was said, on one line: no cue numbers, times, tags or speaker labels."""
        return self._layout.spoken.text

    @property
    def versions(self) -> dict[str, str]:
        """`text` first, and then the other copies of the speech that JSON holds, by their field."""
        layout = self._layout
        return layout.versions() if isinstance(layout, JsonLayout) else {"speech": self.text}

    @property
    def corrected_to(self) -> tuple[str, ...]:
        """The terms in the `corrections` of Earmark's JSON."""
        return self._layout.corrected_to if isinstance(self._layout, JsonLayout) else ()

    def edited(self, edits: Sequence[Edit], vocabulary: Vocabulary | None = None) -> bytes:
        """The file with these edits to `text`, which are in order and do not overlap.

        Earmark's JSON also gains the mentions of `vocabulary`.
        """
        source = self._layout.edited(edits)
        if isinstance(self._layout, JsonLayout):
            source = self._layout.with_mentions(source, (vocabulary or Vocabulary()).index)
        try:
            return source.encode(self._encoding)
        except UnicodeEncodeError as error:
            letter = source[error.start]
            log.warning(
                "%s: written in UTF-8, since %s has no %s", self._name, self._encoding, letter
            )
            return source.encode()
