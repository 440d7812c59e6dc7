"""Reaching Earmark as its users do, and comparing what it gives with what the release gave."""

import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx

HERE = Path(__file__).parent
FIRST, LATEST = HERE / "0.1.0", HERE / "0.3.0"
STORED = FIRST / "stored"
EXAMPLES = HERE.parents[1] / "examples"
# A receipt holds for a recording's size and time of change, and git keeps no times.
RECORDED_AT = 1_700_000_000

_COMMAND = [sys.executable, "-m", "earmark"]


def read(path):
    return json.loads(path.read_text("utf-8"))


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def attempt(folder, line):
    """Run `earmark LINE` in `folder`. No argument holds a space."""
    command = [*_COMMAND, *line.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def run(folder, line, status=0):
    done = attempt(folder, line)
    assert done.returncode == status, done.stderr
    return done


@contextmanager
def serving(folder, line, key=""):
    """A client of `earmark LINE`, which is then stopped as by Ctrl+C, with no drain."""
    command = [*_COMMAND, *line.split(), "--port", "0"]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    environment = os.environ | {"EARMARK_API_KEY": key}
    with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as process:
        try:
            notes = ""
            while not (url := re.search(r"http://127\.0\.0\.1:\d+", notes)):
                note = process.stderr.readline()
                assert note, notes
                notes += note
            log = ThreadPoolExecutor().submit(process.stderr.read)  # A full pipe would stall it.
            with httpx.Client(base_url=url[0], timeout=60, trust_env=False) as client:
                yield client
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0, notes + log.result()
        finally:
            process.kill()


def lost(old, new, place=""):
    """A line for each value in `old` that `new` lacks or changes.

    A mapping may gain keys, and a list of `required` arguments may only shrink.
    """
    if place.endswith("/required"):
        return [f"{place} now has {name}" for name in new if name not in old]
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{place}/{key} is gone" for key in old if key not in new]
        inner = [lost(old[key], new[key], f"{place}/{key}") for key in old if key in new]
        return gone + [line for lines in inner for line in lines]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        inner = [lost(each, new[index], f"{place}/{index}") for index, each in enumerate(old)]
        return [line for lines in inner for line in lines]
    return [] if old == new else [f"{place} was {old!r:.200}, and is {new!r:.200}"]
