"""A review in progress: each edit is stored at once, and a thread rewrites the Parquet files."""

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

# A large set takes seconds to write, so pause for this many times as long as the last write took.
_PAUSE_FACTOR = 10


class Review:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._changed, self._closed = threading.Event(), threading.Event()

    def queue(self) -> list[Labelled]:
        """Flagged clips first, then by fit, worst first."""
        clips = self.workspace.clips.values()
        return sorted(clips, key=lambda clip: (not clip.built.doubts, clip.built.fit))

    def save(self, key: str, edit: Edit | None) -> None:
        self.workspace.save(key, edit)
        self._changed.set()

    @contextmanager
    def exporting(self) -> Iterator["Review"]:
        """Export on entry, in case of an earlier crash, then after edits, and again on exit."""
        self._changed.set()
        thread = threading.Thread(target=self._export_on_change, daemon=True)
        thread.start()
        try:
            yield self
        finally:
            self._closed.set()
            self._changed.set()
            thread.join()
            if self.workspace.is_stale:
                self.workspace.export()

    def _export_on_change(self) -> None:
        while self._changed.wait():
            self._changed.clear()
            if self._closed.is_set():
                return
            began = time.monotonic()
            try:
                self.workspace.export()
            except EarmarkError as error:
                log.warning("%s; the edits are safe, and this is tried again at the next", error)
            self._closed.wait(_PAUSE_FACTOR * (time.monotonic() - began))
