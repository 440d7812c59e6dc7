"""Reading the text that people save, and writing files that are whole or absent."""

import codecs
import errno
import json
import logging
import os
import re
import stat
import sys
import time
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

from platformdirs import user_cache_path

from earmark.errors import EarmarkError, InputError

_LONGEST_WRITE_SECONDS = 600  # An older draft belongs to no living process.
# Those that Notepad and Excel save in. Mac Roman is left out, because English in Windows-1252 is
# taken for it now and then: one has an apostrophe where the other has `í`.
# Spanish names are sometimes taken for Hungarian, so that `ñ` is read as `ń`. None of chardet's
# options stops that but leaving out cp1250, which garbles Polish and Czech.
_ENCODINGS = "utf-8 utf-8-sig utf-16 cp1250 cp1251 cp1252 cp1253 cp1254 cp1257".split()
_BLOCK_BYTES = 32  # Even, so that UTF-16 stays aligned.
_OUTSIDE_ASCII = re.compile(r'[^\x00-\x1f,;|"]{0,30}[^\x00-\x7f][^\x00-\x1f,;|"]{0,30}')

Warn: TypeAlias = Callable[[str], None]
"""Takes a warning about a file, for a caller that shows it to the user itself."""

log = logging.getLogger(__name__)


def warn_of(name: str, doubt: str, warn: Warn | None) -> None:
    if warn:
        warn(doubt)
    else:
        log.warning("%s: %s", name, doubt)


def decode_text(data: bytes, name: str, warn: Warn | None = None) -> str:
    """The text of a file as Notepad or Excel saves it, with its line ends as they were."""
    return data.decode(encoding_of(data, name, warn)).removeprefix("\ufeff")


def encoding_of(data: bytes, name: str, warn: Warn | None = None) -> str:
    """A codec that gives back the same bytes: it takes a byte-order mark for a character.

    Any but Unicode is a guess, which is passed to `warn`, or else logged.
    """
    import chardet

    # ASCII reads the same in all of them, and would drown the few accents in a long list.
    blocks = (data[at : at + _BLOCK_BYTES] for at in range(0, len(data), _BLOCK_BYTES))
    sample = b"".join(block for block in blocks if not block.isascii())
    found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample) + 1)
    try:
        text = data.decode(encoding := found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise InputError(f"{name}: not text in a known encoding; save it as UTF-8") from None
    if encoding.upper() == "UTF-16":
        return "utf_16_be" if data.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
    if encoding.upper().startswith("UTF-8"):
        return "utf_8"
    shown = _OUTSIDE_ASCII.search(text)
    doubt = (
        f"not Unicode, so {encoding} is assumed, which gives {shown and shown[0].strip()!r}; "
        'if that is wrong, save it as UTF-8 (in Excel, as "CSV UTF-8"; in Notepad, '
        'under "Save as", "Encoding")'
    )
    warn_of(name, doubt, warn)
    return encoding


def parse_json(text: str, name: str) -> Any:
    if not text.strip():
        raise InputError(f"{name}: the file is empty")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise InputError(f"{name}, line {error.lineno}: not valid JSON ({cause})") from None
    except (ValueError, RecursionError):
        raise InputError(f"{name}: not valid JSON (too large or too deep)") from None


def home() -> Path:
    """Earmark's cache folder."""
    return Path(os.environ.get("EARMARK_HOME") or user_cache_path("earmark"))


def read_bytes(path: Path, at_most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(at_most)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), str(path))


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a crash leaves the old content or the new.

    The file keeps its mode and owner, a symbolic link is followed, and a read-only file is refused.
    """
    data = content.encode() if isinstance(content, str) else content
    with writing(path):
        old = path.stat() if path.exists() else None
        if old and not stat.S_ISREG(old.st_mode):  # Such as /dev/stdout, which must stay a device.
            path.write_bytes(data)
            return
        if old and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "the file is read-only")
        real = _in_folder(path)
        _remove_abandoned_drafts(real.parent)
        draft = real.with_name(f".{uuid.uuid4().hex}.part")
        try:
            _write_draft(draft, data, old)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Make other processes wait while this one reads a file, changes it and writes it back."""
    from filelock import FileLock

    with ExitStack() as stack:
        with writing(path):
            real = _in_folder(path)
            # A checksum, since the file's own name may leave no room for more.
            lock = real.with_name(f".{zlib.crc32(os.fsencode(real.name.casefold())):08x}.lock")
            stack.enter_context(FileLock(lock))
        try:
            yield
        finally:
            # filelock starts again if the file that it waited for is gone. Windows refuses this.
            with suppress(OSError):
                lock.unlink()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report the system's refusal as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        raise EarmarkError(f"{path}: cannot write: {error.strerror}") from error


def _in_folder(path: Path) -> Path:
    """The path with links followed, in a folder that exists."""
    real = Path(os.path.realpath(path))
    if real.is_symlink():
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
    real.parent.mkdir(parents=True, exist_ok=True)
    return real


def _write_draft(draft: Path, data: bytes, old: os.stat_result | None) -> None:
    """Write the temporary file. On Linux it is named only once complete, so a kill leaves none."""
    mode = 0o600 if old else 0o666  # Nobody may open it before it has the old file's mode.
    if sys.platform == "linux":
        flags = os.O_TMPFILE | os.O_WRONLY  # Some file systems refuse this.
        with suppress(OSError), os.fdopen(os.open(draft.parent, flags, mode), "wb") as file:
            _fill(file, data, old)
            # Before Python 3.13, `link` follows a link only if it is given a descriptor.
            os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
            return
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        _fill(file, data, old)


def _fill(file: BinaryIO, data: bytes, old: os.stat_result | None) -> None:
    if old and sys.platform != "win32":
        # Only root may give a file away, and some network disks have no owners or modes.
        for owner in (-1, old.st_uid):
            with suppress(OSError):
                os.fchown(file.fileno(), owner, old.st_gid)
        with suppress(OSError):
            os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
    file.write(data)
    file.flush()
    os.fsync(file.fileno())


@lru_cache(1024)
def _remove_abandoned_drafts(folder: Path) -> None:
    """Remove temporary files that a killed process left. Each folder is searched once."""
    for draft in folder.glob(f".{'[0-9a-f]' * 32}.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _LONGEST_WRITE_SECONDS:
                draft.unlink()


def spreadsheet_text(cell: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
