"""A folder of transcripts that knows where each came from, and never loses a hand edit."""

import logging
import os
import shlex
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from earmark.batch.receipts import Receipt, Receipts, digest, file_digest, has_receipts, text_digest
from earmark.batch.sources import Source
from earmark.files import write_atomically
from earmark.transcript import Transcript
from earmark.transcript.formats import FORMATS

log = logging.getLogger(__name__)


class OutputFolder:
    """The files of one format.

    A transcript is finished if it exists and its receipt is for the same recording and job. A
    file is replaced only if a receipt shows that Earmark wrote those very bytes.
    """

    def __init__(self, folder: Path | Receipts, suffix: str) -> None:
        self._receipts = folder if isinstance(folder, Receipts) else Receipts(folder)
        self._folder, self._suffix = self._receipts.folder, suffix

    def finished(self, source: Source, job: str) -> Path | None:
        versions = self._versions(self._target(source), self._identity(source))
        done = (each for each in versions if self._receipts[each].job == job)
        return next(filter(os.path.isfile, done), None)

    def unedited(self, source: Source, job: str) -> Path | None:
        """The finished transcript, if it is still as it was written."""
        target = self.finished(source, job)
        written = target and self._receipts[target].sha256
        return target if target and written and written == file_digest(target) else None

    def reserve(self, source: Source) -> None:
        """Settle its name now, so that this does not depend on which recording ends first."""
        with self._receipts.locked():
            target = self._target(source)
            if not self._receipts[target].source:
                self._receipts[target] = Receipt(self._identity(source))

    def save(self, source: Source, job: str, content: bytes) -> Path:
        with self._receipts.locked():
            done = Receipt(self._identity(source), job, digest(content))
            versions = self._versions(self._target(source), done.source)
            *edited, target = self._up_to_unedited(versions, [done.sha256])
            if older := file_digest(target):
                # Until it is replaced, an older transcript must not pass for this job's.
                self._receipts[target] = done._replace(job=None, replaced=older)
                write_atomically(target, content)
                self._receipts[target] = done
            else:
                self._receipts[target] = done
                write_atomically(target, content)
            self._note(edited, target)
        return target

    def save_converted(
        self, file: Path, transcript: Transcript, content: bytes, copy: Path | None
    ) -> Path:
        """Write what was made from the JSON `file`, under a name that is its recording's.

        To `save`, this is an edit: it may hold names or fixes that no recording gives.
        `copy` is the person's own file that the words came from. It is never written to.
        """
        with self._receipts.locked():
            owner = self._recording_of(file) or (
                # The file's own name may be used again, for another recording.
                f"{self._relative(file)} of {transcript.recording}, {transcript.duration} s"
            )
            names = (self._folder / f"{stem}.{self._suffix}" for stem in _stems(file, owner))
            versions = self._versions(next(n for n in names if self._may_have(n, owner)), owner)
            if theirs := next(
                (v for v in versions if copy and v.resolve() == copy.resolve()), None
            ):
                if file_digest(theirs) == digest(content):
                    return theirs  # A receipt for these bytes would let a later run replace them.
                versions.remove(theirs)
            receipts = [self._receipts[each] for each in versions]
            own = [digest(content), *(each.converted for each in receipts if each.source)]
            *edited, target = self._up_to_unedited(versions, own)
            write_atomically(target, content)
            self._receipts[target] = self._receipts[target]._replace(source=owner, converted=own[0])
            self._note(edited, target)
        return target

    def _versions(self, target: Path, owner: str | None) -> list[Path]:
        """The names beside `target` that `owner` may have, up to the first never used."""
        found = []
        for path in names_beside(target):
            receipt = self._receipts[path]
            if receipt.source in (None, owner):
                found.append(path)
            if not (receipt.source or os.path.lexists(path)):
                break
        return found

    def _up_to_unedited(self, versions: Sequence[Path], own: Collection[str | None]) -> list[Path]:
        """The last may be written to. A person may have moved one version over another."""
        receipts = [self._receipts[each] for each in versions]
        digests = {*own, *(r.sha256 for r in receipts), *(r.replaced for r in receipts)} - {None}
        found = []
        for path in versions:
            found.append(path)
            if not os.path.lexists(path) or file_digest(path) in digests:
                break
        return found

    def _note(self, edited: Sequence[Path], new: Path) -> None:
        if not edited:
            return
        kept = edited[-1]
        state = "has changed since it was written"
        if not (self._receipts[kept].sha256 or self._receipts[kept].converted):
            state = "may have been edited"
        advice = f". To keep your fixes: {shlex.join(['earmark', 'learn', str(new), str(kept)])}"
        has_words = self._suffix != "rttm"
        log.info("%s %s, so it is left alone; see %s%s", kept, state, new, advice * has_words)

    def _target(self, source: Source) -> Path:
        """The name that the recording already has, or else the first that is free."""
        identity, free = self._identity(source), None
        for number, stem in enumerate(_stems(source.path, identity), 1):
            target = self._folder / source.subfolder / f"{stem}.{self._suffix}"
            if self._receipts[target].source == identity:
                return target
            if free is None and not os.path.lexists(target) and self._may_have(target, identity):
                free = target
            if free and number >= 4:
                return free
        raise AssertionError("the stems never run out")

    def _may_have(self, target: Path, identity: str) -> bool:
        """A stem belongs to one recording in all formats: `call.srt` must go with `call.txt`."""
        owners = (self._receipts[target.with_suffix(f".{each}")].source for each in FORMATS)
        return all(each in (None, identity) for each in owners)

    def _identity(self, source: Source) -> str:
        return f"sha256:{source.copy.sha256}" if source.copy else self._relative(source.path)

    def _recording_of(self, file: Path) -> str | None:
        """The identity of a transcript's recording, if it lies in a folder that has receipts."""
        file = file.resolve()
        for folder in filter(has_receipts, file.parents):
            if owner := Receipts(folder)[file].source:
                return owner if owner.startswith("sha256:") else self._relative(folder / owner)
        return None

    def _relative(self, path: Path) -> str:
        """A path relative to the folder, so that recordings and transcripts can move together."""
        real = os.path.realpath(path)
        with suppress(ValueError):  # Windows has no relative path to another drive.
            real = os.path.relpath(real, self._folder.resolve())
        return Path(real).as_posix()


def _stems(path: Path, identity: str) -> Iterator[str]:
    yield path.stem
    yield path.name
    yield f"{path.absolute().parent.name}-{path.stem}"
    for attempt in count():
        yield f"{path.stem}-{text_digest(f'{identity}{attempt}')[:8]}"


def names_beside(target: Path) -> Iterator[Path]:
    """`call.txt`, `call.new.txt`, `call.new2.txt` and so on."""
    yield target
    yield target.with_stem(f"{target.stem}.new")
    for number in count(2):
        yield target.with_stem(f"{target.stem}.new{number}")
