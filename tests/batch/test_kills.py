"""`kill -9` in the middle of a write loses no finished work, and leaves nothing half done."""

import json
import os

import pytest

from tests.batch.mortals import ROOT, events, mortal
from tests.lab.dataset.samples import tone, write_parquet


@pytest.fixture
def run(run_earmark, tmp_path):
    def run(*arguments, **environment):
        command = [*arguments, "--out", tmp_path / "out", *mortal(tmp_path)]
        return run_earmark(*command, cwd=ROOT, env=os.environ | environment).returncode

    return run


def test_transcribe(run, tmp_path):
    def saved():
        return {path.name: path.read_text() for path in (tmp_path / "out").glob("*.txt")}

    for number in range(3):
        (tmp_path / f"{number}.wav").write_bytes(tone(number))
    # A recording takes two writes: its receipt, and then its transcript.
    assert run("transcribe", tmp_path, DIE_AT_SYNC="3") != 0
    assert saved() == {"0.txt": "clip 0\n"}
    assert run("transcribe", tmp_path, DIE_AT_SYNC="4") != 0
    assert saved() == {"0.txt": "clip 0\n", "1.txt": "clip 1\n"}
    assert run("transcribe", tmp_path) == 0
    assert saved() == {f"{number}.txt": f"clip {number}\n" for number in range(3)}
    assert [each["clip"] for each in events(tmp_path, "transcribe")] == [0, 1, 1, 2, 2]


def test_bench(run, tmp_path):
    command = ["bench", write_parquet(tmp_path / "clips.parquet"), "--context", "none"]
    results = tmp_path / "out" / "results.jsonl"
    # Two writes open the folder. A clip takes two more: its audio, and then its row.
    assert run(*command, DIE_AT_SYNC="6") != 0
    assert not results.read_text().endswith("\n")
    assert run(*command) == 0
    rows = list(map(json.loads, results.read_text().splitlines()))
    assert [row["hypothesis"] for row in rows] == [f"clip {number}" for number in range(4)]
    assert [each["clip"] for each in events(tmp_path, "transcribe")] == [0, 1, 1, 2, 3]
