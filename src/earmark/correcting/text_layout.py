"""Drafts in plain text, SubRip and WebVTT."""

import re
from collections.abc import Iterable, Iterator, Sequence

from earmark.correcting.placing import Splice, spliced, splices
from earmark.extraction.speech import locate_speech
from earmark.transcript.edits import Edit
from earmark.transcript.formats.subtitles import srt_text, vtt_text

_REST_OF_LINE = re.compile(r"[ \t]*(?:\r\n?|\n)")


class TextLayout:
    def __init__(self, source: str, suffix: str, name: str) -> None:
        self._source = source
        self.spoken, self._repeats = locate_speech(source, suffix, name)
        is_vtt = suffix == ".vtt" or re.match(r"\ufeff?\s*WEBVTT", source)
        self._escape = vtt_text if is_vtt else srt_text if suffix == ".srt" else str

    def edited(self, edits: Sequence[Edit]) -> str:
        changes = list(splices(self._source, self.spoken, edits, self._escape))
        changes += self._in_repeats({change.start: change.text for change in changes})
        return spliced(self._source, map(self._without_emptied_line, _merged(changes)))

    def _in_repeats(self, changes: dict[int, str]) -> Iterator[Splice]:
        for line, repeat in self._repeats:
            for original, start, stop in zip(line.starts, repeat.starts, repeat.stops, strict=True):
                if original in changes:
                    yield Splice(start, stop, changes[original])

    def _without_emptied_line(self, change: Splice) -> Splice:
        """Also delete a line that the change empties, since it would end a cue or paragraph."""
        rest = None if change.text else _REST_OF_LINE.match(self._source, change.stop)
        if rest is None:
            return change
        start = max(self._source.rfind(end, 0, change.start) for end in "\r\n") + 1
        is_emptied = not self._source[start : change.start].strip()
        return Splice(start, rest.end(), "") if is_emptied else change


def _merged(changes: Iterable[Splice]) -> list[Splice]:
    """Merge changes that touch."""
    merged: list[Splice] = []
    for change in sorted(changes):
        if merged and merged[-1].stop >= change.start:
            merged[-1] = Splice(merged[-1].start, change.stop, merged[-1].text + change.text)
        else:
            merged.append(change)
    return merged
