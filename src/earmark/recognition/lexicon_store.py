"""Long lists, compiled, on disk. Any file here may be missing or damaged, and is then made anew."""

import gzip
import hashlib
import json
import logging
import os
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import earmark.biasing.search
import earmark.language
from earmark.biasing.search.compiling import Columns
from earmark.files import home
from earmark.language.protocol import Language
from earmark.vocabulary import Vocabulary

log = logging.getLogger(__name__)

OFF_SWITCH = "EARMARK_NO_LIST_CACHE"
MOST_FILES, MOST_BYTES, MOST_DAYS_UNUSED = 16, 100 * 10**6, 30
_DEPENDS_ON = ("earmark", "anyascii", "gruut-lang-en", "unicode-rbnf", "wordfreq")


_off_blocks: list[None] = []  # One item for each `switched_off` block, which threads may overlap.


@contextmanager
def switched_off() -> Iterator[None]:
    """Neither read nor store compiled lists, in any thread of this process."""
    _off_blocks.append(None)
    try:
        yield
    finally:
        _off_blocks.pop()


def read(vocabulary: Vocabulary, language: Language) -> Columns | None:
    if _off_blocks or os.environ.get(OFF_SWITCH):
        return None
    path = _path(vocabulary, language)
    try:
        _make_private(path.parent)
        # gzip's checksum finds damage.
        stored = json.loads(gzip.decompress(path.read_bytes()))
        columns = Columns(**stored[path.name])
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError):
        return None
    with suppress(OSError):
        os.utime(path)
        _prune(path.parent)
    return columns


def write(vocabulary: Vocabulary, language: Language, columns: Columns) -> None:
    if _off_blocks or os.environ.get(OFF_SWITCH):
        return
    path = _path(vocabulary, language)
    content = json.dumps({path.name: vars(columns)}, separators=(",", ":")).encode()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _make_private(path.parent)
        # Only its owner can read a temporary file. One that is left behind is pruned like the rest.
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as draft:
            draft.write(gzip.compress(content, compresslevel=1))
        Path(draft.name).replace(path)
    except OSError as error:
        log.info(
            "%s: cannot write: %s; the list will be compiled again", path.parent, error.strerror
        )
    with suppress(OSError):
        _prune(path.parent)


def _path(vocabulary: Vocabulary, language: Language) -> Path:
    key = hashlib.sha256(f"{vocabulary.digest} {language.code} {_recipe()}".encode()).hexdigest()
    return home() / "lists" / f"{key}.json.gz"


@cache
def _recipe() -> str:
    """Stands for all the code and data that decide how a list is compiled."""
    digest = hashlib.sha256(" ".join(map(version, _DEPENDS_ON)).encode())
    for package in (earmark.biasing.search, earmark.language):
        for source in sorted(Path(package.__path__[0]).rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()


def _make_private(folder: Path) -> None:
    """Copying a folder may widen its mode. This fails if the folder is another user's."""
    folder.chmod(0o700)


def _prune(folder: Path) -> None:
    """Keep the files that were used last."""
    files = []
    for path in (*folder.glob("*.json.gz"), *folder.glob("*.part")):
        with suppress(FileNotFoundError):  # Another process has just removed it.
            files.append((path.stat(), path))
    files.sort(key=lambda file: -file[0].st_mtime_ns)
    oldest, total = time.time() - MOST_DAYS_UNUSED * 86_400, 0
    for count, (state, path) in enumerate(files, 1):
        total += state.st_size
        if count > MOST_FILES or total > MOST_BYTES or state.st_mtime < oldest:
            path.unlink(missing_ok=True)
