"""A system that keeps a diary and dies on cue, for runs that must outlast a kill."""

import json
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
    """Says which clip of `tests.lab.dataset.samples` it heard, and with which terms.

    Files in `cues` steer it. On clip N it obeys `die-once-N`, `die-N` and `hang-N`, which lasts
    until another process has moved on from clip 9. `load-once` fails every load but the first.
    """

    def __init__(self, cues):
        self._cues = Path(cues)
        if (self._cues / "load-once").exists() and diary(cues, "load"):
            self._note("refused")
            raise ModelError("no weights on this node")
        self._note("load")
        if "DIE_AT_SYNC" in os.environ:
            _die_at_sync(int(os.environ["DIE_AT_SYNC"]))

    def transcribe(self, audio, vocabulary, *, sample_rate):
        number = round(len(audio) / TENTH) - 1
        self._note("hear", number)
        if (cue := self._cues / f"die-once-{number}").exists():
            cue.unlink()
            die()
        if (self._cues / f"die-{number}").exists():
            die()
        deadline = time.monotonic() + 100
        while self._waits(number) and time.monotonic() < deadline:
            time.sleep(0.02)
        return Transcript(" ".join([f"clip {number}", *vocabulary]))

    def _waits(self, number):
        if (self._cues / f"hang-{number}").exists():
            return 9 not in [each["clip"] for each in diary(self._cues, "hear")][:-1]
        return (self._cues / "load-once").exists() and not diary(self._cues, "refused")

    def _note(self, event, clip=None):
        entry = {"event": event, "clip": clip, "pid": os.getpid(), "folder": str(Path.cwd())}
        with (self._cues / "diary").open("a") as file:
            file.write(json.dumps(entry) + "\n")


def diary(cues, event):
    path = Path(cues, "diary")
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [entry for entry in map(json.loads, lines) if entry["event"] == event]


def mortal(cues):
    return ["--system", "tests.batch.mortals:Mortal", "--set", f"cues={cues}"]


def _die_at_sync(fatal):
    """In the middle of a write: what is being written loses its end."""
    sync, calls = os.fsync, count(1)

    def fsync(descriptor):
        if next(calls) == fatal:
            os.ftruncate(descriptor, max(os.fstat(descriptor).st_size - 4, 0))
            die()
        sync(descriptor)

    os.fsync = fsync
