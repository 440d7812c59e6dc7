"""The files that a run writes for each recording, one in each format."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from earmark.batch.outputs import OutputFolder
from earmark.batch.sources import Source
from earmark.errors import UsageError
from earmark.transcript import Transcript, formats


class Exports:
    """Each file is finished or not by itself, so adding a format leaves the others untouched."""

    def __init__(self, folder: Path, wanted: Sequence[str], line_width: int) -> None:
        self._folders = {format: OutputFolder(folder, format) for format in wanted}
        self._json = OutputFolder(folder, "json")
        self._line_width = line_width

    def reserve_shared_names(self, sources: Sequence[Source]) -> None:
        """Of recordings with one stem, the first given gets that name, whichever ends first."""
        names = [(each.subfolder / each.path.stem).as_posix().casefold() for each in sources]
        uses = Counter(names)
        for source, name in zip(sources, names, strict=True):
            for folder in self._folders.values() if uses[name] > 1 else ():
                folder.reserve(source)

    def finished(self, source: Source, job: str) -> list[Path]:
        found = (self._finished(source, job, format) for format in self._folders)
        return [path for path in found if path]

    def are_finished(self, source: Source, job: str) -> bool:
        return all(self._finished(source, job, format) for format in self._folders)

    def stored_transcript(self, source: Source, job: str) -> Transcript | None:
        """From this job's JSON file, if an earlier run left one and nobody has edited it."""
        path = self._json.unedited(source, job)
        return Transcript.read(path) if path else None

    def save(self, source: Source, job: str, transcript: Transcript) -> list[Path]:
        """Write the unfinished files. One that the transcript cannot fill costs no other."""
        written, refusals = [], []
        for format, folder in self._folders.items():
            if self._finished(source, job, format):
                continue
            try:
                content = formats.encoded(transcript, format, self._line_width)
            except UsageError as error:
                refusals.append(error)
            else:
                written.append(folder.save(source, self._file_job(job, format), content))
        if refusals:
            others = f" (wrote {', '.join(map(str, written))})" if written else ""
            raise UsageError(f"{source.path}: {refusals[0]}{others}")
        return written

    def _finished(self, source: Source, job: str, format: str) -> Path | None:
        return self._folders[format].finished(source, self._file_job(job, format))

    def _file_job(self, job: str, format: str) -> str:
        is_rewrapped = format in formats.SUBTITLE_FORMATS and self._line_width != formats.LINE_WIDTH
        return f"{job}/{self._line_width}" if is_rewrapped else job
