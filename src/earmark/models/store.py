"""The cache of converted models. A folder in it is whole, or it is not there."""

import errno
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from earmark.errors import InputError, ModelError, OutOfMemoryError
from earmark.files import home
from earmark.models import manifest
from earmark.models.local_weights import local_digest

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checkpoint:
    """A hub id, at a pinned revision where it is one of ours, or a local folder or file."""

    location: str
    revision: str | None = None

    def __str__(self) -> str:
        return f"{self.location}@{self.revision}" if self.revision else self.location

    @property
    def path(self) -> Path | None:
        path = Path(self.location)
        return path if path.is_absolute() and _is_local(self.location) else None

    def unless(self, model: str | None) -> "Checkpoint":
        """This checkpoint, or the one that the user asked for in its place."""
        if model is None or model == self.location:
            return self
        if _is_local(model):
            return Checkpoint(str(Path(model).resolve()))
        if model.endswith(".nemo"):
            raise ModelError(f"{model}: no such file")
        location, _, revision = model.partition("@")
        return Checkpoint(location, revision or None)


def _is_local(model: str) -> bool:
    return Path(model).is_dir() or Path(model).is_file()


def weights_digest(model: str | None) -> str | None:
    """What a local folder or file holds now. None for a hub id, which its revision identifies."""
    if model is None or not _is_local(model):
        return None
    return local_digest(Path(model).resolve(), home() / "digests")


@dataclass(frozen=True)
class Recipe:
    """A conversion. Raise its version whenever what it writes changes."""

    name: str
    version: int
    files: Sequence[str]
    """Patterns for what to download."""
    convert: Callable[[Path, Path], None]
    """Reads the checkpoint's folder or file, and writes into an empty one."""
    earlier: Sequence[int] = ()
    """Versions whose folders still run, the best first."""
    inspect: Callable[[Path], None] | None = None
    """Raises if a folder from before manifests is damaged."""
    otherwise: Sequence[str] = ()
    """Patterns for what to download from a repository that lacks one of `files`."""


def converted(checkpoint: Checkpoint, recipe: Recipe) -> Path:
    """The folder that the recipe made from the checkpoint, made now if need be."""
    stem = f"{_folder_name(checkpoint)}--{recipe.name}"
    folder, *older = (home() / "models" / f"{stem}-{n}" for n in (recipe.version, *recipe.earlier))
    if not folder.is_dir():
        usable = next(filter(Path.is_dir, older), None)
        try:
            # A machine that has all it needs may be offline, and must not wait for a network.
            _make(folder, checkpoint, recipe, offline=usable is not None)
        except ModelError:
            if usable is None:
                raise
            log.info("Using %s. Delete it to have a faster one fetched and made.", usable)
            folder = usable
    manifest.check(folder, recipe.inspect)
    return folder


def _make(folder: Path, checkpoint: Checkpoint, recipe: Recipe, offline: bool) -> None:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                source = _fetch(checkpoint, recipe, offline)
                log.info("Converting %s; this is done once.", checkpoint.location)
                with _drafting(folder) as draft:
                    recipe.convert(source, draft)
    except (OSError, MemoryError) as error:
        if isinstance(error, MemoryError) or error.errno == errno.ENOMEM:
            raise OutOfMemoryError(f"{checkpoint.location}: out of memory converting it") from error
        raise ModelError(f"{checkpoint.location}: cannot convert: {error}") from error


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
        manifest.write(draft)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _folder_name(checkpoint: Checkpoint) -> str:
    if source := checkpoint.path:
        return f"{source.name}--{weights_digest(str(source))}"
    revision = re.sub("^([0-9a-f]{12})[0-9a-f]{28}$", r"\1", checkpoint.revision or "main")
    return re.sub(r"[^\w.-]", "--", f"{checkpoint.location}/{revision}")


def _fetch(checkpoint: Checkpoint, recipe: Recipe, offline: bool) -> Path:
    if checkpoint.path:
        return checkpoint.path
    if offline:
        return _already_fetched(checkpoint, recipe.files)
    log.info("Fetching %s.", checkpoint.location)
    folder = download(checkpoint.location, checkpoint.revision, list(recipe.files))
    if recipe.otherwise and not all((folder / name).exists() for name in recipe.files):
        return download(checkpoint.location, checkpoint.revision, list(recipe.otherwise))
    return folder


def _already_fetched(checkpoint: Checkpoint, files: Sequence[str]) -> Path:
    from huggingface_hub import try_to_load_from_cache

    repo, revision = checkpoint.location, checkpoint.revision
    paths = [try_to_load_from_cache(repo, name, revision=revision) for name in files]
    if not all(isinstance(path, str) for path in paths):
        raise ModelError(f"{repo}: not in the hub's cache")
    return Path(str(paths[0])).parent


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
