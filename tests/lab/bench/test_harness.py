import json
import os
import pickle
import re
import threading
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from earmark.audio import Recording
from earmark.errors import InputError, ModelError
from earmark.lab.bench import trials
from earmark.lab.bench.folder import Folder, read_folder
from earmark.lab.dataset import open_dataset
from earmark.systems import load
from tests.lab.bench import fakes
from tests.lab.bench.fakes import Hosted, Local
from tests.lab.bench.harness_fixtures import earmark_here  # noqa: F401
from tests.lab.dataset.samples import (
    TENTH,
    TERMS,
    TEXTS,
    published_rows,
    tone,
    write_manifest,
    write_parquet,
)

ROOT = Path(__file__).parents[3]
BENCH = "bench clips.parquet --out out --system local"


@pytest.fixture
def run(earmark_here):  # noqa: F811
    return earmark_here


def results(folder=Path("out")):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def summary(*fields, folder=Path("out")):
    runs = json.loads((folder / "summary.json").read_text())["runs"]
    return [tuple(each[field] for field in fields) for each in runs]


def test_each_context_gets_its_list_from_one_encoding(run):
    status, printed = run(BENCH)
    assert (status, Local.encoded) == (0, [0, 1, 2, 3])
    assert summary("context", "clips", "tp", "fn") == [
        ("none", 4, 0, 4),
        ("local", 4, 4, 0),
        ("global", 4, 4, 0),
    ]
    assert "4 of 12 results left out some terms" in printed
    row = results()[2]
    assert (row["hypothesis"], row["error"]) == ("thanks Johan", None)
    assert row["skipped_terms"] == [{"term": "Citi", "reason": "too short"}]
    assert len(Recording(Path("out", row["audio"])).read()) == pytest.approx(TENTH, abs=400)
    record, _ = read_folder(Path("out"))
    assert record["systems"]["local"]["identity"] == {
        "model": "fake@1",
        "settings": {"bonus": 2, "beam": 1},
    }


def test_only_the_global_list_has_distractors(run):
    run(f"{BENCH} --set bonus=3 --context global")
    assert {row["hypothesis"].split()[-1] for row in results()} == {"Citi"}
    assert summary("context", "fp") == [("global", 4)]


def test_a_run_can_be_extended_and_repeats_nothing(run):
    run(f"{BENCH} --limit 2 --context none")
    first = results()
    run(f"{BENCH} --limit 3")
    run(f"{BENCH} --limit 3")
    assert Local.encoded == [0, 1, 0, 1, 2]
    assert results()[:2] == first
    assert summary("clips") == [(3,)] * 3


def test_a_failure_counts_as_empty_and_is_retried(run):
    Local.failing.add((1, 1))
    status, printed = run(BENCH)
    assert status == 1
    assert "local, clip 1: out of order" in printed
    assert summary("failed", "fn", "errors") == [(0, 4, 4), (1, 1, 4), (0, 0, 0)]
    Local.failing.clear()
    assert run(BENCH)[0] == 0
    assert (Local.encoded[4:], len(results())) == ([1], 12)
    assert summary("failed", "errors") == [(0, 4), (0, 0), (0, 0)]


def test_a_missing_recording_fails_its_clip_until_it_is_there(run, tmp_path):
    write_manifest(tmp_path)
    Path("2.wav").unlink()
    command = "bench clips.jsonl --out out --system local --context local"
    status, printed = run(command)
    assert (status, summary("failed", "tp")) == (1, [(1, 3)])
    assert "2.wav" in printed
    Path("2.wav").write_bytes(tone(2))
    assert (run(command)[0], summary("failed", "tp")) == (0, [(0, 4)])


@pytest.mark.parametrize(
    ("options", "edit", "message"),
    [
        ("--set bonus=3", {}, r"settings.bonus 2(\.0)?, not 3"),
        ("--model other", {}, 'model "fake@1", not "other"'),
        ("", {"text": "changed"}, "clip 3 had another 'text'"),
        ("--limit 1", {"keywords": ["New"]}, "clip 3 had another 'keywords'"),
        ("", {"audio": {"bytes": tone(0), "path": ""}}, "clip 3 had other audio"),
    ],
)
def test_other_settings_or_data_are_refused(run, options, edit, message):
    run(BENCH)
    before = {path: path.read_bytes() for path in Path("out").glob("*.*")}
    rows = published_rows()
    write_parquet(Path("clips.parquet"), [*rows[:3], rows[3] | edit])
    status, printed = run(f"{BENCH} {options}")
    assert status == 2
    assert re.search(message, printed)
    assert before == {path: path.read_bytes() for path in Path("out").glob("*.*")}


def test_failures_alone_do_not_tie_a_folder_to_their_settings(run):
    Local.failing.update((number, 0) for number in range(4))
    run(f"{BENCH} --context none --model mistyped")
    assert run(f"{BENCH} --context local")[0] == 0
    assert summary("context", "failed") == [("local", 0)]


def test_a_folder_in_other_use_is_refused(run):
    with Folder.open(Path("out")):
        assert run(BENCH) == (1, "earmark: out: another run is writing to this folder\n")
    Path("out/results.jsonl").write_text("mine")
    assert run(BENCH)[0] == 2
    assert Path("out/results.jsonl").read_text() == "mine"


def test_hosted_calls_overlap(run):
    assert run(f"{BENCH} --system hosted")[0] == 0
    assert summary("system", "tp")[3:] == [("hosted", 0), ("hosted", 4), ("hosted", 4)]


def test_a_system_that_cannot_load_does_not_stop_the_others(run, monkeypatch):
    def refuse(self, setup, settings):
        raise ModelError("no key")

    monkeypatch.setattr(Hosted, "__init__", refuse)
    status, printed = run("bench clips.parquet --out out --system hosted --system local")
    assert (status, set(summary("system"))) == (1, {("local",)})
    assert "hosted was not run: no key" in printed


@pytest.mark.parametrize("options", ["--context all", "--limit 0", "--system nothing"])
def test_wrong_usage_is_refused_before_any_work(run, options):
    assert (run(f"{BENCH} {options}")[0], Local.encoded) == (2, [])


def test_a_line_cut_short_is_redone_but_damage_elsewhere_is_named(run):
    run(BENCH)
    path = Path("out/results.jsonl")
    whole = path.read_bytes()
    path.write_bytes(whole[:-40])
    assert len(read_folder(path.parent)[1]) == 11
    assert (run(BENCH)[0], Local.encoded[4:], len(results())) == (0, [3], 12)
    path.write_bytes(whole[40:])
    with pytest.raises(InputError, match="line 1"):
        read_folder(path.parent)


def test_a_killed_run_resumes_with_nothing_lost_or_repeated(tmp_path, run_earmark):
    out, calls = tmp_path / "out", tmp_path / "calls"
    data = write_parquet(tmp_path / "clips.parquet")

    def bench(*options, **environment):
        command = ["bench", data, "--out", out, "--system", "tests.lab.bench.fakes:Own", *options]
        environment = os.environ | environment | {"CALL_LOG": str(calls)}
        return run_earmark(*command, cwd=ROOT, env=environment).returncode

    assert bench("--limit", 1) == 0
    assert bench(DIE_AT="5") != 0
    assert len(results(out)) == 3 + 4
    assert not (out / "summary.json").exists(), "the earlier summary is out of date"
    (out / "audio/.draft.part").touch()
    assert bench() == 0
    assert {path.suffix for path in (out / "audio").iterdir()} == {".ogg"}
    assert len(results(out)) == 12
    assert calls.read_text().splitlines() == [f"{n} {k}" for n in range(4) for k in (0, 1, 3)]


def test_the_work_on_a_clip_can_cross_processes(run):
    clip = open_dataset("clips.parquet").clips[0]
    job = trials.Job(
        clip, np.ones(TENTH, np.float32), [trials.Trial("local", ["Johan"], settings={"bonus": 3})]
    )
    work, job = pickle.loads(pickle.dumps((trials._work, job)))
    [heard] = pickle.loads(pickle.dumps(work(load("local"), job)))
    assert heard.text == "thanks Johan Johan"


@pytest.mark.model
def test_the_documented_own_system_runs(run, parakeet, monkeypatch):
    page = (ROOT / "docs/guides/benchmarking.md").read_text("utf-8")
    code, command = re.search(r"```python\n(.*?)```\s*```sh\nearmark (.*?)\n", page, re.S).groups()
    Path("my_system.py").write_text(code)
    monkeypatch.setattr("earmark.load", lambda: parakeet)
    assert run(f"{command.replace('.jsonl', '.parquet')} --limit 1")[0] == 0
    assert (
        summary("system", "clips", "failed", folder=Path("results"))
        == [("my_system:Fuzzy", 1, 0)] * 3
    )


def test_a_term_listed_in_two_cases_is_not_reported_as_left_out(run):
    rows = [row | {"keywords": ["Johan", "JOHAN"]} for row in published_rows()]
    write_parquet(Path("clips.parquet"), rows)
    status, printed = run(BENCH)
    assert status == 0
    assert "left out" not in printed


def test_lookalikes_that_are_written_count_as_false_alarms(run, monkeypatch):
    def gullible(number, terms, bonus):
        near = [term for term in terms if term not in (*TERMS, "Citi")]
        return (
            TEXTS[number].replace(TERMS[number], near[0]) if near and number < 2 else TEXTS[number]
        )

    monkeypatch.setattr(fakes, "heard", gullible)
    status, printed = run(f"{BENCH} --context none,lookalike")
    assert status == 0
    assert summary("context", "tp", "fp", "fn") == [("none", 4, 0, 0), ("lookalike", 2, 2, 2)]
    harm = "local wrote 2 of 4 look-alikes, and lost 2 of 4 terms that it had right with no list."
    assert harm in printed
    assert harm in Path("out/report.html").read_text("utf-8")


def test_another_version_s_results_are_kept_aside_and_redone_unless_hosted(run):
    command = f"{BENCH} --system hosted --limit 3 --context none"
    run(command)
    before, record = results(), Path("out/bench.json")
    record.write_text(record.read_text().replace(version("earmark"), "0.0.1"))
    status, printed = run(command)
    assert (status, Local.encoded) == (0, [0, 1, 2] * 2)
    assert "results-0.0.1.jsonl" in printed
    aside = Path("out/results-0.0.1.jsonl").read_text().splitlines()
    assert list(map(json.loads, aside)) == before[:3]
    assert results()[:3] == before[3:]
    assert len(results()) == 6
    run(command)
    assert Local.encoded == [0, 1, 2] * 2


def test_drawn_lists_share_one_encoding_and_are_scored_as_drawn(run):
    contexts = "missing:100,distractors:2,distractors:0,missing:50"
    assert run(f"{BENCH} --context {contexts}")[0] == 0
    assert Local.encoded == [0, 1, 2, 3]
    assert summary("context", "tp", "fn") == [
        *[("distractors:0", 4, 0), ("distractors:2", 4, 0)],
        *[("missing:50", 2, 2), ("missing:100", 0, 4)],
    ]
    assert read_folder(Path("out"))[0]["draws"]["missing:50"] == {"seed": 0}


def test_a_distractor_that_is_written_is_a_false_alarm(run, monkeypatch):
    def reciting(number, terms, bonus):
        return " ".join([TEXTS[number], *(term for term in terms if term != TERMS[number])])

    monkeypatch.setattr(fakes, "heard", reciting)
    run(f"{BENCH} --context distractors:3")
    assert summary("tp", "fp", "fn") == [(4, 12, 0)]


def test_too_few_distractors_stop_the_run_until_a_list_adds_some(run):
    status, printed = run(f"{BENCH} --context distractors:5")
    assert (status, Local.encoded, Path("out").exists()) == (2, [], False)
    assert "only 3 terms" in printed
    Path("more.txt").write_text("Acme\nGlobex\nInitech\n")
    assert run(f"{BENCH} --context distractors:5 --distractors more.txt")[0] == 0
    assert {len(row["distractors"]) for row in results()} == {5}


def test_two_seeds_are_not_mixed_under_one_context(run):
    run(f"{BENCH} --context distractors:1")
    status, printed = run(f"{BENCH} --system hosted --context distractors:1 --seed 1")
    assert status == 2
    assert "another list under distractors:1" in printed


def test_the_language_reaches_the_system_and_is_not_mixed(run):
    assert run(f"{BENCH} --language de --limit 1")[0] == 0
    assert Local.languages == {"de"}
    status, printed = run(BENCH)
    assert status == 2
    assert 'language "de", not unset' in printed


def test_short_clips_are_encoded_side_by_side_in_one_process(run, monkeypatch):
    together = threading.Barrier(2, timeout=30)

    def encode(self, samples, known=0, live=False):
        if (number := fakes.number_of(samples)) in (1, 2):
            together.wait()
        return number

    monkeypatch.setattr(Local, "windows_at_once", 2)
    monkeypatch.setattr(Local, "encode", encode)
    assert run(f"{BENCH} --context local")[0] == 0
    assert [row["hypothesis"] for row in results()] == TEXTS
