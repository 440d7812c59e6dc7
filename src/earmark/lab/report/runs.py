"""Group results into runs, score them and compare them. A run is one system under one context."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path

from earmark.errors import InputError, UsageError
from earmark.lab.bench.contexts import (
    FORMS,
    KINDS,
    amount_of,
    context_named,
    is_scored_globally,
    kind_of,
)
from earmark.lab.dataset.locations import PUBLISHED_TEST_CLIPS
from earmark.lab.dataset.provenance import Provenance
from earmark.lab.dataset.statistics import Statistics
from earmark.lab.report.damage import ClipChange, Damage, compare, total
from earmark.lab.report.intervals import FEW_CALLS, Estimate, difference, estimate, per_thousand
from earmark.lab.report.sources import ResultSet, SystemRecord, read_source
from earmark.scoring import Row, RuleName, Score, score
from earmark.scoring.rows import TermList, on_same_lists
from earmark.scoring.scorer import Assessment
from earmark.systems.paper import PAPER_SYSTEMS, differences

UNSTATED = "unstated"

ClipKey = tuple[str, str]


def clip_key(row: Row) -> ClipKey:
    """Identifies a clip across runs. An id alone may be a row number that other datasets use."""
    return row.id, row.text


def has_list(context: str) -> bool:
    """Whether a system is known to have had a list."""
    return context not in ("none", UNSTATED)


def scored_list(context: str) -> TermList:
    return "global" if is_scored_globally(context) else "local"


def context_order(context: str) -> tuple[int, float]:
    return (*KINDS, UNSTATED).index(kind_of(context)), amount_of(context)


@dataclass(frozen=True, eq=False)
class Run:
    """One system under one context, with its scored clips."""

    system: str
    context: str
    results: Sequence[tuple[Row, Assessment]]
    source: ResultSet
    stored_name: str
    """The system's name in the results. `system` adds the folder's name if two would clash."""
    widened: int = 0
    """How many clips are scored on more terms than they list, because another run lists more."""

    @property
    def setup(self) -> SystemRecord:
        return self.source.about.systems.get(self.stored_name, SystemRecord())

    @cached_property
    def data(self) -> str:
        """The dataset's name, or the result file's where no dataset is recorded."""
        data = self.source.about.data
        name = data.name or self.source.path.resolve().name
        return f"{name} ({data.split})" if data.split else name

    @cached_property
    def score(self) -> Score:
        return sum((assessment.score for _, assessment in self.results), Score())

    @cached_property
    def rates(self) -> Mapping[str, Estimate]:
        return estimate(_by_call((row.call, found.score) for row, found in self.results))

    @cached_property
    def clips(self) -> Mapping[ClipKey, Row]:
        return {clip_key(row): row for row, _ in self.results}

    @cached_property
    def calls(self) -> int:
        return len({row.call for row in self.clips.values()})

    @property
    def failed(self) -> int:
        return sum(row.error is not None for row, _ in self.results)

    @property
    def missing(self) -> int:
        return max((self.source.about.data.clips or 0) - len(self.results), 0)

    @property
    def has_list(self) -> bool:
        return has_list(self.context)

    @property
    def ignores_list(self) -> bool:
        """Whether its model takes no list, whatever the context."""
        return self.setup.identity.get("takes_list") is False

    def gave_list(self, row: Row) -> bool:
        """Whether the system is known to have had any term for this clip."""
        if is_scored_globally(self.context):
            return bool(set(row.keywords or ()) - set(row.left_out))
        return self.has_list and bool(
            self.context == "lookalike" or row.dictionary + row.distractors
        )

    def terms(self, row: Row) -> tuple[str, ...]:
        """The terms on which this clip is scored."""
        return row.listed(scored_list(self.context))

    def cautions(self) -> Iterator[str]:
        name, clips = f"{self.system}, {self.context}", f"of {len(self.results)} clips"
        if self.failed:
            yield f"{name} is incomplete: {self.failed} {clips} failed and count as empty."
        if self.ignores_list and self.has_list:
            yield f"{name} used no list, because its model takes none."
        elif cut := sum(row.skipped_terms > 0 for row, _ in self.results):
            yield f"{name} left out part of the list on {cut} {clips}."
        if self.widened:
            yield (
                f"{name} lists fewer terms than another run on {self.widened} {clips}, "
                "and is scored on the terms of both."
            )
        wanted = amount_of(self.context) if kind_of(self.context) == "distractors" else 0
        if short := sum(len(row.distractors) < wanted for row, _ in self.results):
            yield f"{name} names too few distractors on {short} {clips}; the rest are not scored."

    def differences(self) -> list[str]:
        """How the system differs from the paper's."""
        identity, note = self.setup.identity, self.setup.note
        language = str(identity.get("language") or "")
        system = self.stored_name.partition(",")[0].strip()  # A variant's settings follow.
        if system not in PAPER_SYSTEMS:
            told = language and f"Is told that the language is {language}."
            return ["Is not one of the paper's systems.", *filter(None, [note, told])]
        if not identity:
            return ["Its model and settings are not recorded, so it may differ in any way."]
        return differences(system, identity, language)


@dataclass(frozen=True)
class PairedDifference:
    """Paired differences between two runs, on the clips that both have and the terms of both."""

    first: Run
    second: Run
    clips: int
    rates: Mapping[str, Estimate]
    """The first run's minus the second's."""


@dataclass(frozen=True)
class Report:
    """All the runs in a report, and the comparisons between them."""

    runs: Sequence[Run]
    rules: RuleName

    @property
    def systems(self) -> list[str]:
        return list(dict.fromkeys(run.system for run in self.runs))

    @property
    def contexts(self) -> list[str]:
        return sorted({run.context for run in self.runs}, key=context_order)

    @property
    def data(self) -> str:
        return ", ".join(dict.fromkeys(run.data for run in self.runs))

    @cached_property
    def statistics(self) -> dict[str, Statistics]:
        """For each dataset, statistics of the clips that appear in any run."""
        clips: defaultdict[str, dict[ClipKey, Row]] = defaultdict(dict)
        for run in self.runs:
            clips[run.data] |= run.clips
        found = {}
        for name, data in {run.data: run.source.about.data for run in self.runs}.items():
            labels = [(row.call, row.text, row.dictionary) for row in clips[name].values()]
            seconds = data.built.source_seconds if data.built else None
            found[name] = Statistics.of(labels, seconds if len(labels) == data.clips else None)
        return found

    @property
    def built(self) -> dict[str, Provenance]:
        return {run.data: how for run in self.runs if (how := run.source.about.data.built)}

    @cached_property
    def differences(self) -> dict[str, list[str]]:
        return {run.system: run.differences() for run in self.runs}

    @property
    def comparable_with_published(self) -> bool:
        published = {key for r in self.runs if r.source.about.data.published for key in r.clips}
        return self.rules == "openbench" and all(r.clips.keys() <= published for r in self.runs)

    @property
    def has_intervals(self) -> bool:
        return any(rate.interval for run in self.runs for rate in run.rates.values())

    @property
    def assumes_calls(self) -> bool:
        """Whether some clips have no `file_id`, so that each counts as a call of its own."""
        runs = (run for run in self.runs if run.calls > 1)
        return any(not r.file_id and r.call == r.id for run in runs for r in run.clips.values())

    def without_list(self, run: Run) -> Run | None:
        """The same system's run under `none`, which shows what a list changed."""
        baseline = (r for r in self.runs if (r.system, r.context) == (run.system, "none"))
        return next(baseline, None) if run.has_list else None

    def between_systems(self) -> list[PairedDifference]:
        """Each pair of systems under the same context, with the higher keyword F first."""
        ranked = sorted(
            self.runs, key=lambda r: (context_order(r.context), r.score.f or 0), reverse=True
        )
        return self._compared((a, b) for a, b in combinations(ranked, 2) if a.context == b.context)

    def with_and_without_list(self) -> list[PairedDifference]:
        return self._compared((r, base) for r in self.runs if (base := self.without_list(r)))

    def against(self, system: str, context: str | None = None) -> list[PairedDifference]:
        """Each run minus the baseline `system`'s run under `context`, or else under its own."""
        baselines = {run.context: run for run in self.runs if run.system == system}
        if not baselines:
            raise UsageError(f"the baseline must be one of {self.systems}, not {system!r}")
        if context and context not in baselines:
            raise UsageError(f"{system} has runs under {', '.join(baselines)}, not {context!r}")
        pairs = ((run, baselines.get(context or run.context)) for run in self.runs)
        return self._compared((run, base) for run, base in pairs if base and base is not run)

    def _compared(self, pairs: Iterable[tuple[Run, Run]]) -> list[PairedDifference]:
        found = []
        for first, second in pairs:
            if shared := sorted(first.clips.keys() & second.clips.keys()):
                # Runs may name different calls. Take the fewer, whichever run comes first.
                named = ([run.clips[key].call for key in shared] for run in (first, second))
                calls = dict(zip(shared, min(named, key=lambda c: (len(set(c)), c)), strict=True))
                ours, theirs = (
                    _by_call((calls[key], each) for key, each in self._beside(run, other))
                    for run, other in ((first, second), (second, first))
                )
                found.append(PairedDifference(first, second, len(shared), difference(ours, theirs)))
        return found

    def _beside(self, run: Run, other: Run) -> Iterator[tuple[ClipKey, Score]]:
        """`run`'s score on each clip that `other` has too, on the terms of both."""
        for row, assessment in run.results:
            if twin := other.clips.get(key := clip_key(row)):
                ours, theirs = run.terms(row), other.terms(twin)
                if ours == theirs or set(ours) >= set(theirs):
                    yield key, assessment.score
                else:
                    yield key, score(row.text, row.hypothesis, ours + theirs, rules=self.rules)

    @cached_property
    def changes(self) -> dict[Run, dict[ClipKey, ClipChange]]:
        """For each run with a list, how each clip differs from the same system's with no list."""
        pairs = ((run, base) for run in self.runs if (base := self.without_list(run)))
        return {run: found for run, base in pairs if (found := dict(self._changes(run, base)))}

    def _changes(self, run: Run, base: Run) -> Iterator[tuple[ClipKey, ClipChange]]:
        for key, row in run.clips.items():
            # A failure on either side says nothing about the list.
            if (plain := base.clips.get(key)) and not (row.error or plain.error):
                terms = (row.keywords or ()) if is_scored_globally(run.context) else row.dictionary
                yield key, compare(row.text, plain.hypothesis, row.hypothesis, terms, self.rules)

    def damage(self, run: Run) -> Damage:
        return total(change.damage for change in self.changes[run].values())

    def harm(self, run: Run) -> Estimate:
        """Words that were right with no list and are wrong with it, per 1,000 reference words."""
        calls = defaultdict(list)
        for key, change in self.changes.get(run, {}).items():
            calls[run.clips[key].call].append(change.damage)
        totals = (total(calls[call]) for call in sorted(calls))
        return per_thousand([(each.broken, each.words) for each in totals])

    def lookalikes_written(self) -> Iterator[str]:
        """A sentence for each system: how many look-alikes it wrote, and true terms it lost."""
        for run in (run for run in self.runs if run.context == "lookalike"):
            rows = [row for row in run.clips.values() if row.error is None]
            listed = sum(len(row.lookalikes) for row in rows)
            written = sum(self._score(row, term).fp > 0 for row in rows for term in row.lookalikes)
            line = f"{run.system} wrote {written} of {listed} look-alikes"
            if base := self.without_list(run):
                kept = [
                    self._score(row, term).tp >= right
                    for row in rows
                    if (plain := base.clips.get(clip_key(row)))
                    for term in row.dictionary
                    if (right := self._score(plain, term).tp)
                ]
                line += f", and lost {kept.count(False)} of {len(kept)} terms that it had right"
                line += " with no list"
            yield f"{line}."

    def _score(self, row: Row, term: str) -> Score:
        return score(row.text, row.hypothesis, [term], rules=self.rules)

    def cautions(self) -> Iterator[str]:
        """What a reader must know before trusting the figures."""
        for run in self.runs:
            yield from run.cautions()
        for name, about in {run.data: run.source.about for run in self.runs}.items():
            # The hub's cache is taken on trust, so a copy there may hold other clips.
            is_benchmark = about.data.published and about.data.clips == PUBLISHED_TEST_CLIPS
            if about.paper and not is_benchmark:
                split = f"the published test split of {PUBLISHED_TEST_CLIPS} clips"
                yield f"{name} is not {split}: these are not the benchmark's scores."
        partial = defaultdict(list)
        for run in self.runs:
            if run.missing:
                partial[len(run.results), run.missing].append(f"{run.system}, {run.context}")
        for (clips, missing), names in partial.items():
            whose = "" if len(names) == len(self.runs) else f": {'; '.join(names)}"
            yield f"Only {clips} of the dataset's {clips + missing} clips were run{whose}."
        if any(run.clips.keys() != self.runs[0].clips.keys() for run in self.runs):
            yield "The runs cover different clips: compare them by the page's paired differences."
        if (calls := min(run.calls for run in self.runs)) == 1:
            yield "A run whose clips all come from one call has no intervals."
        elif calls < FEW_CALLS:
            yield f"A run of only {calls} calls has wide intervals, and no significant difference."


def build_report(results: Sequence[Path], rules: RuleName | None) -> Report:
    """Score the results. `rules` defaults to `openbench` if all come from `bench --paper`."""
    sources = [read_source(path) for path in {path.resolve(): path for path in results}.values()]
    rules = rules or ("openbench" if all(each.about.paper for each in sources) else "paper")
    stated = [_with_run_names(source) for source in sources]
    groups = [
        (source, key, pairs)
        for source, given, completed in zip(sources, stated, on_same_lists(stated), strict=True)
        for key, pairs in _grouped(given, completed).items()
    ]
    clashing = {key[0] for key, count in Counter(key for _, key, _ in groups).items() if count > 1}
    runs = []
    for source, (system, context), pairs in groups:
        name = f"{system} ({_short_name(source, sources)})" if system in clashing else system
        terms = scored_list(context)
        try:
            assessed = [(row, row.assess(terms, rules)) for _, row in pairs]
        except InputError as error:
            raise InputError(f"{source.path}: {error}") from error
        widened = sum(
            set(given.listed(terms)) != set(row.listed(terms))
            for given, row in pairs
            if terms == "local" or given.keywords is not None
        )
        runs.append(Run(name, context, assessed, source, system, widened))
    order = [run.system for run in runs]
    runs.sort(key=lambda run: (order.index(run.system), context_order(run.context)))
    return Report(runs, rules)


def _by_call(scores: Iterable[tuple[str, Score]]) -> list[Score]:
    """Each call's total, in order of the calls' names."""
    calls: defaultdict[str, Score] = defaultdict(Score)
    for call, each in scores:
        calls[call] += each
    return [calls[call] for call in sorted(calls)]


def _with_run_names(source: ResultSet) -> list[Row]:
    """The rows, each with a system, and with its context in the one stored spelling."""
    rows, unnamed = [], source.path.resolve().stem
    for row in source.rows:
        stated = (row.context or "").strip().lower() or UNSTATED
        if not (context := UNSTATED if stated == UNSTATED else context_named(stated)):
            raise InputError(
                f"{source.path}: row {row.id!r}: 'context' must be {FORMS}, not {row.context!r}"
            )
        rows.append(replace(row, system=row.system or unnamed, context=context))
    return rows


def _grouped(
    given: Sequence[Row], completed: Sequence[Row]
) -> dict[tuple[str, str], list[tuple[Row, Row]]]:
    """By system and context, each row as it was given and as it is scored."""
    groups = defaultdict(list)
    for before, row in zip(given, completed, strict=True):
        groups[str(row.system), str(row.context)].append((before, row))
    return groups


def _short_name(source: ResultSet, among: Collection[ResultSet]) -> str:
    name = source.path.resolve().name
    unique = sum(other.path.resolve().name == name for other in among) == 1
    return name if unique else str(source.path)
