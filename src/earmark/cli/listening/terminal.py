"""Final text on a terminal, with the pending words dimmed after it and rewritten in place."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.cells import cell_len, chop_cells
from rich.console import Console

from earmark.cli import console
from earmark.errors import EarmarkError

_DIM, _NORMAL, _ERASE_FROM_ROW = "\x1b[2m", "\x1b[0m", "\r\x1b[J"
# Room for the echo of Ctrl+C, which would otherwise wrap and move the cursor.
_MARGIN = 2


def can_draw() -> bool:
    is_dumb = os.environ.get("TERM") in ("dumb", "unknown")
    return sys.stdout.isatty() and not is_dumb and not Console().legacy_windows


class Terminal:
    """Rows are broken here, not by the terminal, so that their number is known.

    The cursor rests on the last row of final text. Drawing erases only from that row down, so a
    resized window or a stray key cannot make it erase final words.
    """

    def __init__(self) -> None:
        self._row = self._pending = ""
        self._lock = threading.RLock()  # Warnings come from the thread that reads the audio.

    def show(self, final: str, pending: str) -> None:
        """`final` is appended, and `pending` replaces what was pending."""
        final, pending = console.visible(final), console.one_line(pending)
        with self._lock:
            if final or pending != self._pending:
                self._pending = pending
                self._draw(final)

    @contextmanager
    def erased(self) -> Iterator[None]:
        """Erase the live text while a note is written. `show` reports any failure later."""
        with self._lock:
            with suppress(OSError, EarmarkError):
                console.draw(_ERASE_FROM_ROW)
            yield
            with suppress(OSError, EarmarkError):
                self._draw("")

    def _draw(self, final: str) -> None:
        width, height = _size()
        rows = [row for line in (self._row + final).split("\n") for row in _rows(line, width)]
        self._row = rows[-1]
        beside, *below = _rows(f"{self._row} {self._pending}".strip(), width)
        beside = beside[len(self._row) :]
        if len(below) >= height:
            # The cursor cannot go back to a row that has scrolled off the screen.
            beside, below = " …", below[len(below) - height + 1 :]
        text = _ERASE_FROM_ROW + "\n".join(rows)
        if self._pending:
            text += _DIM + "\n".join([beside, *below]) + _NORMAL
            text += "\r" + _move(len(below), "A") + _move(cell_len(self._row), "C")
        console.draw(text)


def _rows(line: str, width: int) -> list[str]:
    """Broken at spaces where possible. Adding words never changes the earlier rows."""
    rows = [""]
    for word in line.split():
        if rows[-1] and cell_len(f"{rows[-1]} {word}") <= width:
            rows[-1] += f" {word}"
        else:
            rows[len(rows) - (not rows[-1]) :] = chop_cells(word, width)
    return rows


def _move(count: int, direction: str) -> str:
    return f"\x1b[{count}{direction}" if count else ""  # A count of 0 would move by 1.


def _size() -> tuple[int, int]:
    """Asked each time, since the window may be resized. A new pseudo-terminal says 0 by 0."""
    columns = lines = 0
    with suppress(OSError):
        columns, lines = os.get_terminal_size()
    return max((columns or 80) - _MARGIN, 2), lines or 24
