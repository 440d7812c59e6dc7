"""Earmark's JSON: the one format that holds a whole transcript, and so can be read back."""

import json
import re
from dataclasses import MISSING, asdict, fields
from datetime import date
from typing import Any, TypeVar

from earmark.errors import InputError
from earmark.files import Warn, decode_text, parse_json, warn_of
from earmark.transcript.reconciling import Checksums, checksums, in_step, reconciled
from earmark.transcript.records import (
    Correction,
    Mention,
    Segment,
    SkippedTerm,
    TranscriptRecord,
    Verdict,
    Word,
)

_RecordT = TypeVar("_RecordT", bound=TranscriptRecord)

_FORMAT = 1
_FIELDS = (
    *("system", "recording", "transcribed", "duration", "language", "style", "text", "words"),
    *("segments", "mentions", "corrections", "suggestions", "skipped_terms", "warnings"),
)
_LISTS = {
    "words": Word,
    "segments": Segment,
    "mentions": Mention,
    "corrections": Correction,
    "suggestions": Correction,
    "skipped_terms": SkippedTerm,
    "verdicts": Verdict,
}
_TIMES = ("start", "end", "duration")
_MAX_SECONDS = 1e9
_LONGEST_NAME = 1000  # Formats repeat it for each paragraph or word.
# A day of speech, the longest recording that is read, takes about 40 MB.
MAX_BYTES = 200_000_000
# In UTF-8 or UTF-16, with or without a byte-order mark.
_OPENS_OBJECT = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*\{")


def to_dict(transcript: TranscriptRecord) -> dict[str, Any]:
    transcript = in_step(transcript)
    values, sums = asdict(transcript), checksums(transcript)
    stored = {"format": _FORMAT} | {key: values[key] for key in _FIELDS}
    if transcript.verdicts:
        stored["verdicts"] = values["verdicts"]
    return stored | {"checksums": sums and sums._asdict()}


def to_json(transcript: TranscriptRecord) -> str:
    # A user's own system may time its words in numpy's floats.
    return json.dumps(to_dict(transcript), ensure_ascii=False, indent=2, default=float) + "\n"


def from_json(kind: type[_RecordT], data: bytes, name: str, warn: Warn | None = None) -> _RecordT:
    """Read a transcript, carrying a person's edits to every field. Unknown fields are ignored."""
    if not _OPENS_OBJECT.match(data):
        raise InputError(f"{name}: not a transcript in JSON, as `transcribe --format json` writes")
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: larger than {MAX_BYTES // 10**6} MB, the limit")
    stored = parse_json(decode_text(data, name, warn), name)
    version = stored.get("format", _FORMAT)
    if isinstance(version, int) and version > _FORMAT:
        raise InputError(f"{name}: is in format {version}, which needs a later Earmark")
    try:
        as_stored = kind(**_arguments(TranscriptRecord, stored, ""))
    except _MalformedError as error:
        raise InputError(f"{name}: not a transcript: {error}") from None
    try:
        transcript, notes = reconciled(as_stored, _stored_checksums(stored))
    except InputError as error:
        raise InputError(f"{name}: its edits contradict each other: {error}") from None
    for note in notes:
        warn_of(name, note, warn)
    return transcript


def _stored_checksums(stored: dict[str, Any]) -> Checksums | None:
    match stored.get("checksums"):
        case {"words": str(words), "segments": str(segments)}:
            return Checksums(words, segments)
    return None


class _MalformedError(Exception):
    pass


def _arguments(kind: type, stored: object, place: str) -> dict[str, Any]:
    if not isinstance(stored, dict):
        raise _MalformedError(f"{place} is not an object")
    found = {}
    for field in fields(kind):
        if (value := stored.get(field.name)) is not None:
            found[field.name] = _checked(field.name, value, f"{place}.{field.name}".lstrip("."))
        elif field.name == "id":
            found["id"] = None
        elif field.default is MISSING and field.default_factory is MISSING:
            raise _MalformedError(f'{place or "it"} has no "{field.name}"')
    return found


def _checked(key: str, value: Any, place: str) -> object:
    """Numbers are not converted, so that writing them again gives the same bytes."""
    if kind := _LISTS.get(key):
        if not isinstance(value, list):
            raise _MalformedError(f"{place} is not a list")
        return [kind(**_arguments(kind, each, f"{place}[{n}]")) for n, each in enumerate(value)]
    is_number = type(value) in (int, float)
    if key in _TIMES:
        expected, is_valid = "a time in seconds", is_number and abs(value) < _MAX_SECONDS
    elif key == "confidence":
        expected, is_valid = "a number", is_number
    elif key == "transcribed":
        expected, is_valid = "a date such as 2026-01-31", _is_date(value)
    elif key == "warnings":
        expected = "a list of sentences"
        is_valid = isinstance(value, list) and all(isinstance(each, str) for each in value)
    elif key == "speaker":
        expected = f"a name of up to {_LONGEST_NAME} characters"
        is_valid = isinstance(value, str) and len(value) <= _LONGEST_NAME
    else:
        expected, is_valid = "text", isinstance(value, str)
    if not is_valid:
        raise _MalformedError(f"{place} is not {expected}")
    return value


def _is_date(value: Any) -> bool:
    try:
        date.fromisoformat(value)
    except (TypeError, ValueError):
        return False
    return True
