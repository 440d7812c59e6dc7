"""A bench folder: results saved as they arrive, beside a record of what produced them."""

import json
import os
import re
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from earmark.errors import EarmarkError, InputError, UsageError
from earmark.files import read_text, write_atomically
from earmark.jsonl import Record, parse_records
from earmark.scoring import Row
from earmark.systems.names import split_name

RECORD = "bench.json"
RESULTS = "results.jsonl"
_REPLACED, _REDO = "results-replaced.jsonl", ".redo"
_DERIVED = ("summary.json", "report.html")
_FORMAT = 1


def read_folder(path: Path) -> tuple[dict[str, Any], list[Row]]:
    """What produced a folder's results, and the results."""
    return _read_record(path), _rows(_read_results(path))


class Folder:
    """A bench folder that this process alone is writing to."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._record: dict[str, Any] = {"format": _FORMAT, "data": {}, "systems": {}}
        if (path / RECORD).exists():
            self._record = _read_record(path)
            for draft in path.glob("audio/.*.part"):  # Left by a kill.
                draft.unlink()
        stored = _read_results(path)
        self.rows = _rows(stored)
        self._lines = [_line(record.fields) for record in stored]

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator["Folder"]:
        lock = FileLock(path / ".lock", timeout=0)
        try:
            if not (path / RECORD).exists():
                for name in (RESULTS, *_DERIVED):
                    if (path / name).exists():
                        raise UsageError(f"{path}: holds a {name} that is not from a bench run")
            path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise EarmarkError(f"{path}: another run is writing to this folder") from None
        except OSError as error:
            raise EarmarkError(f"{path}: cannot write: {error.strerror}") from error
        try:
            yield cls(path)
        finally:
            lock.release()

    @cached_property
    def redo(self) -> "Folder":
        """Where a system's new results gather, so that its old ones stay until all are in."""
        return Folder(self.path / _REDO)

    def rows_of(self, system: str) -> list[Row]:
        return [row for row in self.rows if row.system == system]

    def check_system(self, name: str, identity: Mapping[str, object]) -> None:
        """Refuse to mix results of two models or settings. Failed results do not count."""
        if any(not row.error for row in self.rows_of(name)) and (
            change := self.change(name, identity)
        ):
            raise UsageError(
                f"{self.path}: holds results of {name} with {change}; "
                f"choose another --out, or replace them with --redo {name}"
            )

    def set_aside_outdated(self, system: str) -> Path | None:
        """Move results that another version of Earmark made to a file, which is returned."""
        made_by = self._record["systems"].get(system, {}).get("earmark")
        if made_by == version("earmark") or not self.rows_of(system):
            return None
        return self.set_aside(system, f"results-{re.sub(r'[^0-9A-Za-z.]', '', str(made_by))}.jsonl")

    def from_other_source(self, system: str, source: object) -> list[str]:
        """The variants of a user's own system or method whose results came from other code."""
        return [
            name
            for name, about in self._record["systems"].items()
            if split_name(name)[0] == system
            and about["identity"].get("source", source) != source
            and self.rows_of(name)
        ]

    def set_aside(self, system: str, name: str = _REPLACED) -> Path:
        """Move a system's results to a file, which keeps the last result of each clip and list."""
        path, stored = self.path / name, {}
        earlier = list(parse_records(read_text(path), str(path))) if path.exists() else []
        pairs = zip(_rows(earlier), (_line(record.fields) for record in earlier), strict=True)
        for row, line in [*pairs, *self._results(system)]:
            if (key := (row.system, row.context, row.id)) not in stored or not row.error:
                stored[key] = line
        write_atomically(path, "".join(stored.values()))
        self.drop(system)
        return path

    def drop(self, system: str) -> None:
        pairs = zip(self.rows, self._lines, strict=True)
        self._keep([(row, line) for row, line in pairs if row.system != system])

    def finish_redo(self, system: str) -> None:
        """Put the new results in the place of the old. After a kill it can be done again."""
        redo = self.redo
        if self.rows_of(system):
            self.set_aside(system)
        self._record["systems"][system] = redo._record["systems"][system]
        self._describe_data(redo._record["data"], redo._record.get("draws", {}))
        self._keep([*zip(self.rows, self._lines, strict=True), *redo._results(system)])
        redo.drop(system)
        if not redo.rows:
            shutil.rmtree(redo.path, ignore_errors=True)

    def begin(
        self,
        system: str,
        identity: Mapping[str, object],
        note: str | None,
        data: Mapping[str, object],
        draws: Mapping[str, object],
        redone: Collection[tuple[str, str | None]],
    ) -> None:
        """Drop the failures to be redone, by (clip id, context). Safe to kill at any time."""
        same = not self.change(system, identity)
        kept = [
            (row, line)
            for row, line in zip(self.rows, self._lines, strict=True)
            if not (row.system == system and row.error)
            or (same and (row.id, row.context) not in redone)
        ]
        self._keep(kept)
        self._record["systems"][system] = {
            "identity": identity,
            "note": note,
            "earmark": version("earmark"),
        }
        self._describe_data(data, draws)

    def mark_as_paper(self) -> None:
        """Its reports then count by OpenBench's rules, unless others are asked for."""
        self._record["paper"] = True
        if (self.path / RECORD).exists():
            self._save_record()

    def add(self, results: Sequence[Mapping[str, object]]) -> None:
        lines = list(map(_line, results))
        try:
            with (self.path / RESULTS).open("ab") as file:
                file.write("".join(lines).encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise EarmarkError(f"{self.path / RESULTS}: cannot write: {error.strerror}") from error
        self._lines += lines
        self.rows += _rows([Record(RESULTS, result) for result in results])

    def _results(self, system: str) -> list[tuple[Row, str]]:
        pairs = zip(self.rows, self._lines, strict=True)
        return [(row, line) for row, line in pairs if row.system == system]

    def _describe_data(self, data: Mapping[str, object], draws: Mapping[str, object]) -> None:
        self._record["data"] = data
        if draws:
            self._record["draws"] = {**self._record.get("draws", {}), **draws}
        self._save_record()

    def _save_record(self) -> None:
        write_atomically(self.path / RECORD, json.dumps(self._record, indent=2) + "\n")

    def _keep(self, kept: Sequence[tuple[Row, str]]) -> None:
        self.rows, self._lines = [row for row, _ in kept], [line for _, line in kept]
        # A summary of other results than the folder holds would pass for the whole.
        for name in _DERIVED:
            (self.path / name).unlink(missing_ok=True)
        write_atomically(self.path / RESULTS, "".join(self._lines))

    def change(self, name: str, identity: Mapping[str, object]) -> str | None:
        """How a system differs from the stored one, other than in its source code."""
        stored = _flat(self._record["systems"].get(name, {}).get("identity", {}))
        given = _flat(json.loads(json.dumps(identity)))
        if "weights" not in stored:  # Made by an earlier version, so its results are redone.
            given.pop("weights", None)
        for key in (key for key in stored | given if key != "source"):
            was, now = (json.dumps(d[key]) if key in d else "unset" for d in (stored, given))
            if stored.get(key, ...) != given.get(key, ...):
                return f"{key} {was}, not {now}"
        return None


def _read_record(folder: Path) -> dict[str, Any]:
    path = folder / RECORD
    try:
        record = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON: {error}") from None
    match record:
        case {"format": int(version)} if version > _FORMAT:
            raise InputError(f"{path}: format {version} needs a newer Earmark")
        case {"format": 1, "data": dict(), "systems": dict(systems)} if isinstance(
            record.get("draws", {}), dict
        ) and all(
            isinstance(about, dict) and isinstance(about.get("identity"), dict)
            for about in systems.values()
        ):
            return dict(record)
    raise InputError(f"{path}: not the record of a bench run")


def _read_results(folder: Path) -> list[Record]:
    """A last line that a kill cut short is not a result."""
    path = folder / RESULTS
    if not path.exists():
        return []
    whole, newline, last = read_text(path).rpartition("\n")
    records = list(parse_records(whole + newline, str(path)))
    with suppress(InputError):
        records += list(parse_records(last, str(path)))
    return records


def _rows(records: Sequence[Record]) -> list[Row]:
    return [Row.from_record(record, number) for number, record in enumerate(records)]


def _line(fields: Mapping[str, object]) -> str:
    """In ASCII, so that no cut can fall inside a character and change the file's encoding."""
    return json.dumps(fields) + "\n"


def _flat(values: Mapping[str, object]) -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in values.items():
        inner = _flat(value) if isinstance(value, dict) else None
        flat |= {key: value} if inner is None else {f"{key}.{k}": v for k, v in inner.items()}
    return flat
