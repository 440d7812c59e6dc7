"""Results go to standard output. Notes, the log and progress go to standard error.

Any text may come from a file, a file's name or a vendor, so control characters are shown as
escapes. Only results that are redirected keep them.
"""

import logging
import re
import sys
import threading
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeAlias

from earmark.files import decode_text
from earmark.transcript import Correction, SkippedTerm, Transcript

Advance: TypeAlias = Callable[[float, float | None], None]
"""Called with the amount done, and the total if it is known."""
MakeRoom: TypeAlias = Callable[[], AbstractContextManager[None]]

# Where there is no terminal to draw a bar on, as in a job's log.
_SECONDS_BETWEEN_LINES = 20.0
# C0 and C1 codes, Unicode's line breaks, and the codes that reorder text. The direction marks and
# joiners that Arabic and Indic text need are harmless.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_CONTROL_BUT_LAYOUT = re.compile(rf"(?!\t|\r?\n){_CONTROL.pattern}")


class _NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        note(prefix + record.getMessage())
        if record.exc_info:
            record.exc_text = "".join(traceback.format_exception(*record.exc_info))
        note_lines(record.exc_text or "")


_NOTES = _NoteHandler()
_making_room: list[MakeRoom] = [nullcontext]


def show_log() -> None:
    """Show the library's log as notes."""
    logger = logging.getLogger("earmark")
    logger.setLevel(logging.INFO)
    logger.addHandler(_NOTES)


def show_other_messages() -> None:
    """Show as notes what Python and other libraries would write to standard error themselves."""
    log = logging.getLogger("python")
    logging.lastResort = _NoteHandler(logging.WARNING)
    warnings.showwarning = lambda message, *where: log.warning("%s", message)
    threading.excepthook = lambda failed: log.error("a thread failed", exc_info=failed.exc_value)
    sys.unraisablehook = lambda failed: log.error("a cleanup failed", exc_info=failed.exc_value)


def output(text: str) -> None:
    """Print a result, ending in a line break unless it is empty."""
    output_part(text if not text or text.endswith("\n") else f"{text}\n")


def output_part(text: str) -> None:
    """Print some of a result, at once."""
    draw(visible(text) if sys.stdout.isatty() else text)


def draw(text: str) -> None:
    """Print text with terminal codes in it. Any of it that is a user's must be `visible`."""
    sys.stdout.write(text)
    sys.stdout.flush()


def output_bytes(content: bytes) -> None:
    """Print a file exactly as it is, or its text if that is for a terminal."""
    if sys.stdout.isatty():
        output(decode_text(content, "the result"))
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()


def note(text: str) -> None:
    with _making_room[-1]():
        sys.stderr.write(f"{one_line(text)}\n")


def note_lines(text: str) -> None:
    for line in text.removesuffix("\n").split("\n") if text else ():
        note(line)


@contextmanager
def notes_within(make_room: MakeRoom) -> Iterator[None]:
    """Write each note inside `make_room()`, for a command that draws on the terminal."""
    _making_room.append(make_room)
    try:
        yield
    finally:
        _making_room.pop()


def error(problem: object) -> None:
    note(f"earmark: {problem}")


def note_warnings(recording: object, transcript: Transcript) -> None:
    for warning in transcript.warnings:
        note(f"warning: {recording}: {warning}")


def note_skipped(skipped: Iterable[SkippedTerm]) -> None:
    """A line for each reason, since a vendor's limit may leave out hundreds for the same one."""
    by_reason: dict[str, list[str]] = {}
    for each in skipped:
        by_reason.setdefault(each.reason, []).append(f'"{each.term}"')
    for reason, terms in by_reason.items():
        note(f"warning: skipped {', '.join(terms)}: {reason}")


def note_corrections(name: object, transcript: Transcript) -> None:
    """What the list changed, and what it nearly did, if the system can tell."""
    if transcript.corrections is None:
        return
    count = len(transcript.corrections)
    note(f"{name}: the list made {count or 'no'} correction{'s' * (count != 1)}")
    changes = Counter((each.replaced, each.term) for each in transcript.corrections)
    for (replaced, term), times in changes.items():
        note(f"  {replaced or '(nothing)'} -> {term}" + f" ({times} times)" * (times > 1))
    if count := len(transcript.suggestions or ()):
        note(f"{name}: {count} suggestion{'s' * (count != 1)}, too doubtful to write")
    for each in transcript.suggestions or ():
        note(f"  {each.replaced}, or {each.term}? ({_where_and_how_likely(each)})")


def _where_and_how_likely(suggestion: Correction) -> str:
    minutes, seconds = divmod(int(suggestion.start), 60)
    chance = "" if suggestion.confidence is None else f", {suggestion.confidence:.0%}"
    return f"at {minutes}:{seconds:02}{chance}"


def one_line(text: str) -> str:
    """`text` with every control character written as an escape, such as `\\x1b` or `\\n`."""
    return _CONTROL.sub(_escape, text)


def visible(text: str) -> str:
    """As `one_line`, but line ends and tabs stay."""
    return _CONTROL_BUT_LAYOUT.sub(_escape, text)


def _escape(control: re.Match[str]) -> str:
    return repr(control[0])[1:-1]


@contextmanager
def progress(description: str) -> Iterator[Advance]:
    """A bar on a terminal, which goes when the work ends; elsewhere, a line now and then."""
    if not sys.stderr.isatty():
        yield _lines(description)
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False),
        transient=True,
        refresh_per_second=4,
        # Redirected output is drawn above the bar, so it would be missing from a pipe.
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(one_line(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _lines(description: str) -> Advance:
    last = time.monotonic()

    def advance(done: float, total: float | None) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            amount = f"{min(done / total, 1):.0%}" if total else f"{done:,.0f} done"
            note(f"{description}: {amount}")

    return advance
