"""Reading results: a bench folder, or a file of `score` rows made elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ValidationError

from earmark.errors import InputError
from earmark.lab.bench.folder import RECORD, read_folder
from earmark.lab.dataset.provenance import Provenance
from earmark.scoring.rows import Row, read_rows


class DataRecord(BaseModel, extra="allow"):
    name: str | None = None
    split: str | None = None
    clips: int | None = None
    """How many the whole split has, whether or not they were run."""
    published: bool = False
    """Whether this is the published benchmark's test split."""
    built: Provenance | None = None


class SystemRecord(BaseModel):
    note: str | None = None
    identity: dict[str, object] = {}
    """The model and its settings."""


class BenchRecord(BaseModel):
    """The parts of a folder's `bench.json` that the report uses."""

    data: DataRecord = DataRecord()
    systems: dict[str, SystemRecord] = {}
    paper: bool = False
    """Whether `bench --paper` has run there."""


@dataclass(frozen=True)
class ResultSet:
    """The rows of one bench folder or file."""

    path: Path
    rows: Sequence[Row]
    about: BenchRecord = field(default_factory=BenchRecord)

    @property
    def folder(self) -> Path:
        return (self.path if self.path.is_dir() else self.path.parent).resolve()


def read_source(path: Path) -> ResultSet:
    if not path.is_dir():
        return ResultSet(path, read_rows(path))
    if not (path / RECORD).exists():
        raise InputError(f"{path}: not a bench folder (no {RECORD}); name files of rows one by one")
    record, rows = read_folder(path)
    if not rows:
        raise InputError(f"{path}: no results yet")
    try:
        return ResultSet(path, rows, BenchRecord.model_validate(record))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{path / RECORD}: {place}: {first['msg']}") from error
