"""Variants of a system in one folder, and running a system again."""

import json
import os
import sys
from pathlib import Path

import pytest

from earmark.lab.bench.folder import Folder
from tests.lab.bench import fakes
from tests.lab.bench.fakes import Local
from tests.lab.bench.harness_fixtures import earmark_here  # noqa: F401
from tests.lab.bench.test_harness import results, summary

BENCH = "bench clips.parquet --out out --context local"
BOTH = f"{BENCH} --system local,bonus=1 --system local"
OWN = """
from wording import WORD

class Own:
    def __init__(self, times=1):
        self.times = times

    def transcribe(self, audio, vocabulary, sample_rate):
        return WORD * self.times
"""


@pytest.fixture
def run(earmark_here):  # noqa: F811
    return earmark_here


def rows_of(system, name="results.jsonl"):
    rows = map(json.loads, Path("out", name).read_text().splitlines())
    return [row for row in rows if row["system"] == system]


def interrupt_at(monkeypatch, stop):
    def heard(number, terms, bonus):
        if number == stop:
            raise KeyboardInterrupt
        return "new"

    monkeypatch.setattr(fakes, "heard", heard)


def test_variants_share_one_model_and_one_encoding(run, monkeypatch):
    loads, load = [], Local.__init__
    monkeypatch.setattr(Local, "__init__", lambda *given: loads.append(load(*given)))
    assert run(f"{BOTH} --system local,bonus=3,beam=2")[0] == 0
    assert (len(loads), Local.encoded) == (1, [0, 1, 2, 3])
    assert summary("system", "tp", "fp") == [
        ("local,bonus=1", 0, 0),
        ("local", 4, 0),
        ("local,bonus=3,beam=2", 4, 4),
    ]


def test_options_reach_every_variant_and_the_name_wins(run):
    assert run(f"{BOTH} --model other --set bonus=3 --set beam=5")[0] == 0
    stored = json.loads(Path("out/bench.json").read_text())["systems"]
    assert {name: about["identity"] for name, about in stored.items()} == {
        "local,bonus=1": {"model": "other", "settings": {"bonus": 1, "beam": 5}},
        "local": {"model": "other", "settings": {"bonus": 3, "beam": 5}},
    }


def test_a_variant_can_be_added_later(run):
    run(f"{BENCH} --system local --limit 2")
    first = results()
    assert run(BOTH)[0] == 0
    assert (results()[:2], summary("clips")) == (first, [(4,), (4,)])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--system parakeet,strenght=2", "parakeet has no setting 'strenght'; it has: strength"),
        ("--system parakeet,strength=-1", "greater than or equal to 0"),
        ("--system local,bonus=high", "local setting 'bonus'"),
        ("--system local,bonus", "KEY=VALUE, not 'bonus'"),
        ("--system local,hosted", "KEY=VALUE, not 'hosted'"),
        ("--system local,bonus=1,bonus=2", "bonus is given twice"),
        ("--system tests.lab.bench.fakes:Own,bonsu=1", "no setting 'bonsu'; it has: bonus"),
        ("--redo local,bonus=1", "--redo local,bonus=1: out has results of no system"),
    ],
)
def test_a_wrong_name_is_refused_before_any_work(run, options, message):
    status, printed = run(f"{BENCH} --system local {options}")
    assert (status, Local.encoded) == (2, [])
    assert message in printed


def test_redo_replaces_one_system_and_keeps_the_others(run, monkeypatch):
    run(BOTH)
    other, old = rows_of("local,bonus=1"), rows_of("local")
    interrupt_at(monkeypatch, None)
    assert run(f"{BENCH} --redo local")[0] == 0
    assert rows_of("local,bonus=1") == other
    assert [row["hypothesis"] for row in rows_of("local")] == ["new"] * 4
    assert rows_of("local", "results-replaced.jsonl") == old
    assert dict(summary("system", "tp")) == {"local,bonus=1": 0, "local": 0}
    assert not Path("out/.redo").exists()


@pytest.mark.parametrize("again", ["--redo local", "--system local"])
def test_an_interrupted_redo_keeps_the_old_rows_and_resumes(run, monkeypatch, again):
    run(BOTH)
    before = {path: path.read_bytes() for path in Path("out").glob("[!.]*.*")}
    interrupt_at(monkeypatch, 2)
    assert run(f"{BENCH} --redo local")[0] == 130
    assert before == {path: path.read_bytes() for path in Path("out").glob("[!.]*.*")}
    interrupt_at(monkeypatch, None)
    Local.encoded.clear()
    assert (run(f"{BENCH} {again}")[0], Local.encoded) == (0, [2, 3])
    assert [row["hypothesis"] for row in rows_of("local")] == ["new"] * 4


@pytest.mark.parametrize("step", ["_describe_data", "_keep"])
def test_a_redo_that_stops_as_it_swaps_the_rows_is_finished_next_time(run, monkeypatch, step):
    run(BOTH)
    old, finish = rows_of("local"), Folder.finish_redo

    def stop(*given):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(
            Folder, "finish_redo", lambda *a: (patch.setattr(Folder, step, stop), finish(*a))
        )
        assert run(f"{BENCH} --redo local --set bonus=3")[0] == 130
    Local.encoded.clear()
    assert (run(f"{BENCH} --redo local --set bonus=3")[0], Local.encoded) == (0, [])
    assert dict(summary("system", "fp")) == {"local,bonus=1": 0, "local": 4}
    assert rows_of("local", "results-replaced.jsonl") == old


def test_failures_do_not_replace_results(run):
    run(BOTH)
    before = results()
    Local.failing.add((1, 1))
    status, printed = run(f"{BENCH} --redo local")
    assert (status, results()) == (1, before)
    assert "its OLD results" in printed


def test_a_redo_with_other_settings_mixes_nothing(run, monkeypatch):
    run(BOTH)
    with monkeypatch.context() as patch:
        interrupt_at(patch, 1)
        run(f"{BENCH} --redo local --set bonus=1")
    status, printed = run(f"{BENCH} --redo local --set bonus=3 --limit 3")
    assert (status, summary("system", "clips", "fp")[1]) == (0, ("local", 3, 3))
    assert "had settings.bonus 2" in printed
    assert "1 old results, of other clips or contexts, are set aside" in printed
    assert run(f"{BENCH} --system local --set bonus=3")[0] == 0


def test_rows_of_changed_code_are_not_passed_off_as_new(run, monkeypatch):
    def bench(*names):
        for module in ("mine", "wording"):
            monkeypatch.setitem(sys.modules, module, None)
            del sys.modules[module]
        assert run(f"{BENCH} --system {' --system '.join(names)}")[0] == 0
        return {(row["system"], row["hypothesis"]) for row in results()}

    Path("mine.py").write_text(OWN)
    Path("wording.py").write_text("WORD = 'a'")
    names = ["mine.py:Own", "mine.py:Own,times=2"]
    assert bench(*names) == set(zip(names, ["a", "aa"], strict=True))
    first = results()
    Path("unrelated.py").write_text("import mine")
    os.utime("mine.py")
    bench(*names)
    assert results() == first
    Path("wording.py").write_text("WORD = 'bee'")
    assert bench(names[0]) == {(names[0], "bee")}
    assert rows_of(names[1], "results-replaced.jsonl") == first[4:]


def test_tune_holds_the_settings_in_a_name_fixed(run):
    assert run("tune clips.parquet --system local,beam=7 --out tuned.json")[0] == 0
    stored = json.loads(Path("tuned.json").read_text())
    assert stored["system"] == "local"
    assert (stored["settings"]["beam"], len(stored["tried"])) == (7, 3)
