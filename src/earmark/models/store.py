"""Downloading checkpoints, and the cache of converted models.

A model is converted in a temporary folder and then renamed, so the cache never holds half of one.
"""

import errno
import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from earmark.errors import EarmarkError, InputError, ModelError, OutOfMemoryError
from earmark.files import home, write_atomically
from earmark.models import manifest

log = logging.getLogger(__name__)

_HASHED = ("*.safetensors", "pytorch_model*.bin", "*config.json", "tokenizer.json", "vocab.json")


@dataclass(frozen=True)
class Checkpoint:
    """Where weights come from: a Hugging Face id and revision, or a local folder or file."""

    location: str
    revision: str | None = None

    def __str__(self) -> str:
        return f"{self.location}@{self.revision}" if self.revision else self.location

    @property
    def path(self) -> Path | None:
        path = Path(self.location)
        return path if path.is_absolute() and _is_local(self.location) else None

    def unless(self, model: str | None) -> "Checkpoint":
        """The checkpoint that a `--model` value names, or this one if there is no value."""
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
    """A hash of a local checkpoint's weights, config and tokenizer. None for a hub id.

    A path does not identify a model, since training may overwrite it. The hash is cached, and the
    files are read again only when their sizes or times change.
    """
    if model is None or not _is_local(model):
        return None
    source = Path(model).resolve()
    paths, cached = _hashed_files(source), home() / "digests" / f"{_digest(str(source))}.json"
    try:
        state = _digest([_state(path) for path in paths])
        with suppress(OSError, ValueError, KeyError, TypeError):
            return str(json.loads(cached.read_bytes())[state])
        digest = _digest([(path.name, manifest.file_digest(path)) for path in paths])
    except OSError as error:
        raise ModelError(f"{error.filename or source}: cannot read: {error.strerror}") from error
    with suppress(EarmarkError):
        write_atomically(cached, json.dumps({state: digest}))
    return digest


def _hashed_files(source: Path) -> list[Path]:
    if source.is_file():
        return [source]
    archives = () if (source / "model.safetensors").exists() else ("*.nemo",)
    return sorted(path for pattern in _HASHED + archives for path in source.glob(pattern))


def _state(path: Path) -> tuple[object, ...]:
    status = path.stat()
    # With ctime, since a copy such as `cp -p` can keep the size and mtime of what it replaces.
    return path.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Recipe:
    """How to convert a checkpoint. Raise `version` whenever the output changes.

    The version is part of the folder's name, so users then get a new conversion.
    """

    name: str
    version: int
    files: Sequence[str]
    """Glob patterns for the files to download."""
    convert: Callable[[Path, Path], None]
    """Takes the checkpoint's folder or file, and an empty folder to write the model into."""
    fallback_files: Sequence[str] = ()
    """What to download as well if the repository has no weights in safetensors."""
    check: Callable[[Checkpoint], object] = lambda checkpoint: None
    """Raises if the checkpoint is of another architecture. It runs before `files` are fetched."""


def converted(checkpoint: Checkpoint, recipe: Recipe) -> Path:
    """The cached folder that `recipe` makes from `checkpoint`. It is made on first use."""
    folder = home() / "models" / f"{_folder_name(checkpoint)}--{recipe.name}-{recipe.version}"
    if not folder.is_dir():
        _make(folder, checkpoint, recipe)
    manifest.check(folder)
    return folder


def _make(folder: Path, checkpoint: Checkpoint, recipe: Recipe) -> None:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                recipe.check(checkpoint)
                source = checkpoint.path or _fetch(checkpoint, recipe)
                log.info("Converting %s; this is done once.", checkpoint.location)
                with _drafting(folder) as draft:
                    recipe.convert(source, draft)
    except (OSError, MemoryError) as error:
        if isinstance(error, MemoryError) or error.errno == errno.ENOMEM:
            raise OutOfMemoryError(f"{checkpoint.location}: out of memory converting it") from error
        raise ModelError(f"{checkpoint.location}: cannot convert: {error}") from error


@contextmanager
def _drafting(folder: Path) -> Iterator[Path]:
    """Yield an empty folder. On success, sync it, add a manifest and rename it to `folder`."""
    draft = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(draft, ignore_errors=True)  # Left by a killed conversion.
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


def _fetch(checkpoint: Checkpoint, recipe: Recipe) -> Path:
    log.info("Fetching %s.", checkpoint.location)
    folder = download(checkpoint.location, checkpoint.revision, list(recipe.files))
    if recipe.fallback_files and not any(folder.glob("model*.safetensors")):
        return download(checkpoint.location, checkpoint.revision, list(recipe.fallback_files))
    return folder


def download(repo: str, revision: str | None, files: list[str], kind: str = "model") -> Path:
    """Download the files that match the patterns `files`, and return their folder.

    `kind` is `model` or `dataset`.
    """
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
