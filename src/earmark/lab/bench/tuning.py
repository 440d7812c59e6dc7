"""Choosing a system's settings on development data, by trying every combination on a grid."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryFile

from earmark.batch.mapping import InProcess
from earmark.errors import EarmarkError, InputError, UsageError
from earmark.lab.bench.harness import ShowProgress, no_progress
from earmark.lab.bench.lists import Lists
from earmark.lab.bench.trials import Job, Outcome, Trial, run_jobs
from earmark.lab.dataset import Clip, Dataset
from earmark.scoring import RuleName, Score, describe_scoring, score
from earmark.scoring.counts import fraction, percent
from earmark.systems.names import split_name
from earmark.systems.recognizer import Recognizer
from earmark.systems.settings_file import SettingsFile

log = logging.getLogger(__name__)

_FOLDS = 5
_SHOWN = 10

_Wanted = Sequence[tuple[Mapping[str, object] | None, str]]
"""For each trial of a clip, any other settings than the system's own, and the context."""


@dataclass
class GridPoint:
    changes: Mapping[str, object]
    """To the settings that the system was loaded with."""
    by_call: defaultdict[str, Score] = field(default_factory=lambda: defaultdict(Score))
    failed: int = 0

    def score(self, calls: Iterable[str] | None = None) -> Score:
        return sum((self.by_call[c] for c in (self.by_call if calls is None else calls)), Score())


@dataclass(frozen=True)
class Tuning:
    system: Recognizer
    candidates: list[GridPoint]
    """The first changes nothing."""
    method: Mapping[str, object]

    @property
    def failed(self) -> bool:
        return any(candidate.failed for candidate in self.candidates)

    def ranked(self, calls: Sequence[str] | None = None) -> list[GridPoint]:
        """By F, then by word errors. In a tie, the settings that were there stay."""

        def shortfall(candidate: GridPoint) -> tuple[float, int]:
            total = candidate.score(calls)
            return -(1.0 if total.f is None else total.f), total.errors

        return sorted(self.candidates, key=shortfall)

    def held_out(self) -> Score | None:
        """Each call's score under the settings that other calls chose. The best score is biased."""
        calls = sorted(self.candidates[0].by_call)
        if len(calls) < 2:
            return None
        total = Score()
        for fold in (set(calls[start::_FOLDS]) for start in range(_FOLDS)):
            total += self.ranked([call for call in calls if call not in fold])[0].score(fold)
        return total

    def write(self, path: Path) -> None:
        ranked, held_out = self.ranked(), self.held_out()
        SettingsFile(split_name(self.system.name)[0], self._settings(ranked[0])).write(
            path,
            model=self.system.model,
            **self.method,
            held_out=held_out and held_out.to_dict(),
            tried=[
                {"settings": self._varied(each), "failed": each.failed, **each.score().to_dict()}
                for each in ranked
            ],
        )

    def describe(self) -> str:
        lines = [f"{'F':>5}  {'P':>5}  {'R':>5}  {'WER':>7}  {'FP':>4}  Settings"]
        for place, candidate in enumerate(self.ranked()):
            if place < _SHOWN or not candidate.changes:
                total = candidate.score()
                rates = "  ".join(
                    f"{fraction(r):>5}" for r in (total.f, total.precision, total.recall)
                )
                words = [f"{key}={value}" for key, value in self._varied(candidate).items()]
                words += ["(chosen)"] * (place == 0) + ["(before)"] * (not candidate.changes)
                words += [f"({candidate.failed} failed)"] * (candidate.failed > 0)
                lines.append(f"{rates}  {percent(total.wer):>7}  {total.fp:>4}  {' '.join(words)}")
        if held_out := self.held_out():
            lines.append(f"F on calls held out from the choice: {fraction(held_out.f)}")
        return "\n".join(lines)

    def _settings(self, candidate: GridPoint) -> dict[str, object]:
        return {**self.system.settings.model_dump(mode="json"), **candidate.changes}

    def _varied(self, candidate: GridPoint) -> dict[str, object]:
        varied = self.candidates[-1].changes
        return {key: value for key, value in self._settings(candidate).items() if key in varied}


def tune(
    system: Recognizer,
    dataset: Dataset,
    changes: Sequence[Mapping[str, object]],
    contexts: Sequence[str] = ("global",),
    rules: RuleName = "paper",
    limit: int | None = None,
    progress: ShowProgress = no_progress,
    lists: Lists | None = None,
    language: str | None = None,
) -> Tuning:
    """Score the system as it is and with each of `changes`, pooling `contexts`."""
    clips, lists = dataset.clips[:limit], lists or Lists(dataset.clips)
    lists.check(clips, contexts)
    if not any(score(c.text, c.text, lists.of(c, x).scored).tp for c in clips for x in contexts):
        raise InputError(f"{dataset.location.name}: no listed term is said, so F cannot be tuned")
    if dataset.location.split == "test":
        log.warning("tuning on the test split makes later scores on it too good")
    candidates = [GridPoint(each) for each in ({}, *changes)]
    log.info("Trying %d settings on %d clips.", len(candidates), len(clips))
    errors: dict[str, None] = {}
    # Most settings give a clip the same text.
    scored = lru_cache(maxsize=256)(partial(score, rules=rules))

    def jobs(wanted: _Wanted) -> Iterator[Job]:
        for clip, audio in dataset.audio(clips):
            trials = [Trial(x, lists.of(clip, x).given, language, each) for each, x in wanted]
            yield Job(clip, audio, trials)

    with progress(f"Tuning {system.name}") as advance:
        trials = _trials(system, jobs, contexts, candidates)
        for done, (candidate, clip, context, outcome) in enumerate(trials, 1):
            terms = lists.of(clip, context).scored
            candidate.by_call[clip.call] += scored(clip.text, outcome.text, terms)
            if outcome.error:
                candidate.failed += 1
                errors[f"clip {clip.id}: {outcome.error}"] = None
            advance(done, len(candidates) * len(clips) * len(contexts))
    if all(candidate.failed == len(clips) * len(contexts) for candidate in candidates):
        raise EarmarkError(f"every clip failed, such as {next(iter(errors))}")
    if errors:
        log.warning("failed clips count as empty, such as %s", next(iter(errors)))
    method = {"data": dataset.describe(), "clips": len(clips), "contexts": list(contexts)}
    if draws := lists.describe(contexts):
        method["draws"] = draws
    if language:
        method["language"] = language
    return Tuning(system, candidates, method | describe_scoring(rules))


def check_writable(path: Path) -> None:
    """Find out before the search, and not after it."""
    try:
        if path.is_dir():
            raise UsageError(f"{path}: is a folder; --out names the settings file to write")
        if path.exists() and path.suffix.lower() != ".json":
            raise UsageError(f"{path}: would be overwritten, and is not a settings file (.json)")
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise EarmarkError(f"{path}: cannot write: {error.strerror}") from error


def _trials(
    system: Recognizer,
    jobs: Callable[[_Wanted], Iterable[Job]],
    contexts: Sequence[str],
    candidates: Sequence[GridPoint],
) -> Iterator[tuple[GridPoint, Clip, str, Outcome]]:
    if system.can_encode:
        # All candidates on one clip before the next, so that few encodings are ever held.
        pairs = list(product(candidates, contexts))
        own = system.settings.model_dump()
        wanted = [({**own, **candidate.changes}, context) for candidate, context in pairs]
        for job, outcomes in run_jobs(InProcess(system), jobs(wanted)):
            for (candidate, context), result in zip(pairs, outcomes, strict=True):
                yield candidate, job.clip, context, result
        return
    # One candidate at a time, since a user's own system is built anew for each.
    for candidate in candidates:
        variant = system.with_settings(candidate.changes) if candidate.changes else system
        for job, [result] in run_jobs(InProcess(variant), jobs([(None, x) for x in contexts])):
            yield candidate, job.clip, job.trials[0].context, result
        del variant
