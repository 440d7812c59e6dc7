"""The work on one clip. All of it can be pickled, so it can be done in another process."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Self

from earmark.audio import SAMPLE_RATE, Recording, Samples
from earmark.batch.mapping import Runner
from earmark.errors import EarmarkError, UsageError
from earmark.lab.dataset import Clip
from earmark.models.kept_encodings import EncodingStore
from earmark.recognition import lexicon_store
from earmark.recognition.options import Options
from earmark.systems.local import LocalRecognizer
from earmark.systems.recognizer import Recognizer
from earmark.transcript import SkippedTerm
from earmark.vocabulary.term_list import ALREADY_LISTED

log = logging.getLogger(__name__)


class SharedClock:
    """Runs at 1/n of real time while n `with` blocks are open, so that their times add up."""

    def __init__(self, real: Callable[[], float] = time.perf_counter) -> None:
        self._real, self._lock = real, Lock()
        self._users, self._seconds, self._read_at = 0, 0.0, real()

    def __enter__(self) -> Self:
        self._advance(1)
        return self

    def __exit__(self, *error: object) -> None:
        self._advance(-1)

    def now(self) -> float:
        return self._advance(0)

    def _advance(self, joining: int) -> float:
        with self._lock:
            before, self._read_at = self._read_at, self._real()
            self._seconds += (self._read_at - before) / max(self._users, 1)
            self._users += joining
            return self._seconds


_PROCESSORS = SharedClock()


@dataclass(frozen=True)
class Trial:
    context: str
    terms: Sequence[str]
    language: str | None = None
    settings: Mapping[str, object] | None = None
    """In place of those that the system was loaded with."""
    system: str = ""
    """The name that its result is stored under."""


@dataclass(frozen=True)
class Job:
    clip: Clip
    audio: Samples | EarmarkError
    trials: Sequence[Trial]


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    seconds: float | None = None
    """Its share of the time. An encoding that trials share counts in full for each."""
    skipped_terms: Sequence[SkippedTerm] = ()
    error: str | None = None
    warnings: Sequence[str] = ()
    includes_encoder: bool | None = None
    """Whether `seconds` counts all of the encoding. It does not if any was read from the disk."""


def run_jobs(system: Runner, jobs: Iterable[Job]) -> Iterator[tuple[Job, list[Outcome]]]:
    """Jobs as they finish, with a result for each trial.

    Where trials share no work, each comes as its own job, so that none waits to be saved.
    """
    if not system.can_encode:
        jobs = (Job(job.clip, job.audio, [trial]) for job in jobs for trial in job.trials)
    for job, result in system.map(_work, jobs, seconds=_seconds):
        if isinstance(result, EarmarkError):
            result = [_failure(result)] * len(job.trials)
        for warning in dict.fromkeys(each for outcome in result for each in outcome.warnings):
            log.warning("%s: %s", job.clip.id, warning)
        yield job, result


def _seconds(job: Job) -> float:
    return 0 if isinstance(job.audio, EarmarkError) else len(job.audio) / SAMPLE_RATE


def _work(system: Recognizer, job: Job) -> list[Outcome]:
    # Clips on a local model slow each other down. Requests to a vendor do not.
    shared = _PROCESSORS if system.can_encode else SharedClock()
    with lexicon_store.switched_off(), shared as clock:
        return _outcomes(system, job, clock)


def _outcomes(system: Recognizer, job: Job, clock: SharedClock) -> list[Outcome]:
    if isinstance(job.audio, EarmarkError):
        raise job.audio
    start, encoded, store = clock.now(), None, EncodingStore()
    if isinstance(system, LocalRecognizer):
        encoded = system.keeping(store).encode(job.audio, sample_rate=SAMPLE_RATE)
    shared_seconds = clock.now() - start
    outcomes = []
    for trial in job.trials:
        variant = system if trial.settings is None else system.variant(trial.settings)
        terms, language = list(trial.terms), trial.language
        start = clock.now()
        try:
            if encoded is not None:
                transcript = variant.decode(encoded, terms, language=language)
            else:
                # A system may change its array in place, and other trials need it as it was.
                recording = Recording(job.audio.copy(), SAMPLE_RATE, quiet=True)
                transcript = variant.recognize(recording, Options.of(terms, language=language))
        except UsageError:
            raise
        except EarmarkError as error:
            outcomes.append(_failure(error))
        else:
            seconds = round(shared_seconds + clock.now() - start, 3)
            # Scoring ignores case, so a term that is listed in two cases has not been left out.
            lost = [s for s in transcript.skipped_terms if not s.reason.startswith(ALREADY_LISTED)]
            text, warnings = transcript.text, transcript.warnings
            outcomes.append(Outcome(text, seconds, lost, None, warnings, not store.was_read))
    return outcomes


def _failure(error: EarmarkError) -> Outcome:
    return Outcome(error=str(error) or type(error).__name__)
