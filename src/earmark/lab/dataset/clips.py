"""A clip's labels, from the rows of a Parquet file or a manifest."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from earmark.jsonl import Record
from earmark.scoring.rows import call_of, union_by_call
from earmark.scoring.scorer import assess

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Clip:
    id: str
    file_id: str
    text: str
    dictionary: tuple[str, ...]
    """The local list: the terms said in this clip."""
    keywords: tuple[str, ...]
    """The global list: the terms of the whole call."""

    @property
    def call(self) -> str:
        return call_of(self.file_id)


def read_clips(records: Sequence[Record], name: str, recordings: Sequence[str] = ()) -> list[Clip]:
    """One clip for each record. A missing local or global list is derived from the other."""
    clips = [
        _clip(record, number, recording)
        for number, (record, recording) in enumerate(zip_longest(records, recordings))
    ]
    _check_ids(clips, records)
    by_call = union_by_call((clip.call, clip.dictionary) for clip in clips)
    for number, (clip, record) in enumerate(zip(clips, records, strict=True)):
        if record.fields.get("keywords") is None:
            clips[number] = replace(clip, keywords=by_call[clip.call])
        elif "dictionary" not in record.fields:
            said = assess(clip.text, clip.text, clip.keywords).mentions
            clips[number] = replace(clip, dictionary=tuple(dict.fromkeys(m.term for m in said)))
    _warn_of_odd_lists(clips, name)
    return clips


def _clip(record: Record, number: int, recording: str | None) -> Clip:
    identifier = record.optional_text("id") or str(number)
    return Clip(
        identifier,
        record.optional_text("file_id") or recording or identifier,
        _reference(record),
        _terms(record, "dictionary"),
        _terms(record, "keywords"),
    )


def _reference(record: Record) -> str:
    if record.fields.get("text") is not None:
        return record.text("text")
    if isinstance(record.fields.get("transcript"), str):
        return record.text("transcript")
    if (words := record.optional_texts("transcript")) is not None:
        return " ".join(words)
    if "text" not in record.fields:
        return record.text("text")  # Fails, naming the fields that there are.
    log.warning("%s: 'text' is null, so every word heard counts as an error", record.where)
    return ""


def _terms(record: Record, key: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, record.optional_texts(key) or ())))


def _check_ids(clips: Sequence[Clip], records: Sequence[Record]) -> None:
    seen: dict[str, Record] = {}
    for clip, record in zip(clips, records, strict=True):
        if (first := seen.setdefault(clip.id, record)) is not record:
            raise record.error(f"the id {clip.id!r} is already that of {first.where}")


def _warn_of_odd_lists(clips: Sequence[Clip], name: str) -> None:
    if not any(clip.dictionary or clip.keywords for clip in clips):
        log.warning("%s: no clip has a 'dictionary' or 'keywords', so only WER is measured", name)
    # A dataset related to the published one uses the two column names the other way round.
    elif 2 * sum(set(clip.keywords) < set(clip.dictionary) for clip in clips) > len(clips):
        log.warning(
            "%s: the lists look swapped: 'dictionary' should hold the clip's own terms, "
            "and 'keywords' those of its whole call",
            name,
        )
