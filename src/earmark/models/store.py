"""The cache of converted models. A folder in it is whole, or it is not there."""

import hashlib
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from earmark.errors import InputError, ModelError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checkpoint:
    """A hub id, at a pinned revision where it is one of ours, or a local folder."""

    location: str
    revision: str | None = None

    def __str__(self) -> str:
        return f"{self.location}@{self.revision}" if self.revision else self.location

    def unless(self, model: str | None) -> "Checkpoint":
        """This checkpoint, or the one that the user asked for in its place."""
        if model is None or model == self.location:
            return self
        if Path(model).is_dir():
            return Checkpoint(str(Path(model).resolve()))
        location, _, revision = model.partition("@")
        return Checkpoint(location, revision or None)


def home() -> Path:
    return Path(os.environ.get("EARMARK_HOME") or user_cache_path("earmark"))


def converted(
    checkpoint: Checkpoint, recipe: str, files: Sequence[str], convert: Callable[[Path, Path], None]
) -> Path:
    """The folder that `convert(source, target)` made from the checkpoint, made now if need be.

    `recipe` names the conversion and its version; `files` are patterns for what to download.
    """
    folder = home() / "models" / f"{_folder_name(checkpoint, files)}--{recipe}"
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                source = _fetch(checkpoint, files)
                log.info("Converting %s; this is done once.", checkpoint.location)
                with _drafting(folder) as draft:
                    convert(source, draft)
    except OSError as error:
        raise ModelError(f"{checkpoint.location}: cannot convert: {error}") from error
    return folder


@contextmanager
def _drafting(folder: Path) -> Iterator[Path]:
    """An empty folder that becomes `folder` once it is whole and on disk."""
    draft = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(draft, ignore_errors=True)  # What a killed process left.
    draft.mkdir()
    try:
        yield draft
        for path in filter(Path.is_file, draft.rglob("*")):
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _folder_name(checkpoint: Checkpoint, files: Sequence[str]) -> str:
    source = Path(checkpoint.location)
    if not (source.is_absolute() and source.is_dir()):
        revision = re.sub("^([0-9a-f]{12})[0-9a-f]{28}$", r"\1", checkpoint.revision or "main")
        return re.sub(r"[^\w.-]", "--", f"{checkpoint.location}/{revision}")
    # Weights that are trained again in the same place must be converted again.
    paths = sorted(path for pattern in files for path in source.glob(pattern))
    state = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return f"{source.name}--{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}"


def _fetch(checkpoint: Checkpoint, files: Sequence[str]) -> Path:
    source = Path(checkpoint.location)
    if source.is_absolute() and source.is_dir():
        return source
    log.info("Fetching %s.", checkpoint.location)
    return download(checkpoint.location, checkpoint.revision, list(files))


def download(repo: str, revision: str | None, files: list[str], kind: str = "model") -> Path:
    """The hub cache's folder for a model or a dataset. `files` are patterns for what to fetch."""
    from huggingface_hub import snapshot_download

    try:
        folder = snapshot_download(repo, repo_type=kind, revision=revision, allow_patterns=files)
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        problem = f"and cannot be downloaded: {cause}"
        if kind == "dataset":
            raise InputError(f"{repo}: not a file or folder, {problem}") from error
        raise ModelError(f"{repo}: not a folder, {problem}") from error
    return Path(folder)
