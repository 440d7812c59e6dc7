"""Where `listen` writes: standard output, and the file of `--out`."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Protocol

from earmark.batch.outputs import names_beside
from earmark.cli import console
from earmark.cli.listening.layouts import LAYOUTS, layout_for
from earmark.cli.listening.terminal import Terminal, can_draw
from earmark.errors import EarmarkError, UsageError
from earmark.files import locked, write_atomically, writing
from earmark.recognition.live.stream import Stream, Update
from earmark.transcript import formats

# A file that is written whole each time gets at most this share of the time, however long it grows.
_REWRITING_SHARE = 0.05


class LiveOutput(Protocol):
    def write(self, update: Update, is_last: bool) -> None: ...


def out_format(path: Path, format: str) -> str:
    """The format that the ending names, or else `format`. Refuses a file that would be lost."""
    with writing(path):
        if path.is_dir():
            raise UsageError(f"{path}: is a folder; --out takes a file")
        if path.is_file() and path.stat().st_size:
            raise UsageError(f"{path}: exists already; remove it, or give --out another name")
    ending = path.suffix.lower().removeprefix(".")
    if ending == "rttm":
        raise UsageError(f"{path}: rttm needs speakers, which listen does not label")
    if ending in LAYOUTS:
        return ending
    return formats.checked(ending) if ending in formats.FORMATS else format


def file_output(path: Path, format: str, stream: Stream, stack: ExitStack) -> LiveOutput:
    if format not in LAYOUTS:
        return _Rewritten(_File(path, grows=False), format, stream)
    if path.exists() and not path.is_file():
        return _Appended(_device(path, stack), format, stream)
    return _Appended(_File(path, grows=True).append, format, stream)


class StandardOutput:
    def __init__(self, format: str, stream: Stream, stack: ExitStack) -> None:
        self._layout = layout_for(format, stream.transcript().style)
        self._stream, self._terminal = stream, None
        if format == "txt" and can_draw():
            self._terminal = Terminal()
            stack.enter_context(console.notes_within(self._terminal.erased))

    def write(self, update: Update, is_last: bool) -> None:
        text = self._layout(update, self._stream.seconds, is_last)
        try:
            if self._terminal:
                self._terminal.show(text, update.pending)
            elif text:
                console.output_part(text)
        except BrokenPipeError as error:
            raise EarmarkError("standard output: closed by the program that read it") from error


class _File:
    """The file of `--out`. Words that it cannot take go to a spare file beside it.

    That happens if another program has written to it, or holds it open as players do on Windows.
    """

    def __init__(self, path: Path, grows: bool) -> None:
        self._path, self._grows, self._content = path, grows, b""
        self._spare: Path | None = None
        self._as_left: dict[Path, tuple[int, int]] = {}
        self._write(path)

    def append(self, data: bytes, is_last: bool) -> None:
        if data or is_last:
            self.save(self._content + data, is_last)

    def save(self, content: bytes, is_last: bool) -> None:
        self._content, spare = content, self._spare
        try:
            self._write(self._path)
        except EarmarkError as error:
            self._spare = self._written_spare(error)
            if is_last:
                raise EarmarkError(f"{error}; the whole transcript is in {self._spare}") from None
            if not spare:
                console.note(f"warning: {error}; the words go to {self._spare} meanwhile")
        else:
            self._spare = None
        finally:
            if spare and spare != self._spare and _state(spare) == self._as_left[spare]:
                with suppress(OSError):
                    spare.unlink()

    def _write(self, path: Path) -> None:
        with locked(path), writing(path):
            size, _ = state = _state(path)
            if size and state != self._as_left.get(path):
                raise EarmarkError(f"{path}: another program has written to it")
            if self._grows:  # So that `tail -f` can follow it.
                with path.open("ab") as file:
                    file.write(self._content[size:])
            else:
                write_atomically(path, self._content)
            self._as_left[path] = _state(path)

    def _written_spare(self, failure: EarmarkError) -> Path:
        with suppress(EarmarkError):
            if self._spare:
                self._write(self._spare)
                return self._spare
        path = next(each for each in names_beside(self._path) if not os.path.lexists(each))
        try:
            with path.open("xb") as file:
                file.write(self._content)
        except FileExistsError:  # Another run has just taken the name.
            return self._written_spare(failure)
        except OSError:
            raise failure from None
        self._as_left[path] = _state(path)
        return path


def _state(path: Path) -> tuple[int, int]:
    """The file's size and the time of its last change."""
    try:
        found = path.stat()
    except FileNotFoundError:
        return 0, 0
    return found.st_size, found.st_mtime_ns


def _device(path: Path, stack: ExitStack) -> Callable[[bytes, bool], None]:
    """A named pipe or a terminal is opened once, since closing it ends its reader's input."""
    with writing(path):
        file = stack.enter_context(path.open("ab", buffering=0))

    def append(data: bytes, _is_last: bool) -> None:
        with writing(path):
            while data:
                data = data[file.write(data) :]

    return append


class _Appended:
    def __init__(self, append: Callable[[bytes, bool], None], format: str, stream: Stream) -> None:
        self._append, self._stream = append, stream
        self._layout = layout_for(format, stream.transcript().style)

    def write(self, update: Update, is_last: bool) -> None:
        text = self._layout(update, self._stream.seconds, is_last)
        self._append(text.encode(errors="backslashreplace"), is_last)


class _Rewritten:
    """Replaced in one step, so that it is a valid file whenever the process is killed."""

    def __init__(self, file: _File, format: str, stream: Stream) -> None:
        self._file, self._format, self._stream = file, format, stream
        self._is_stale, self._due = False, 0.0
        file.save(formats.encoded(stream.transcript(), format), is_last=False)

    def write(self, update: Update, is_last: bool) -> None:
        self._is_stale |= bool(update.words)
        began, work = time.monotonic(), time.thread_time()
        if is_last or (self._is_stale and began >= self._due):
            self._file.save(formats.encoded(self._stream.transcript(), self._format), is_last)
            self._is_stale = False
            self._due = began + (time.thread_time() - work) / _REWRITING_SHARE
