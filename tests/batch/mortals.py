"""A fake system that logs its calls and kills its own process when a test asks it to."""

import json
import logging
import os
import signal
import time
from itertools import count
from pathlib import Path

from earmark.errors import ModelError
from earmark.transcript import Transcript
from tests.lab.dataset.samples import TENTH

ROOT = Path(__file__).parents[2]


def die():
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


class Mortal:
    """Transcribes clip N of `tests.lab.dataset.samples` as "clip N", followed by the terms.

    Files in the folder `cues` control it. On clip N, `die-N` and `die-once-N` kill the process,
    and `hang-N` blocks it until another process is past clip 9. `load-once` fails later loads,
    and `load-twice` blocks all but the first two.
    """

    def __init__(self, cues):
        self._cues = Path(cues)
        if (self._cues / "load-once").exists() and events(cues, "load"):
            self._log("refused")
            raise ModelError("no weights on this node")
        if (self._cues / "load-twice").exists() and len(events(cues, "load")) >= 2:
            time.sleep(600)
        self._log("load")
        if "DIE_AT_SYNC" in os.environ:
            _die_at_sync(int(os.environ["DIE_AT_SYNC"]))

    def transcribe(self, audio, vocabulary, *, sample_rate):
        number = round(len(audio) / TENTH) - 1
        self._log("transcribe", number)
        logging.getLogger("earmark.mortal").info("note on clip %d", number)
        if (cue := self._cues / f"die-once-{number}").exists():
            cue.unlink()
            die()
        if (self._cues / f"die-{number}").exists():
            die()
        deadline = time.monotonic() + 100
        while self._is_blocked(number) and time.monotonic() < deadline:
            time.sleep(0.02)
        return Transcript(" ".join([f"clip {number}", *vocabulary]))

    def _is_blocked(self, number):
        if (self._cues / f"hang-{number}").exists():
            return 9 not in [each["clip"] for each in events(self._cues, "transcribe")][:-1]
        if (self._cues / "load-twice").exists():
            return len(events(self._cues, "load")) < 2
        return (self._cues / "load-once").exists() and not events(self._cues, "refused")

    def _log(self, event, clip=None):
        entry = {"event": event, "clip": clip, "pid": os.getpid(), "folder": str(Path.cwd())}
        with (self._cues / "events").open("a") as file:
            file.write(json.dumps(entry) + "\n")


def events(cues, event):
    path = Path(cues, "events")
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [entry for entry in map(json.loads, lines) if entry["event"] == event]


def mortal(cues):
    return ["--system", "tests.batch.mortals:Mortal", "--set", f"cues={cues}"]


def _die_at_sync(fatal):
    """Simulate a kill during a write: at fsync number `fatal`, truncate the file and die."""
    sync, calls = os.fsync, count(1)

    def fsync(descriptor):
        if next(calls) == fatal:
            os.ftruncate(descriptor, max(os.fstat(descriptor).st_size - 4, 0))
            die()
        sync(descriptor)

    os.fsync = fsync
