"""Lists stored by name, as ordinary list files in one folder."""

import re
from functools import reduce
from operator import add
from pathlib import Path

from starlette.requests import HTTPConnection

from earmark.server.refusals import RefusalError
from earmark.vocabulary import Vocabulary


class ListStore:
    def __init__(self, folder: Path | None, standing: Vocabulary) -> None:
        """`standing` is the server's own list. With no `folder`, nothing is stored."""
        self._folder, self.standing = folder, standing

    def vocabulary(self, name: str | None, *own: Vocabulary) -> tuple[Vocabulary, list[str]]:
        """A request's own terms, then the list of that name, then the server's; and the warnings.

        The first spelling of a term wins. This reads the disk, so it is not for the event loop.
        """
        lists = [*own, self._read(name)] if name else [*own]
        filled = [each for each in (*lists, self.standing) if each or each.skipped]
        return reduce(add, filled or [self.standing]), [w for each in lists for w in each.warnings]

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("*.json")) if self._folder else []

    def _read(self, name: str) -> Vocabulary:
        if not (self._folder and re.fullmatch(r"[a-z0-9_-]+", name) and name in self.names()):
            message = f"no list is named {name!r:.80}"
            raise RefusalError(message, 404, param="vocabulary", code="vocabulary_not_found")
        return Vocabulary.parse((self._folder / f"{name}.json").read_bytes(), f"{name}.json")


def lists_of(connection: HTTPConnection) -> ListStore:
    """The store of the app that has this request or socket."""
    store: ListStore = connection.app.state.lists
    return store
