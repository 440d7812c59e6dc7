"""Reading and writing a built dataset's folder. Each file is replaced atomically."""

import logging
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, get_args

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from earmark.errors import EarmarkError, InputError, UsageError
from earmark.files import read_bytes, read_text, write_atomically
from earmark.lab.dataset.locations import STALE_MARKER
from earmark.lab.dataset.provenance import Provenance
from earmark.lab.dataset.workspace.export import (
    MAKER,
    dataset_card,
    review_summary,
    source_seconds,
    statistics_table,
    write_clips,
)
from earmark.lab.dataset.workspace.labels import Labelled, label
from earmark.lab.dataset.workspace.records import (
    BuiltCall,
    BuiltClip,
    BuiltFile,
    ClipEdit,
    EditsFile,
    Split,
)

log = logging.getLogger(__name__)

_StoredT = TypeVar("_StoredT", BuiltFile, EditsFile)
_WORK, _EDITS, _CARD = STALE_MARKER.parent, "edits.json", "README.md"
_BUILT = _WORK / "clips.json"


class Workspace:
    """A built dataset's folder, locked for this process. One thread may export as others edit."""

    def __init__(self, path: Path, built: BuiltFile) -> None:
        self.path = path
        self.emissions_cache = path / _WORK / "frames"
        self._lock = threading.Lock()
        stored = _read(path / _EDITS, EditsFile).edits if (path / _EDITS).exists() else []
        self._edits = {edit.key: edit for edit in stored}
        self.clips: dict[str, Labelled] = {}
        """By key. A change replaces the whole dictionary, so a reader needs no lock."""
        self._load(built)

    @classmethod
    @contextmanager
    def open(cls, path: Path, *, create: bool = False) -> Iterator["Workspace"]:
        lock = FileLock(path / _WORK / "lock", timeout=0)
        try:
            if not create and not (path / _BUILT).is_file():
                raise InputError(f"{path}: not a folder that `earmark build` has finished")
            _check_nothing_is_overwritten(path)
            (path / _WORK).mkdir(parents=True, exist_ok=True)
            lock.acquire()
            # With the lock held, every draft is from a killed run. `write_atomically` would leave
            # its own for ten minutes, and does not know of `split.part`.
            for draft in [*path.glob(f".{'?' * 32}.part"), *(path / _WORK).rglob("*.part")]:
                draft.unlink()
        except Timeout:
            raise EarmarkError(f"{path}: a build or a review is using this folder") from None
        except OSError as error:
            raise EarmarkError(f"{path}: cannot write: {error.strerror}") from error
        try:
            yield cls(path, BuiltFile(1, "", []) if create else _read(path / _BUILT, BuiltFile))
        finally:
            lock.release()

    @property
    def is_stale(self) -> bool:
        return (self.path / STALE_MARKER).exists()

    def audio(self, call: BuiltCall, clip: BuiltClip) -> Path:
        return self.path / _WORK / "audio" / f"{call.key(clip)}.flac"

    def reviewed_windows(self, call: BuiltCall) -> list[tuple[float, float]]:
        return [
            (edit.start, edit.end)
            for edit in self._edits.values()
            if (edit.call, edit.recording) == (call.name, call.recording)
        ]

    def replace_calls(
        self, calls: Sequence[BuiltCall], provenance: Provenance, *, prune: bool
    ) -> None:
        """Store a finished build and export it. `prune` deletes the audio of earlier clips."""
        built = BuiltFile(1, provenance.aligner, list(calls), provenance)
        if old := self._lacking_accepted_terms():
            # Recover these clips' terms from the old build, before it is replaced.
            with suppress(InputError):
                self._load(_read(self.path / _BUILT, BuiltFile))
            if old != self._lacking_accepted_terms():
                self._store_edits(self._edits)
        self._store(_BUILT, TypeAdapter(BuiltFile).dump_json(built))
        self._load(built)
        self.export()
        if lost := [edit for key, edit in self._edits.items() if key not in self.clips]:
            log.warning(
                "%s: %d of its edits are kept but not applied, since these recordings have "
                "changed or were not built: %s",
                *(self.path / _EDITS, len(lost), ", ".join(sorted({edit.call for edit in lost}))),
            )
        for file in (self.path / _WORK).glob("audio/*.flac") if prune else ():
            if file.stem not in self.clips:
                file.unlink()

    def save(self, key: str, edit: ClipEdit | None) -> None:
        """Store a clip's edit, or forget it. The Parquet files follow at the next `export`."""
        with self._lock:
            edits = {other: each for other, each in self._edits.items() if other != key}
            edits |= {key: edit} if edit else {}
            self._store_edits(edits)
            self.clips = self.clips | {
                clip.key: clip for clip in label(self.clips[key].call, edits)
            }

    def export(self) -> None:
        """Write the Parquet files and the card from the clips as they now stand."""
        clips = self.clips
        splits = _splits(clips)
        try:
            for split in get_args(Split):
                if split in splits:
                    self._write_split(split, splits[split])
                else:
                    (self.path / f"{split}.parquet").unlink(missing_ok=True)
            write_atomically(
                self.path / _CARD, dataset_card(splits, self._provenance, self.summary())
            )
            with self._lock:
                if self.clips is clips:
                    (self.path / STALE_MARKER).unlink(missing_ok=True)
        except OSError as error:
            raise EarmarkError(f"{self.path}: cannot write: {error.strerror}") from error

    def summary(self) -> str:
        review = review_summary(self.clips.values())
        return (
            f"{statistics_table(splits)}\n\n{review}" if (splits := _splits(self.clips)) else review
        )

    def _load(self, built: BuiltFile) -> None:
        self._provenance = built.provenance or Provenance(aligner=built.aligner)
        self.clips = {clip.key: clip for call in built.calls for clip in label(call, self._edits)}
        if old := self._lacking_accepted_terms() & self.clips.keys():
            for key in old:
                terms = self.clips[key].dictionary
                self._edits[key] = replace(self._edits[key], accepted_terms=terms)
            self._load(built)

    def _lacking_accepted_terms(self) -> set[str]:
        """The keys of accepted clips whose terms are not stored, as in edits saved by 0.1.0."""
        edits = (edit for edit in self._edits.values() if edit.verdict == "accepted")
        return {edit.key for edit in edits if edit.accepted_terms is None}

    def _store_edits(self, edits: dict[str, ClipEdit]) -> None:
        stored = EditsFile(1, sorted(edits.values(), key=lambda each: (each.call, each.start)))
        self._store(Path(_EDITS), TypeAdapter(EditsFile).dump_json(stored, indent=1))
        self._edits = edits

    def _store(self, name: Path, content: bytes) -> None:
        write_atomically(self.path / STALE_MARKER, "")
        write_atomically(self.path / name, content)

    def _write_split(self, split: Split, clips: Sequence[Labelled]) -> None:
        draft = self.path / _WORK / "split.part"
        provenance = self._provenance.model_copy(update={"source_seconds": source_seconds(clips)})
        with draft.open("wb") as file:
            write_clips(
                file, clips, provenance, lambda clip: read_bytes(self.audio(clip.call, clip.built))
            )
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path / f"{split}.parquet")


def _check_nothing_is_overwritten(path: Path) -> None:
    has_our_card = (path / _CARD).is_file() and MAKER.encode() in read_bytes(path / _CARD)
    if not (has_our_card or (path / _WORK).is_dir()):
        for name in (_CARD, *(f"{split}.parquet" for split in get_args(Split))):
            if (path / name).exists():
                raise UsageError(f"{path}: holds a {name} that is not from a build; choose another")


def _splits(clips: dict[str, Labelled]) -> dict[Split, list[Labelled]]:
    kept = [clip for clip in clips.values() if clip.verdict != "rejected"]
    splits = {name: [clip for clip in kept if clip.call.split == name] for name in get_args(Split)}
    return {name: own for name, own in splits.items() if own}


def _read(path: Path, kind: type[_StoredT]) -> _StoredT:
    try:
        return TypeAdapter(kind).validate_json(read_text(path))
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise InputError(f"{path}: damaged, or from a newer Earmark ({cause})") from None
