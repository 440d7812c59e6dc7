"""Running `earmark` as a user does, to see what that costs. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time

_RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


def command(*arguments: object, **environment: str) -> tuple[float, float]:
    """Seconds of wall time, and peak resident gigabytes."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        line = [sys.executable, "-m", "earmark", *map(str, arguments)]
        child = subprocess.Popen(line, stdout=output, stderr=output, env=os.environ | environment)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            output.seek(0)
            sys.exit(output.read() or f"earmark ended with status {status}")
    return time.perf_counter() - start, usage.ru_maxrss * _RSS_UNIT_BYTES / 1e9
