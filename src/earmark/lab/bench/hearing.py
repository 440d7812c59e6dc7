"""The work on one clip. All of it can be pickled, so it can be done in another process."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from earmark.audio import SAMPLE_RATE, Samples
from earmark.batch.mapping import Runner, map_system
from earmark.errors import EarmarkError, UsageError
from earmark.lab.bench.contexts import given_terms
from earmark.lab.dataset import Clip
from earmark.systems.base import System
from earmark.systems.windowed import WindowedSystem
from earmark.transcript import SkippedTerm
from earmark.vocabulary.terms import ALREADY_LISTED


@dataclass(frozen=True)
class Trial:
    context: str
    changes: Mapping[str, object] = field(default_factory=dict)
    """To the system's settings."""


@dataclass(frozen=True)
class Job:
    clip: Clip
    audio: Samples | EarmarkError
    trials: Sequence[Trial]


@dataclass(frozen=True)
class Heard:
    text: str = ""
    seconds: float | None = None
    """What this trial would have taken alone: a shared encoding counts in full for each."""
    skipped_terms: Sequence[SkippedTerm] = ()
    error: str | None = None


def hear(system: Runner, jobs: Iterable[Job]) -> Iterator[tuple[Job, list[Heard]]]:
    """Jobs as they finish, with a result for each trial.

    Where trials share no work, each comes as its own job, so that none waits to be saved.
    """
    if not shares_encoding(system):
        jobs = (Job(job.clip, job.audio, [trial]) for job in jobs for trial in job.trials)
    for job, heard in map_system(system, _work, jobs):
        yield job, [_failure(heard)] * len(job.trials) if isinstance(heard, EarmarkError) else heard


def shares_encoding(system: Runner) -> bool:
    return isinstance(system, WindowedSystem) if isinstance(system, System) else system.can_encode


def _work(system: System[Any], job: Job) -> list[Heard]:
    if isinstance(job.audio, EarmarkError):
        raise job.audio
    start, encoded = time.perf_counter(), None
    if isinstance(system, WindowedSystem):
        encoded = system.encode(job.audio, sample_rate=SAMPLE_RATE)
    shared_seconds = time.perf_counter() - start
    heard = []
    for trial in job.trials:
        variant = system.with_settings(trial.changes) if trial.changes else system
        terms = list(given_terms(job.clip, trial.context))
        start = time.perf_counter()
        try:
            if encoded is not None and isinstance(variant, WindowedSystem):
                transcript = variant.decode(encoded, terms)
            else:
                # A system may change its array in place, and other trials need it as it was.
                transcript = variant.transcribe(job.audio.copy(), terms, sample_rate=SAMPLE_RATE)
        except UsageError:
            raise
        except EarmarkError as error:
            heard.append(_failure(error))
        else:
            seconds = round(shared_seconds + time.perf_counter() - start, 3)
            # Scoring ignores case, so a term that is listed in two cases has not been left out.
            lost = [s for s in transcript.skipped_terms if not s.reason.startswith(ALREADY_LISTED)]
            heard.append(Heard(transcript.text, seconds, lost))
    return heard


def _failure(error: EarmarkError) -> Heard:
    return Heard(error=str(error) or type(error).__name__)
