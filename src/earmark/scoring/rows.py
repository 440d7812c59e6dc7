"""Saved hypotheses: what `earmark score` reads, and what a bench folder holds."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from earmark.errors import InputError
from earmark.jsonl import Record, read_records
from earmark.scoring.counts import Score
from earmark.scoring.rules import Normalizer, RuleName
from earmark.scoring.scorer import Assessment, assess

log = logging.getLogger(__name__)

TermList = Literal["local", "global"]

# Earnings-22 has these tags both with and without their brackets.
_GAP = re.compile(r"\b(inaudible|unk)\b|[<\[(](crosstalk|foreign|unintelligible)", re.IGNORECASE)


def call_of(file_id: str) -> str:
    """`4329526_chunk0` and `4329526_chunk_86` are clips of one call."""
    return file_id.partition("_chunk")[0]


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    text: str
    hypothesis: str
    dictionary: tuple[str, ...]
    """The local list: the terms said in this clip."""
    keywords: tuple[str, ...] | None = None
    """The global list: the terms of the whole call."""
    file_id: str | None = None
    system: str | None = None
    context: str | None = None
    error: str | None = None
    """Why the system gave no hypothesis."""
    skipped_terms: int = 0
    """How many of its terms the system could not use."""
    audio: str | None = None
    """A copy of the clip, relative to the folder of the file that holds this row."""
    lookalikes: tuple[str, ...] = ()
    """Terms that were listed in the place of those said. They are scored too, as false alarms."""
    distractors: tuple[str, ...] = ()
    """Terms that were listed beside those said, and are scored likewise."""
    left_out: tuple[str, ...] = ()
    """Terms that are said and scored, and were kept off the list."""
    has_id: bool = True
    """Whether the file gave `id`. If not, it is the row's number."""

    @classmethod
    def from_record(cls, record: Record, number: int) -> "Row":
        """`number` counts the file's rows from 0, and stands in for a missing id."""
        error = record.optional_text("error") or None
        audio, skipped = record.fields.get("audio"), record.fields.get("skipped_terms")
        return cls(
            id=record.optional_text("id") or str(number),
            text=record.text("text"),
            hypothesis="" if error else _hypothesis(record),
            dictionary=record.texts("dictionary"),
            keywords=record.optional_texts("keywords"),
            file_id=record.optional_text("file_id"),
            system=record.optional_text("system"),
            context=record.optional_text("context"),
            error=error,
            skipped_terms=len(skipped) if isinstance(skipped, list) else 0,
            audio=audio if isinstance(audio, str) else None,
            lookalikes=record.optional_texts("lookalikes") or (),
            distractors=_drawn(record, "distractors", "distractors:"),
            left_out=_drawn(record, "left_out", "missing:"),
            has_id=bool(record.optional_text("id")),
        )

    @property
    def call(self) -> str:
        return call_of(self.file_id or self.id)

    @property
    def has_gap(self) -> bool:
        """Whether the reference omits speech, where a correct name may count as a false alarm."""
        return bool(_GAP.search(self.text))

    def listed(self, terms: TermList) -> tuple[str, ...]:
        """The terms to score."""
        use_local = terms == "local" or self.keywords is None
        listed = self.dictionary if use_local else self.keywords or ()
        return listed + self.lookalikes + self.distractors

    def assess(
        self, terms: TermList, rules: RuleName = "paper", normalizer: Normalizer = "whisper"
    ) -> Assessment:
        listed = self.listed(terms)
        try:
            return assess(self.text, self.hypothesis, listed, rules=rules, normalizer=normalizer)
        except InputError as error:
            raise InputError(f"row {self.id!r}: {error}") from error


def _drawn(record: Record, key: str, context: str) -> tuple[str, ...]:
    """The terms under `key`, if the row's context uses them. Otherwise the field is the user's."""
    applies = _tidy(record.optional_text("context")).startswith(context)
    return (record.optional_texts(key) or ()) if applies else ()


def _tidy(context: str | None) -> str:
    return (context or "").strip().lower()


def _hypothesis(record: Record) -> str:
    """A list holds one hypothesis for each chunk of the recording, so join them."""
    if isinstance(record.fields.get("hypothesis"), list):
        return " ".join(record.texts("hypothesis"))
    return record.text("hypothesis")


def read_rows(path: Path) -> list[Row]:
    rows = [Row.from_record(record, number) for number, record in enumerate(read_records(path))]
    if not rows:
        raise InputError(f"{path}: no rows")
    if repeats := len(rows) - len({(row.system, row.context, row.call, row.id) for row in rows}):
        log.warning("%s: %d of %d rows repeat an id; all are counted", path, repeats, len(rows))
    return rows


def union_by_call(local_lists: Iterable[tuple[str, Sequence[str]]]) -> dict[str, tuple[str, ...]]:
    """Each call's global list, from (call, local list) pairs."""
    unions: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for call, terms in local_lists:
        unions[call].update(dict.fromkeys(terms))
    return {call: tuple(terms) for call, terms in unions.items()}


def on_same_lists(files: Sequence[Sequence[Row]]) -> list[list[Row]]:
    """Complete the rows of each file, so that a clip has the same lists in every run of a context.

    A row with no `id`, `file_id` or `keywords` takes them from the clip's other rows. Where the
    rows of a clip and context list different terms, each gets them all.
    """
    files = _by_clip(files, lambda row: row.text, _with_id)
    files = _by_clip(files, lambda row: (row.id, row.text), _with_call)
    files = [_with_global_lists(rows) for rows in files]
    return _by_clip(files, lambda row: (row.id, row.text, _tidy(row.context)), _with_all_terms)


def _by_clip(
    files: Sequence[Sequence[Row]],
    key: Callable[[Row], Hashable],
    complete: Callable[[Sequence[Row]], Iterable[Row]],
) -> list[list[Row]]:
    """Pass the rows that share a key through `complete`, and put them back in their places."""
    groups = defaultdict(list)
    for row in chain.from_iterable(files):
        groups[key(row)].append(row)
    completed = {clip: iter(complete(rows)) for clip, rows in groups.items()}
    return [[next(completed[key(row)]) for row in rows] for rows in files]


def _with_id(rows: Sequence[Row]) -> Iterable[Row]:
    """A reference identifies a clip only if no other clip has it."""
    ids = {row.id for row in rows if row.has_id}
    runs = [(row.system, row.context) for row in rows if not row.has_id]
    if len(ids) != 1 or len(set(runs)) < len(runs):
        return rows
    return (row if row.has_id else replace(row, id=min(ids)) for row in rows)


def _with_call(rows: Sequence[Row]) -> Iterator[Row]:
    # If the rows disagree, `min` chooses without regard to their order.
    file_id = min((row.file_id for row in rows if row.file_id), default=None)
    keywords = min((row.keywords for row in rows if row.keywords is not None), default=None)
    for row in rows:
        listed = keywords if row.keywords is None else row.keywords
        yield replace(row, file_id=row.file_id or file_id, keywords=listed)


def _with_all_terms(rows: Sequence[Row]) -> Iterable[Row]:
    unions: dict[str, Any] = {}
    for field in ("dictionary", "keywords", "lookalikes", "distractors"):
        if len(lists := dict.fromkeys(getattr(row, field) for row in rows)) > 1:
            unions[field] = tuple(dict.fromkeys(chain.from_iterable(lists)))
    return (replace(row, **unions) if unions else row for row in rows)


def _with_global_lists(rows: Sequence[Row]) -> list[Row]:
    """Give each row that has no `keywords` the union of its call's local lists."""
    lists = union_by_call((row.call, row.dictionary) for row in rows)
    return [replace(row, keywords=lists[row.call]) if row.keywords is None else row for row in rows]


def score_rows(
    rows: Sequence[Row],
    terms: TermList = "local",
    *,
    rules: RuleName = "paper",
    normalizer: Normalizer = "whisper",
) -> list[Score]:
    """One score a row, on its local or its global list."""
    [rows] = on_same_lists([rows])
    return [row.assess(terms, rules, normalizer).score for row in rows]


def score_file(path: Path, terms: TermList, *, rules: RuleName, normalizer: Normalizer) -> Score:
    """The pooled score of every row in a file."""
    rows = read_rows(path)
    if (runs := len({(row.system, row.context) for row in rows})) > 1:
        log.warning("%s: pooling %d runs; `earmark report` scores each apart", path, runs)
    had_global = sum(_tidy(row.context).startswith(("global", "missing:")) for row in rows)
    if had_global and terms == "local":
        advice = "`--list global` scores them on it, as `earmark report` does"
        log.warning(
            "%s: %d of %d rows had the call's list; %s", path, had_global, len(rows), advice
        )
    if failed := sum(row.error is not None for row in rows):
        log.warning("%s: %d of %d rows hold an error and count as empty", path, failed, len(rows))
    try:
        scores = score_rows(rows, terms, rules=rules, normalizer=normalizer)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if doubtful := sum(score.fp for row, score in zip(rows, scores, strict=True) if row.has_gap):
        log.info("%s: false alarms in clips marked as partly inaudible: %d", path, doubtful)
    return sum(scores, Score())
