"""Saved hypotheses: what `earmark score` reads, and what a bench folder holds."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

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
        )

    @property
    def call(self) -> str:
        return call_of(self.file_id or self.id)

    @property
    def has_gap(self) -> bool:
        """Whether the reference omits speech, where a correct name may count as a false alarm."""
        return bool(_GAP.search(self.text))

    def assess(
        self, terms: TermList, rules: RuleName = "paper", normalizer: Normalizer = "whisper"
    ) -> Assessment:
        use_local = terms == "local" or self.keywords is None
        listed = self.dictionary if use_local else self.keywords or ()
        listed += self.lookalikes + self.distractors
        try:
            return assess(self.text, self.hypothesis, listed, rules=rules, normalizer=normalizer)
        except InputError as error:
            raise InputError(f"row {self.id!r}: {error}") from error


def _drawn(record: Record, key: str, context: str) -> tuple[str, ...]:
    """The terms under `key`, if the row's context uses them. Otherwise the field is the user's."""
    applies = (record.optional_text("context") or "").strip().lower().startswith(context)
    return (record.optional_texts(key) or ()) if applies else ()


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


def with_global_lists(rows: Sequence[Row]) -> list[Row]:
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
    return [row.assess(terms, rules, normalizer).score for row in with_global_lists(rows)]


def score_file(path: Path, terms: TermList, *, rules: RuleName, normalizer: Normalizer) -> Score:
    """The pooled score of every row in a file."""
    rows = read_rows(path)
    if (runs := len({(row.system, row.context) for row in rows})) > 1:
        log.warning("%s: pooling %d runs; `earmark report` scores each apart", path, runs)
    if failed := sum(row.error is not None for row in rows):
        log.warning("%s: %d of %d rows hold an error and count as empty", path, failed, len(rows))
    try:
        scores = score_rows(rows, terms, rules=rules, normalizer=normalizer)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if doubtful := sum(score.fp for row, score in zip(rows, scores, strict=True) if row.has_gap):
        log.info("%s: false alarms in clips marked as partly inaudible: %d", path, doubtful)
    return sum(scores, Score())
