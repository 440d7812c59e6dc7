"""Reading one split of a dataset, from Parquet files or from a NeMo-style manifest."""

import logging
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import ValidationError

import earmark.lab.dataset.locations as locations
from earmark.audio import Samples
from earmark.errors import InputError
from earmark.jsonl import Record, read_records
from earmark.lab.dataset.clip_audio import AudioSpan, decode, digests, sha256_of
from earmark.lab.dataset.clips import Clip, read_clips
from earmark.lab.dataset.provenance import METADATA_KEY, Provenance

log = logging.getLogger(__name__)

_T = TypeVar("_T")

# Other Parquet columns are ignored. A clip is all of its `audio`, whatever `audio_start`,
# `audio_end` and `duration` say, and rows with `is_flagged` count like any other.
_LABELS = ("id", "file_id", "text", "transcript", "dictionary", "keywords")

_PATH_KEYS = ("audio_filepath", "audio_path", "audio")


@dataclass(frozen=True)
class Dataset:
    location: locations.Location
    clips: list[Clip]
    _spans: Callable[[], Iterable[tuple[int, AudioSpan]]]
    """Each clip's index and audio, in the order that is cheapest to read."""
    provenance: Provenance | None = None

    def audio(self, clips: Iterable[Clip]) -> Iterator[tuple[Clip, Samples | InputError]]:
        """Yield each clip with its samples or its error, one at a time and in any order."""
        return self._read_each(decode, clips)

    def digests(self, clips: Iterable[Clip]) -> dict[str, str | None]:
        """A hash of each clip's audio, by id; `None` if it cannot be read."""
        return {clip.id: digest for clip, digest in self._read_each(digests, clips)}

    def describe(self) -> dict[str, object]:
        """What a bench folder records about the dataset."""
        return {
            "name": self.location.name,
            "split": self.location.split,
            "revision": self.location.revision,
            "clips": len(self.clips),
            "published": self._is_published(),
            **({"built": self.provenance.model_dump()} if self.provenance else {}),
        }

    def _is_published(self) -> bool:
        """Whether this is the test split that the published figures come from, or a copy."""
        where = self.location
        if (where.name, where.revision) == (locations.PUBLISHED, locations.PUBLISHED_REVISION):
            return where.split == "test"
        if len(self.clips) != locations.PUBLISHED_TEST_CLIPS:
            return False
        return sha256_of(where.files[0]) == locations.PUBLISHED_TEST_SHA256

    def _read_each(
        self, read: Callable[[Iterable[AudioSpan]], Iterator[_T]], clips: Iterable[Clip]
    ) -> Iterator[tuple[Clip, _T]]:
        wanted = {clip.id for clip in clips}
        order: deque[Clip] = deque()

        def spans() -> Iterator[AudioSpan]:
            source = iter(self._spans())
            while wanted:
                number, span = next(source)
                if (clip := self.clips[number]).id in wanted:
                    wanted.remove(clip.id)
                    order.append(clip)
                    yield span

        for result in read(spans()):
            yield order.popleft(), result


def open_dataset(given: str | Path, split: str = "test") -> Dataset:
    """Open a Parquet file, a manifest, or one split of a folder or of a dataset on the hub."""
    location = locations.locate(str(given), split)
    first = location.files[0]
    recordings: list[str] = []
    provenance = None
    if first.suffix.lower() in locations.MANIFEST_SUFFIXES:
        records, listed, recordings = _read_manifest(first)
        in_order = sorted(enumerate(listed), key=lambda pair: (pair[1].source, pair[1].offset))

        def spans() -> Iterable[tuple[int, AudioSpan]]:
            return in_order

    elif first.suffix.lower() in (".parquet", ".pq", ""):
        records = [record for file in location.files for record in _read_labels(file)]
        provenance = _read_provenance(first)
        # Follow no paths in a hub dataset: they could send local files to a hosted system.
        local = location.revision is None

        def spans() -> Iterable[tuple[int, AudioSpan]]:
            shards = (_read_audio(file, follow_paths=local) for file in location.files)
            return enumerate(chain.from_iterable(shards))

    else:
        raise InputError(f"{given}: a dataset is a .parquet file, a .jsonl manifest or a folder")
    if not records:
        raise InputError(f"{given}: no clips")
    return Dataset(location, read_clips(records, str(given), recordings), spans, provenance)


def _read_labels(path: Path) -> list[Record]:
    """The rows of a Parquet file, without their audio."""
    with _open_parquet(path) as (file, columns):
        if "audio" not in columns or not {"text", "transcript"} & columns.keys():
            has = ", ".join(columns.values())
            raise InputError(f"{path}: needs the columns audio and text; it has: {has}")
        labels = {key: columns[key] for key in _LABELS if key in columns}
        rows = file.read(list(labels.values())).to_pylist()
    return [
        Record(f"{path}, row {number}", {key: row[column] for key, column in labels.items()})
        for number, row in enumerate(rows)
    ]


def _read_provenance(path: Path) -> Provenance | None:
    with _open_parquet(path) as (file, _):
        stored = (file.schema_arrow.metadata or {}).get(METADATA_KEY.encode())
    try:
        return Provenance.model_validate_json(stored) if stored else None
    except ValidationError:
        log.warning("%s: its record of how it was built cannot be read", path)
        return None


def _read_audio(path: Path, *, follow_paths: bool) -> Iterator[AudioSpan]:
    """Each row's audio. A row with none gives empty bytes, so that only that clip fails."""
    with _open_parquet(path) as (file, columns):
        for batch in file.iter_batches(16, columns=[columns["audio"]], use_threads=False):
            for audio in batch.column(0).to_pylist():
                match audio:
                    case bytes(content) | {"bytes": bytes(content)} if content:
                        yield AudioSpan(content)
                    case str(name) | {"path": str(name)} if follow_paths and "\0" not in name:
                        yield AudioSpan(_find_audio(name.replace("\\", "/"), path.parent))
                    case _:
                        yield AudioSpan(b"")


@contextmanager
def _open_parquet(path: Path) -> Iterator[tuple[Any, dict[str, str]]]:
    """The file, and its columns by their trimmed, lower-case names."""
    try:
        # Without a buffer, a whole row group's audio is read at once.
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            names = file.schema_arrow.names
            columns = {name.strip().lower(): name for name in names}
            if len(columns) < len(names):
                raise InputError(f"{path}: two column names differ only in case or spacing")
            yield file, columns
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path}: not a readable Parquet file: {cause}") from error


def _read_manifest(path: Path) -> tuple[list[Record], list[AudioSpan], list[str]]:
    """A NeMo-style manifest's rows, each row's audio, and the name of each row's recording."""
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
        span = AudioSpan(_find_audio(name, path.parent))
        if name in cut:
            # NeMo writes a duration of 0 for "to the end".
            offset, duration = _seconds(record, "offset"), _seconds(record, "duration")
            span = AudioSpan(span.source, offset or 0.0, duration or None)
        spans.append(span)
    paths = map(PurePosixPath, names)
    return records, spans, [str(path).removesuffix(path.suffix) for path in paths]


def _find_audio(name: str, folder: Path) -> Path:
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
