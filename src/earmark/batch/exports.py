"""The files that a run writes for each recording, one in each format."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from earmark.batch.outputs import OutputFolder
from earmark.batch.receipts import Receipts
from earmark.batch.sources import Source
from earmark.errors import UsageError
from earmark.transcript import Transcript, formats


class Plan(NamedTuple):
    source: Source
    job: str
    finished: list[Path]
    missing: list[str]
    """The formats that are still to be written."""


class Exports:
    """Each file is finished or not by itself, so adding a format leaves the others untouched."""

    def __init__(self, folder: Path, wanted: Sequence[str], layout: formats.Layout) -> None:
        receipts = Receipts(folder)
        self._folders = {format: OutputFolder(receipts, format) for format in wanted}
        self._json = OutputFolder(receipts, "json")
        self._layout = layout

    def reserve_shared_names(self, sources: Sequence[Source]) -> None:
        """Of recordings with one stem, the first given gets that name, whichever ends first."""
        names = [(each.subfolder / each.path.stem).as_posix().casefold() for each in sources]
        uses = Counter(names)
        for source, name in zip(sources, names, strict=True):
            for folder in self._folders.values() if uses[name] > 1 else ():
                folder.reserve(source)

    def plan(self, source: Source, job: str) -> Plan:
        found = {
            format: folder.finished(source, self._file_job(job, format))
            for format, folder in self._folders.items()
        }
        missing = [format for format, path in found.items() if not path]
        return Plan(source, job, [*filter(None, found.values())], missing)

    def stored_transcript(self, plan: Plan) -> Transcript | None:
        """The transcript in this job's JSON file, if an earlier run left one that is unedited."""
        path = self._json.unedited(plan.source, plan.job)
        return Transcript.read(path) if path else None

    def save(self, plan: Plan, transcript: Transcript) -> list[Path]:
        """Write the missing files. One that the transcript cannot fill costs no other."""
        written, refusals = [], []
        for format in plan.missing:
            try:
                content = formats.encoded(transcript, format, self._layout)
            except UsageError as error:
                refusals.append(error)
            else:
                job = self._file_job(plan.job, format)
                written.append(self._folders[format].save(plan.source, job, content))
        if refusals:
            others = f" (wrote {', '.join(map(str, written))})" if written else ""
            raise UsageError(f"{plan.source.path}: {refusals[0]}{others}")
        return written

    def _file_job(self, job: str, format: str) -> str:
        """The job, with the choices of layout that change this format."""
        choices = self._layout.choices_for(format)
        # Stored receipts give the width without its name.
        parts = (f"{v}" if key == "line_width" else f"{key}={v!r}" for key, v in choices.items())
        return "/".join([job, *parts])
