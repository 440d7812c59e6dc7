"""A review in progress: each edit is stored at once, and a thread rewrites the Parquet files."""

import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from earmark.errors import EarmarkError
from earmark.lab.dataset.workspace.folder import Workspace
from earmark.lab.dataset.workspace.labels import Labelled, ReviewRequest, edit_of

log = logging.getLogger(__name__)

# A large set takes seconds to write, so pause for this many times as long as the last write took.
_PAUSE_FACTOR = 10


class StaleError(EarmarkError):
    """A change was made to a version of a clip that has since been replaced."""


class Review:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.revision = secrets.randbits(48)
        """Rises by one with each save. It starts at random, so a restart changes it too."""
        self._saving = threading.Lock()
        self._changed, self._closed = threading.Event(), threading.Event()

    def queue(self) -> list[Labelled]:
        """Flagged clips first, then by fit, worst first."""
        clips = self.workspace.clips.values()
        return sorted(clips, key=lambda clip: (not clip.built.doubts, clip.built.fit))

    def save(self, key: str, change: ReviewRequest | None, version: str | None = None) -> Labelled:
        """Change a clip, or with `None` undo its review. Return the clip as saved.

        Raises `StaleError` if `version` is given and is no longer the clip's.
        """
        with self._saving:
            clip = self.workspace.clips[key]
            if version not in (None, clip.version):
                raise StaleError("This clip was changed in another tab, or by a new build.")
            self.workspace.save(key, edit_of(clip, change) if change else None)
            self.revision += 1
            self._changed.set()
            return self.workspace.clips[key]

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
