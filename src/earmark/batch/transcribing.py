"""Transcribing many recordings with one list."""

import hashlib
import io
import json
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from earmark.audio import Audio, Recording
from earmark.batch.exports import Exports, Plan
from earmark.batch.mapping import Runner
from earmark.batch.sources import Source
from earmark.errors import EarmarkError, InputError, UsageError
from earmark.recognition.options import Options, Progress
from earmark.systems.recognizer import Recognizer
from earmark.transcript import Transcript
from earmark.transcript.naming import Naming

# A recording for another machine is held whole, at both ends. This is 3 hours of CD-quality WAV.
MAX_SENT_BYTES = 2 * 10**9


@dataclass(frozen=True)
class Done:
    source: Path
    transcript: Transcript | None
    """`None` if an earlier run transcribed it."""
    written: Sequence[Path] = ()
    kept: Sequence[Path] = ()
    """The files that an earlier run finished."""
    notes: Sequence[str] = ()
    """On the names that its speakers got."""


def transcribe_all(
    system: Runner,
    sources: Sequence[Source],
    options: Options,
    exports: Exports | None,
    progress: Progress,
    naming: Naming | None = None,
) -> Iterator[Done | EarmarkError]:
    """Each recording's outcome as soon as it is known. `progress` counts recordings."""
    if exports:
        exports.reserve_shared_names(sources)
    shared, plans = _shared_facts(system, options), {}
    if naming:  # Its spellings are those of the list, which is among the facts.
        shared.append({"names": dict(naming.given), "automatic": naming.is_automatic})
    for source in sources:
        job = _job(shared, source)
        plan = exports.plan(source, job) if exports else Plan(source, job, [], [])
        if exports and not plan.missing:
            yield Done(source.path, None, kept=plan.finished)
        elif exports and (stored := exports.stored_transcript(plan)):
            yield _outcome(plan, stored, exports, is_new=False)
        else:
            plans[source] = plan
    tracker = _Tracker(progress, len(plans))
    pack = _contents if system.is_remote else tracker.start
    with closing(tracker):
        for source, result in system.map(partial(_recognize, options), plans, pack, _seconds):
            tracker.end(source)
            if isinstance(result, EarmarkError):
                yield _with_path(source, result)
            else:
                transcript = replace(result, recording=source.path.stem)
                names, notes = (naming or Naming()).names(transcript)
                done = _outcome(plans[source], transcript.renamed(names), exports, is_new=True)
                yield replace(done, notes=notes) if isinstance(done, Done) else done


def _outcome(
    plan: Plan, transcript: Transcript, exports: Exports | None, is_new: bool
) -> Done | EarmarkError:
    source = plan.source
    if not exports:
        return Done(source.path, transcript)
    try:
        written = exports.save(plan, transcript)
    except UsageError:
        raise
    except EarmarkError as error:
        return _with_path(source, error)
    return Done(source.path, transcript if is_new else None, written, plan.finished)


def _with_path(source: Source, error: EarmarkError) -> EarmarkError:
    names_file = str(error).startswith(str(source.path))
    return error if names_file else EarmarkError(f"{source.path}: {error}")


class _NamedAudio(NamedTuple):
    audio: Audio
    name: str
    progress: Progress | None = None


class _Tracker:
    """Counts progress in recordings, with a fraction for each that is under way."""

    def __init__(self, progress: Progress, count: int) -> None:
        self._progress, self._count, self._ended = progress, count, 0
        self._under_way: dict[Source, float] = {}
        self._is_closed = False

    def start(self, source: Source) -> _NamedAudio:
        return _NamedAudio(source.audio, str(source.path), partial(self._advance, source))

    def end(self, source: Source) -> None:
        self._under_way.pop(source, None)
        self._ended += 1
        self._progress(self._ended, self._count)

    def close(self) -> None:
        """Stop what other threads still have under way, such as after Ctrl+C."""
        self._is_closed = True

    def _advance(self, source: Source, seconds: float, total: float | None) -> None:
        if self._is_closed:
            raise CancelledError
        self._under_way[source] = min(seconds / total, 1) if total else 0
        self._progress(self._ended + sum(list(self._under_way.values())), self._count)


def _recognize(options: Options, system: Recognizer, given: _NamedAudio) -> Transcript:
    recording = Recording(given.audio, name=given.name, quiet=True)
    return system.recognize(recording, replace(options, progress=given.progress))


def _seconds(source: Source) -> float | None:
    """The length in its header. What is wrong with the file is said when it is transcribed."""
    with suppress(EarmarkError, OSError):
        # A pipe can be read only once.
        if not source.copy and source.path.is_file():
            return Recording(source.path, quiet=True).seconds_in_header()
    return None


def _contents(source: Source) -> _NamedAudio:
    """The recording for a machine that cannot see this disk, under its own name for messages."""
    with suppress(OSError):  # Reading it will say what is wrong.
        if source.size() > MAX_SENT_BYTES:
            limit = f"{MAX_SENT_BYTES // 10**9} GB"
            raise InputError(f"{source.path}: over {limit}, which is the limit with --ray")
    return _NamedAudio(io.BytesIO(source.read_bytes()), str(source.path))


def _shared_facts(system: Runner, options: Options) -> list[object]:
    """All that decides a transcript, apart from its recording."""
    facts: list[object] = [version("earmark"), system.name, system.identity()]
    facts += [options.vocabulary.digest, float(options.strength), options.language]
    # Defaults add nothing, so that a receipt from before an option existed still matches.
    for name in ("speakers", "channels", "style"):
        if getattr(options, name) != getattr(Options, name):
            facts.append({name: getattr(options, name)})
    voices = {
        each.name: hashlib.sha256(each.samples.tobytes()).hexdigest() for each in options.voices
    }
    return [*facts, {"voices": voices}] if voices else facts


def _job(shared: Sequence[object], source: Source) -> str:
    """A digest of all that decides a recording's transcript."""
    facts = list(shared)
    with suppress(OSError):  # Reading it will say what is wrong.
        facts += source.state()
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()
