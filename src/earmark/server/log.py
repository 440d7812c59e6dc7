"""The server's log, which holds nothing that a client sent or was told.

Any message or exception from below may quote a term, a transcript, a file's name or a key. So
text gets through only if it was written to `log`, whose callers must quote none of those.
"""

import json
import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from earmark.server.usage import current_usage

log = logging.getLogger(__name__)
FIELDS = "earmark_fields"
"""The key, in a record's `extra`, of the names and values to show after its message."""


class _Formatter(logging.Formatter):
    """One JSON object, or `time LEVEL message name=value ...` with any traceback below it."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        head = {"time": time, "level": record.levelname, "message": record.getMessage()}
        given = {"id": current_usage().request_id, "traceback": record.exc_text}
        given |= getattr(record, FIELDS, {})
        fields = {name: value for name, value in given.items() if value is not None}
        if self._as_json:
            return json.dumps(head | fields)
        below = fields.pop("traceback", None)
        line = " ".join([*head.values(), *(f"{name}={value}" for name, value in fields.items())])
        return f"{line}\n{below}" if below else line


def announce(message: str) -> None:
    """Write a line to the log, whatever its level."""
    log.handle(log.makeRecord(log.name, logging.INFO, "", 0, message, (), None))


@contextmanager
def private_log(level: str, *, as_json: bool) -> Iterator[None]:
    """Write `log` to standard error, with other libraries' warnings and errors.

    The rest of Earmark's log is dropped; a request gets its warnings with its transcript.
    Another library's message is cut down to where it was logged, whichever handler gets it, and
    every exception to its type and its traceback.
    """
    make_record, library = logging.getLogRecordFactory(), logging.getLogger("earmark")

    def make_private_record(name: str, *arguments: Any, **keywords: Any) -> logging.LogRecord:
        record = make_record(name, *arguments, **keywords)
        if name.partition(".")[0] != library.name:
            record.msg = f"{name} logged a message at {record.filename}, line {record.lineno}"
            record.args = ()
        if record.exc_info:
            record.exc_text = without_messages(record.exc_info[1])
            record.exc_info = None
        return record

    before = log.handlers, log.level, library.handlers, library.propagate, logging.lastResort
    log.setLevel(level.upper())
    ours, others = logging.StreamHandler(), logging.StreamHandler()
    ours.formatter = others.formatter = _Formatter(as_json)
    others.setLevel(max(log.level, logging.WARNING))
    log.handlers, library.handlers = [ours], [logging.NullHandler()]
    library.propagate, logging.lastResort = False, others
    logging.setLogRecordFactory(make_private_record)
    try:
        yield
    finally:
        logging.setLogRecordFactory(make_record)
        log.handlers, old_level, library.handlers, library.propagate, logging.lastResort = before
        log.setLevel(old_level)


def without_messages(error: BaseException | None) -> str:
    """The traceback and the type of an error, and of each one that led to it."""
    chain: list[BaseException] = []
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return "\n".join(
        "".join(["Traceback:\n", *traceback.format_tb(each.__traceback__), type(each).__name__])
        for each in reversed(chain)
    )
