"""Transcribing many recordings with one list."""

import hashlib
import io
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from earmark.audio import Audio, Recording
from earmark.batch.mapping import Runner
from earmark.batch.outputs import OutputFolder
from earmark.batch.sources import Source
from earmark.errors import EarmarkError, InputError, UsageError
from earmark.files import read_bytes
from earmark.recognition.options import Options, Progress
from earmark.systems.loaded import LoadedSystem
from earmark.transcript import Transcript, formats

# A recording for another machine is held whole, at both ends. This is 3 hours of CD-quality WAV.
MAX_SENT_BYTES = 2 * 10**9


@dataclass(frozen=True)
class Done:
    source: Path
    transcript: Transcript | None
    """`None` if an earlier run finished it."""
    saved: Path | None = None


def transcribe_all(
    system: Runner,
    sources: Sequence[Source],
    options: Options,
    format: str,
    folder: OutputFolder | None,
    progress: Progress,
) -> Iterator[Done | EarmarkError]:
    """Each recording's outcome as soon as it is known. `progress` counts recordings."""
    jobs = {}
    for source in sources:
        job = _job(system, options, source.path)
        if folder and (saved := folder.finished(source, job)):
            yield Done(source.path, None, saved)
        else:
            jobs[source] = job
    if folder:
        _reserve_shared_names(folder, list(jobs))
    tracker = _Tracker(progress, len(jobs))
    pack = _contents if system.is_remote else tracker.start
    for source, result in system.map(partial(_transcribe, options), jobs, pack):
        tracker.end(source)
        try:
            if isinstance(result, EarmarkError):
                raise result
            content = formats.render(result, format)
            saved = folder.save(source, jobs[source], content) if folder else None
            yield Done(source.path, result, saved)
        except UsageError:
            raise
        except EarmarkError as error:
            names_file = str(error).startswith(str(source.path))
            yield error if names_file else EarmarkError(f"{source.path}: {error}")


def _reserve_shared_names(folder: OutputFolder, sources: Sequence[Source]) -> None:
    """Of recordings with one stem, the first given gets the plain name, whichever ends first."""
    names = [(source.subfolder / source.path.stem).as_posix().casefold() for source in sources]
    uses = Counter(names)
    for source, name in zip(sources, names, strict=True):
        if uses[name] > 1:
            folder.reserve(source)


class _Input(NamedTuple):
    audio: Audio
    progress: Progress | None = None


class _Tracker:
    """Counts progress in recordings, with a fraction for each that is under way."""

    def __init__(self, progress: Progress, count: int) -> None:
        self._progress, self._count, self._ended = progress, count, 0
        self._under_way: dict[Source, float] = {}

    def start(self, source: Source) -> _Input:
        return _Input(source.path, partial(self._advance, source))

    def end(self, source: Source) -> None:
        self._under_way.pop(source, None)
        self._ended += 1
        self._progress(self._ended, self._count)

    def _advance(self, source: Source, seconds: float, total: float | None) -> None:
        self._under_way[source] = min(seconds / total, 1) if total else 0
        self._progress(self._ended + sum(list(self._under_way.values())), self._count)


def _transcribe(options: Options, system: LoadedSystem, given: _Input) -> Transcript:
    return system.recognize(Recording(given.audio), replace(options, progress=given.progress))


def _contents(source: Source) -> _Input:
    """The recording for a machine that cannot see this disk, under its own name for messages."""
    with suppress(OSError):  # Reading it will say what is wrong.
        if source.path.stat().st_size > MAX_SENT_BYTES:
            limit = f"{MAX_SENT_BYTES // 10**9} GB"
            raise InputError(f"{source.path}: over {limit}, which is the limit with --ray")
    file = io.BytesIO(read_bytes(source.path))
    file.name = str(source.path)
    return _Input(file)


def _job(system: Runner, options: Options, path: Path) -> str:
    """A digest of all that decides a recording's transcript."""
    facts: list[object] = [version("earmark"), system.name, system.identity()]
    facts += [options.vocabulary.digest, float(options.strength), options.language]
    with suppress(OSError):  # Reading it will say what is wrong.
        state = path.stat()
        facts += [state.st_size, state.st_mtime_ns]
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()
