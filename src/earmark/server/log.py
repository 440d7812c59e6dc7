"""The server's log, which holds nothing that a client sent or was told.

Any message or exception from below may quote a term, a transcript, a file's name or a key. So
text gets through only if it was written to `log`, whose callers must quote none of those.
"""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

log = logging.getLogger(__name__)


@contextmanager
def without_clients_text() -> Iterator[None]:
    """Earmark's own log is dropped; a request gets its warnings with its transcript.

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

    before = log.handlers, library.handlers, library.propagate
    log.handlers, library.handlers = library.handlers, [logging.NullHandler()]
    library.propagate = False
    logging.setLogRecordFactory(make_private_record)
    try:
        yield
    finally:
        logging.setLogRecordFactory(make_record)
        log.handlers, library.handlers, library.propagate = before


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
