"""NeMo-style manifests: a JSON object a line, each naming a recording or a stretch of one."""

import math
from pathlib import Path, PurePosixPath

from earmark.jsonl import Record, read_records
from earmark.lab.dataset.clip_audio import AudioSpan

_PATH_KEYS = ("audio_filepath", "audio_path", "audio")


def read_manifest(path: Path) -> tuple[list[Record], list[AudioSpan], list[str]]:
    """The rows, each row's audio, and the name of each row's recording."""
    records = list(read_records(path))
    names = [_audio_name(record) for record in records]
    # Use `duration` only for recordings that have an `offset`. Otherwise it is rounded, and
    # cutting to it would lose speech.
    cut = {
        name
        for name, record in zip(names, records, strict=True)
        if _seconds(record, "offset") is not None
    }
    spans = []
    for name, record in zip(names, records, strict=True):
        span = AudioSpan(find_audio(name, path.parent))
        if name in cut:
            # NeMo writes a duration of 0 for "to the end".
            offset, duration = _seconds(record, "offset"), _seconds(record, "duration")
            span = AudioSpan(span.source, offset or 0.0, duration or None)
        spans.append(span)
    paths = map(PurePosixPath, names)
    return records, spans, [str(path).removesuffix(path.suffix) for path in paths]


def find_audio(name: str, folder: Path) -> Path:
    """Look in `folder` first and then, as NeMo does, in the current folder."""
    beside, here = folder / name, Path(name)
    try:
        return here if not beside.exists() and here.exists() else beside
    except OSError:  # Reading it will say why, and fail only its own clip.
        return beside


def _audio_name(record: Record) -> str:
    key = next((key for key in _PATH_KEYS if record.fields.get(key) is not None), _PATH_KEYS[0])
    name = record.text(key).strip().replace("\\", "/")
    if not name or "\0" in name:
        raise record.error(f"{key!r} must be the path of a recording")
    return name


def _seconds(record: Record, key: str) -> float | None:
    value = record.fields.get(key)
    if value is None or value == "":
        return None
    try:
        seconds = float(str(value))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < 1e9:
        raise record.error(f"{key!r} must be a number of seconds, such as 12.5, not {value!r:.40}")
    return seconds
