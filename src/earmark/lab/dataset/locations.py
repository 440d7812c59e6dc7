"""Resolve a path or a hub id to the files of one split."""

import logging
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from earmark.errors import InputError, UsageError
from earmark.models.store import download

log = logging.getLogger(__name__)

PUBLISHED = "argmaxinc/contextual-earnings22"
PUBLISHED_REVISION = "59d7f94771cc197984d8038e494c83abeff87282"
PUBLISHED_TEST_CLIPS = 772
PUBLISHED_TEST_SHA256 = "4d43471525d8df72930629da0b3dfe20d03b5442f04fd7abedf9df9d301661ec"
MANIFEST_SUFFIXES = (".jsonl", ".json", ".ndjson")
STALE_MARKER = Path(".earmark", "behind")
"""In a built folder, a file that exists while the Parquet files lack the latest changes."""

_HUB_ID = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>[\w./-]+))?")
_DEVELOPMENT = ("dev", "validation")


@dataclass(frozen=True)
class Location:
    name: str
    files: tuple[Path, ...]
    split: str | None = None
    """`None` for a single file, which is taken as given."""
    revision: str | None = None


def locate(given: str, split: str) -> Location:
    if not re.fullmatch(r"[\w.-]+", split):
        raise UsageError(f"a split is a name such as test or dev, not {split!r}")
    path = Path(given)
    try:
        folder = path if path.is_dir() else path.parent
        if (folder / STALE_MARKER).exists():
            log.warning(
                "%s: its Parquet files lack the latest changes; "
                "`earmark review` or `earmark build` writes them again",
                folder,
            )
        if path.is_dir():
            return Location(path.resolve().name, _split_files(path, split, given), split)
        if path.exists():
            return Location(path.name, (path,))
        # A mistyped path must not turn into a request to the hub.
        is_path = path.suffix.lower() in (".parquet", *MANIFEST_SUFFIXES) or path.parent.is_dir()
    except OSError as error:
        raise InputError(f"{given}: {error.strerror}") from error
    hub_id = _HUB_ID.fullmatch(given)
    if hub_id is None or (is_path and hub_id["repo"].lower() != PUBLISHED):
        raise InputError(f"{given}: no such file or folder")
    repo, revision = hub_id["repo"], hub_id["revision"]
    if repo.lower() == PUBLISHED:
        repo, revision = PUBLISHED, revision or PUBLISHED_REVISION
    log.info("Fetching the %s split of %s.", split, repo)
    folder = download(repo, revision, _layouts(split), "dataset")
    # The hub's cache names each snapshot for its commit.
    return Location(repo, _split_files(folder, split, given), split, folder.name)


def _layouts(split: str) -> list[str]:
    """Where a split's Parquet files may be: as `earmark build` and as the hub lay them out."""
    names = dict.fromkeys([split, *_DEVELOPMENT] if split in _DEVELOPMENT else [split])
    return [
        f"{folder}{name}{shard}.parquet"
        for name in names
        for folder in ("", "data/")
        for shard in ("", "-[0-9]*")
    ]


def _split_files(folder: Path, split: str, given: str) -> tuple[Path, ...]:
    paths = sorted([*folder.glob("*.*"), *folder.glob("data/*.*")])
    present = {path.relative_to(folder).as_posix(): path for path in paths}
    for layout in _layouts(split.lower()):
        if files := [path for name, path in present.items() if fnmatchcase(name.lower(), layout)]:
            _check_shards(files, given)
            return tuple(files)
    others = [name for name in present if name.lower().endswith((".parquet", *MANIFEST_SUFFIXES))]
    found = f"; name a split or a file that it has: {', '.join(others[:5])}" if others else ""
    raise InputError(
        f"{given}: no {split} split ({split}.parquet or data/{split}-00000-of-N.parquet){found}"
    )


def _check_shards(files: list[Path], given: str) -> None:
    declared = re.search(r"-\d+-of-(\d+)", files[0].name)
    if declared and int(declared[1]) != len(files):
        raise InputError(
            f"{given}: {files[0].name} is one of {int(declared[1])} files, "
            f"but the split has {len(files)}"
        )
