"""Running systems over a dataset into a bench folder, taking up where the last run stopped."""

import gc
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, replace
from typing import Any, TypeAlias

from earmark.audio import encode
from earmark.batch.mapping import Runner, load_in_process
from earmark.errors import EarmarkError, UsageError
from earmark.files import write_atomically
from earmark.lab.bench.contexts import is_seeded
from earmark.lab.bench.folder import Folder
from earmark.lab.bench.lists import Lists
from earmark.lab.bench.trials import Job, Outcome, Trial, run_jobs
from earmark.lab.bench.variants import Group, Variant, grouped
from earmark.lab.dataset import Clip, Dataset
from earmark.scoring import Row

log = logging.getLogger(__name__)

ShowProgress: TypeAlias = Callable[[str], AbstractContextManager[Callable[[float, float], None]]]
"""Given a description, opens a function to call with the amount done and the total."""
_Results: TypeAlias = set[tuple[str, str | None]]
"""Each by its clip's id and its context."""

# Clear speech at 2 kB a second, since the report holds these copies.
_COPY_BIT_RATE = 16_000
# A wrong API key fails every clip with the same message, so only the first few are shown.
_FAILURES_SHOWN = 5


def no_progress(description: str) -> AbstractContextManager[Callable[[float, float], None]]:
    return nullcontext(lambda done, total: None)


class Bench:
    def __init__(
        self,
        dataset: Dataset,
        folder: Folder,
        contexts: Sequence[str],
        limit: int | None = None,
        lists: Lists | None = None,
        language: str | None = None,
        paper: bool = False,
        redo: Collection[str] = (),
    ) -> None:
        self._dataset, self._folder, self._contexts = dataset, folder, contexts
        self._clips, self._language = dataset.clips[:limit], language
        self._lists, self._paper = lists or Lists(dataset.clips), paper
        self._redo, self._stored = redo, [*folder.rows, *folder.redo.rows]
        stored = {row.id for row in self._stored}
        digests = dataset.digests([*self._clips, *(c for c in dataset.clips if c.id in stored)])
        self._copies = {key: digest and f"audio/{digest}.ogg" for key, digest in digests.items()}
        self._check_data()

    def run(
        self,
        systems: Sequence[Mapping[str, Any]],
        progress: ShowProgress = no_progress,
        load: Callable[..., Runner] = load_in_process,
    ) -> bool:
        """Run each system, given as arguments for `load`. Returns whether all results are in."""
        complete, groups = True, grouped(systems)
        for group in groups:
            try:
                system = load(**group.arguments)
            except EarmarkError as error:
                if isinstance(error, UsageError) or len(groups) == 1:
                    raise
                log.warning("%s was not run: %s", " and ".join(group.settings), error)
                complete = False
                continue
            complete &= self._run(system, group, progress)
            # One model in memory at a time.
            del system
            gc.collect()
        return complete

    def _check_data(self) -> None:
        """More clips may come later, but each stored result must still be of the same clip."""
        clips = {clip.id: clip for clip in self._dataset.clips}
        for row in self._stored:
            clip = clips.get(row.id)
            if clip is None:
                change = "is not in this dataset"
            elif changed := [k for k, v in asdict(clip).items() if getattr(row, k) != v]:
                change = f"had another {changed[0]!r}"
            elif not row.error and self._copies[clip.id] not in (row.audio, None):
                change = "had other audio"
            elif self._has_other_draw(row, clip):
                change = (
                    f"had another list under {row.context}, as from another --seed or --distractors"
                )
            else:
                continue
            raise UsageError(
                f"{self._folder.path}: holds results for other data (clip {row.id} {change}); "
                "choose another --out"
            )

    def _has_other_draw(self, row: Row, clip: Clip) -> bool:
        # Only seeded contexts are compared: look-alikes follow a word list that may be upgraded.
        context = row.context or ""
        if context not in self._contexts or not is_seeded(context):
            return False
        drawn = self._lists.of(clip, context).drawn
        return any(getattr(row, name) != terms for name, terms in drawn.items())

    def _run(self, system: Runner, group: Group, progress: ShowProgress) -> bool:
        language = {"language": self._language} if self._language else {}
        variants = [replace(v, identity=v.identity | language) for v in group.variants(system)]
        folders = {variant.name: self._folder_for(variant) for variant in variants}
        if self._paper:
            self._folder.mark_as_paper()
        self._set_aside_outdated(system, folders)
        pending = [(variant, self._begin(variant, folders[variant.name])) for variant in variants]
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        if total := sum(len(results) for _, results in pending):
            with progress(" and ".join(folders)) as advance:
                for job, outcomes in run_jobs(system, self._jobs(pending)):
                    for name in dict.fromkeys(trial.system for trial in job.trials):
                        pairs = zip(job.trials, outcomes, strict=True)
                        own = [(trial, each) for trial, each in pairs if trial.system == name]
                        folders[name].add([self._row(name, job, *pair) for pair in own])
                        self._count(name, job, [each for _, each in own], counts[name])
                    advance(sum(count["done"] for count in counts.values()), total)
        for name, folder in folders.items():
            _warn(name, counts[name])
            if folder is not self._folder:
                self._finish_redo(name)
        return not any(count["failed"] for count in counts.values())

    def _folder_for(self, variant: Variant) -> Folder:
        """Where its results go. A redo that was interrupted is taken up again."""
        name, redo = variant.name, self._folder.redo
        differs = redo.change(name, variant.identity)
        if name not in self._redo and (differs or not redo.rows_of(name)):
            self._folder.check_system(name, variant.identity)
            return self._folder
        if differs and redo.rows_of(name):
            redo.drop(name)
        if self._folder.rows_of(name) and (change := self._folder.change(name, variant.identity)):
            log.warning("%s: the results that are being replaced had %s", name, change)
        return redo

    def _set_aside_outdated(self, system: Runner, names: Collection[str]) -> None:
        """Results that other code made must not stand beside this code's, under one name."""
        source, folder = system.identity().get("source"), self._folder
        for name in folder.from_other_source(system.name, source):
            kept_in = folder.set_aside(name)
            log.warning("%s: its code has changed, so its results were moved to %s", name, kept_in)
        for name in folder.redo.from_other_source(system.name, source):
            folder.redo.drop(name)
        # Only a local system's results depend on Earmark's version.
        for name in names if system.can_encode else ():
            folder.redo.set_aside_outdated(name)
            if moved_to := folder.set_aside_outdated(name):
                log.warning("%s: another version's results were moved to %s", name, moved_to)

    def _begin(self, variant: Variant, folder: Folder) -> _Results:
        """The results that are still to be made."""
        wanted: _Results = {(clip.id, each) for clip in self._clips for each in self._contexts}
        pending = wanted - _succeeded(folder, variant.name)
        if (kept := len(wanted) - len(pending)) > 0:
            log.info("%s: %d of %d results are already there.", variant.name, kept, len(wanted))
        if pending:
            data, draws = self._dataset.describe(), self._lists.describe(self._contexts)
            folder.begin(variant.name, variant.identity, variant.note, data, draws, pending)
        return pending

    def _finish_redo(self, name: str) -> None:
        old, new = _succeeded(self._folder, name), self._folder.redo.rows_of(name)
        if any(row.error and (row.id, row.context) in old for row in new):
            log.warning("%s: the report shows its OLD results, until the failures are mended", name)
            return
        if lost := len(old - {(row.id, row.context) for row in new}):
            log.warning("%s: %d old results, of other clips or contexts, are set aside", name, lost)
        self._folder.finish_redo(name)

    def _count(self, name: str, job: Job, outcomes: Sequence[Outcome], count: Counter[str]) -> None:
        for error in dict.fromkeys(each.error for each in outcomes if each.error):
            if count["failed"] < _FAILURES_SHOWN * len(self._contexts):
                log.warning("%s, clip %s: %s", name, job.clip.id, error)
        count["done"] += len(outcomes)
        count["failed"] += sum(bool(each.error) for each in outcomes)
        count["skipped"] += sum(bool(each.skipped_terms) for each in outcomes)
        count["kept"] += sum(each.includes_encoder is False for each in outcomes)

    def _jobs(self, pending: Sequence[tuple[Variant, _Results]]) -> Iterator[Job]:
        unfinished = {clip_id for _, results in pending for clip_id, _ in results}
        for clip, audio in self._dataset.audio(c for c in self._clips if c.id in unfinished):
            name = self._copies[clip.id]
            if name and not isinstance(audio, EarmarkError):
                copy = self._folder.path / name
                if not copy.exists():
                    write_atomically(copy, encode(audio, "ogg", "libopus", _COPY_BIT_RATE))
            trials = [
                Trial(x, self._lists.of(clip, x).given, self._language, each.settings, each.name)
                for each, results in pending
                for x in self._contexts
                if (clip.id, x) in results
            ]
            yield Job(clip, audio, trials)

    def _row(self, system: str, job: Job, trial: Trial, outcome: Outcome) -> dict[str, object]:
        drawn = self._lists.of(job.clip, trial.context).drawn
        return {
            "system": system,
            "context": trial.context,
            "id": job.clip.id,
            "file_id": job.clip.file_id,
            "text": job.clip.text,
            "hypothesis": outcome.text,
            "seconds": outcome.seconds,
            "includes_encoder": outcome.includes_encoder,
            "error": outcome.error,
            "skipped_terms": [asdict(skipped) for skipped in outcome.skipped_terms],
            "audio": None if isinstance(job.audio, EarmarkError) else self._copies[job.clip.id],
            "dictionary": list(job.clip.dictionary),
            "keywords": list(job.clip.keywords),
            **{name: list(terms) for name, terms in drawn.items()},
        }


def _succeeded(folder: Folder, system: str) -> _Results:
    return {(row.id, row.context) for row in folder.rows_of(system) if not row.error}


def _warn(system: str, count: Counter[str]) -> None:
    if count["kept"]:
        log.info(
            "%s: %d of %d results used stored encodings, so their seconds leave out the encoder.",
            *(system, count["kept"], count["done"]),
        )
    if count["skipped"]:
        log.warning(
            "%s: %d of %d results left out some terms; see skipped_terms in results.jsonl",
            *(system, count["skipped"], count["done"]),
        )
    if count["failed"]:
        log.warning(
            "%s: %d of %d results failed and count as empty; the same command retries them",
            *(system, count["failed"], count["done"]),
        )
