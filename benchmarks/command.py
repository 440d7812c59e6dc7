"""Running `earmark` as a user does, to see what that costs. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

_RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float
    """Resident, at the peak."""
    output: bytes


def command(*arguments: object, **environment: str) -> Run:
    start = time.perf_counter()
    line, env = [sys.executable, "-m", "earmark", *map(str, arguments)], os.environ | environment
    with (
        tempfile.TemporaryFile("w+") as notes,
        subprocess.Popen(line, stdout=subprocess.PIPE, stderr=notes, env=env) as child,
    ):
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            notes.seek(0)
            sys.exit(notes.read() or f"earmark ended with status {status}")
    peak = usage.ru_maxrss * _RSS_UNIT_BYTES / 1e9
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak, output)
