"""Vocabularies from stored lists, each parsed once, and in threads of their own."""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import add
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from starlette.requests import HTTPConnection, Request

from earmark.errors import InputError, UsageError
from earmark.recognition.caching import ListCache
from earmark.server.lists.folder import ListFile, ListFolder
from earmark.server.refusals import RefusalError
from earmark.server.work import while_wanted
from earmark.vocabulary import Vocabulary

# So many long lists can be compiled at once before another has to wait. More would slow the
# event loop, as each thread that runs Python does.
_THREADS = 4
# A transcription asks for Python's lock hundreds of times. While another thread compiles a
# list, it waits this long each time. Python's default is 5 ms.
_SWITCH_SECONDS = 0.0002
_BYTES_PER_TERM = 40  # Of a name and an id in JSON.

_T = TypeVar("_T")


class ListStore:
    def __init__(self, folder: Path | None, standing: Vocabulary) -> None:
        """`standing` is the server's own list. With no `folder`, nothing is stored."""
        self._folder, self.standing = ListFolder(folder) if folder else None, standing
        self.has_folder = folder is not None
        self._parsed = ListCache(Vocabulary.parse)
        self._sums: ListCache[Vocabulary] = ListCache(lambda *lists: reduce(add, lists))
        self._pool = ThreadPoolExecutor(_THREADS, "lists")
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        if folder:
            sys.setswitchinterval(_SWITCH_SECONDS)

    @property
    def folder(self) -> ListFolder:
        if not self._folder:
            message = "this server stores no lists; start it with --lists DIR"
            raise RefusalError(message, 404, param="vocabulary", code="no_stored_lists")
        return self._folder

    def vocabulary(self, name: str | None, *own: Vocabulary) -> tuple[Vocabulary, list[str]]:
        """A request's own terms, then the list of that name, then the server's; and the warnings.

        The first spelling of a term wins. This reads the disk, so it is not for the event loop.
        """
        lists = [*own, self.served(self.folder.read(name))] if name else [*own]
        warnings = [warning for each in lists for warning in each.warnings]
        filled = [each for each in (*lists, self.standing) if each or each.skipped]
        return self._sums.get(*filled or [self.standing], terms=sum(map(len, filled))), warnings

    def parsed(self, file: ListFile) -> Vocabulary:
        return self._parsed.get(file.content, file.name, terms=len(file.content) // _BYTES_PER_TERM)

    def served(self, file: ListFile) -> Vocabulary:
        """Like `parsed`, for a file in the folder, whose faults are not those of the request."""
        try:
            return self.parsed(file)
        except (InputError, UsageError) as error:
            message = f"the stored list cannot be read: {error}"
            raise RefusalError(
                message, 422, param="vocabulary", code="vocabulary_unreadable"
            ) from None

    async def in_turn(self, request: Request, name: str, work: Callable[[], _T]) -> _T:
        """Do `work` in a thread, after earlier work on this list, so a list holds one at most."""
        async with self._turns.setdefault(name, asyncio.Lock()):
            return await while_wanted(request, self._pool, work)


def lists_of(connection: HTTPConnection) -> ListStore:
    """The store of the app that has this request or socket."""
    store: ListStore = connection.app.state.lists
    return store
