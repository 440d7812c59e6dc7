"""What every system returns."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeVar

from earmark.errors import UsageError
from earmark.files import read_bytes, write_atomically
from earmark.transcript import formats, revising
from earmark.transcript.formats import stored
from earmark.transcript.naming import Listed, Naming, spellings_of
from earmark.transcript.records import (
    Correction,
    Mention,
    Passage,
    Segment,
    SkippedTerm,
    TranscriptRecord,
    Word,
)

__all__ = ["Correction", "Mention", "Passage", "Segment", "SkippedTerm", "Transcript", "Word"]

_SpanT = TypeVar("_SpanT", Word, Segment)


@dataclass(frozen=True)
class Transcript(TranscriptRecord):
    """The text of a recording, with its times. A field that the system cannot give is `None`."""

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """Read a JSON file, as `save` and `earmark transcribe --format json` write it.

        An edit to one of its `text`, `words` or `segments` is carried over to the other two.
        """
        source = _path(path, "read")
        return stored.from_json(cls, read_bytes(source, stored.MAX_BYTES + 1), str(source))

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        line_width: int = formats.LINE_WIDTH,
        timestamps: bool = False,
        title: str | None = None,
        date: str | None = None,
    ) -> None:
        """Write the format that the ending of `path` names.

        - `line_width` is the most characters on a line of subtitles.
        - `timestamps` opens each paragraph of a txt or Word file with its time.
        - `title` and `date`, the day of the recording, stand at the top of a Word file as given.
        """
        layout = formats.Layout(line_width, timestamps, title, date)
        target = _path(path, "save")
        format = target.suffix.removeprefix(".").lower()
        if format not in formats.FORMATS:
            endings = ", ".join(f".{each}" for each in formats.FORMATS)
            raise UsageError(f"{target}: the ending gives the format; choose from {endings}")
        write_atomically(target, formats.encoded(self, format, layout, target.stem))

    def edited(self, text: str) -> Self:
        """A copy with a new text. Words that stayed keep their times and speakers.

        If the transcript has speakers, the text may have their labels, as a txt file does.
        """
        if not isinstance(text, str):
            raise UsageError(f"Transcript.edited takes text, not {type(text).__name__}")
        return revising.edited(self, text)

    def named(self, vocabulary: Iterable[str | Listed] | None = None) -> Self:
        """A copy whose speakers have the names by which the talk, in English, introduces them.

        A speaker whose name is in doubt keeps a number. `vocabulary` is a list of terms, as for
        `transcribe`, and a name that is in it is spelt as it is there.
        """
        if self.text.strip() and not self.speakers:
            raise UsageError('the transcript has no speakers to name; make it with speakers="auto"')
        naming = Naming(is_automatic=True, spellings=spellings_of(vocabulary))
        return self.renamed(naming.names(self)[0])

    def renamed(self, names: Mapping[str, str]) -> Self:
        """A copy with new names for some speakers, such as `{"Speaker 1": "Ana"}`."""
        speakers = self.speakers
        for old, new in names.items():
            if old not in speakers:
                known = ", ".join(speakers) or "no speakers"
                raise UsageError(f"no speaker is named {old!r}; the transcript has {known}")
            if not (isinstance(new, str) and new.strip()):
                raise UsageError(f"the new name for {old} must be text, not {new!r}")
        return replace(
            self, words=_renamed(self.words, names), segments=_renamed(self.segments, names)
        )


def _renamed(spans: list[_SpanT] | None, names: Mapping[str, str]) -> list[_SpanT] | None:
    return spans and [
        replace(span, speaker=names.get(span.speaker, span.speaker)) if span.speaker else span
        for span in spans
    ]


def _path(path: object, method: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"Transcript.{method} takes a path, not {type(path).__name__}")
    return Path(path)
