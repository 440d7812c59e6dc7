"""A review in progress: each edit is stored at once, and the Parquet files follow behind."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from earmark.errors import EarmarkError
from earmark.lab.dataset.workspace.folder import Workspace
from earmark.lab.dataset.workspace.labels import Labelled
from earmark.lab.dataset.workspace.records import Edit

log = logging.getLogger(__name__)

# A large set takes seconds to write, so writing rests for this many times as long as it took.
_REST = 10


class Review:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._changed, self._closed = threading.Event(), threading.Event()

    def queue(self) -> list[Labelled]:
        """Flagged clips first, and then the worse a text fits, the sooner."""
        clips = self.workspace.clips.values()
        return sorted(clips, key=lambda clip: (not clip.built.doubts, clip.built.fit))

    def save(self, key: str, edit: Edit | None) -> None:
        self.workspace.save(key, edit)
        self._changed.set()

    @contextmanager
    def exporting(self) -> Iterator["Review"]:
        """Keep the Parquet files up to date, from any edit that a crash left to the last made."""
        self._changed.set()
        thread = threading.Thread(target=self._follow, daemon=True)
        thread.start()
        try:
            yield self
        finally:
            self._closed.set()
            self._changed.set()
            thread.join()
            if self.workspace.is_behind:
                self.workspace.export()

    def _follow(self) -> None:
        while self._changed.wait():
            self._changed.clear()
            if self._closed.is_set():
                return
            began = time.monotonic()
            try:
                self.workspace.export()
            except EarmarkError as error:
                log.warning("%s; the edits are safe, and this is tried again at the next", error)
            self._closed.wait(_REST * (time.monotonic() - began))
