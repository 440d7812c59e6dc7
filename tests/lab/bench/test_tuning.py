import json
from collections import defaultdict
from pathlib import Path

import pytest

from earmark import Vocabulary
from earmark.lab.bench.tuning import GridPoint, Tuning
from earmark.language.english.language import ENGLISH
from earmark.recognition import lexicon_store, lexicons
from earmark.scoring import Score
from tests.lab.bench.fakes import Local
from tests.lab.bench.harness_fixtures import earmark_here  # noqa: F401
from tests.lab.dataset.samples import published_rows, write_parquet

TUNE = "tune clips.parquet --out tuned.json --system local"


@pytest.fixture
def run(earmark_here):  # noqa: F811
    return earmark_here


def tuned():
    return json.loads(Path("tuned.json").read_text())


def test_the_best_settings_are_found_from_one_encoding_and_can_be_used(run):
    Path("start.json").write_text('{"format": 1, "system": "local", "settings": {"bonus": 1}}')
    status, printed = run(f"{TUNE} --settings start.json")
    assert (status, Local.encoded) == (0, [0, 1, 2, 3])
    assert tuned()["settings"] == {"bonus": 2, "beam": 1}
    assert [each["f"] for each in tuned()["tried"]] == [1, 1, 2 / 3, 2 / 3, 0, 0]
    assert "bonus=2.0 beam=1 (chosen)" in printed
    assert "bonus=1.0 beam=1 (before)" in printed
    assert run("bench clips.parquet --out out --system local --settings tuned.json")[0] == 0


def test_a_tie_keeps_the_settings_and_set_pins_one(run):
    run(f"{TUNE} --grid beam=5,6")
    assert tuned()["settings"] == {"bonus": 2, "beam": 1}
    run(f"{TUNE} --set bonus=3")
    assert (tuned()["settings"]["bonus"], len(tuned()["tried"])) == (3, 2)


def test_an_own_system_is_built_for_each_setting(run):
    own = "tune clips.parquet --out tuned.json --system tests.lab.bench.fakes:Own"
    assert run(f"{own} --set bonus=0 --grid bonus=1,2,3 --context local,global")[0] == 0
    assert tuned()["settings"] == {"bonus": 2}
    assert tuned()["tried"][0]["tp"] == 8
    assert "no grid of its own" in run(own)[1]


def test_a_folder_is_tuned_on_its_development_split(run):
    write_parquet(Path("set/test.parquet"))
    write_parquet(Path("set/dev.parquet"), published_rows()[2:])
    run("tune set --out tuned.json --system local")
    assert Local.encoded == [2, 3]


def test_the_held_out_score_does_not_reward_fitting_one_call():
    right, wrong = Score(tp=2), Score(fn=2)
    candidates = [
        GridPoint({}, defaultdict(Score, a=right, b=wrong)),
        GridPoint({"x": 1}, defaultdict(Score, a=wrong, b=right)),
    ]
    assert Tuning(None, candidates, {}).held_out() == Score(fn=4)


def test_failed_clips_are_reported(run):
    Local.failing.add((0, 3))
    assert run(f"{TUNE} --limit 1") == (
        1,
        "Trying 6 settings on 1 clips.\nearmark: every clip failed, such as clip 0: out of order\n",
    )
    assert not Path("tuned.json").exists()
    assert (run(TUNE)[0], tuned()["tried"][0]["failed"]) == (1, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--grid bonus", "takes KEY=A,B,C"),
        ("--grid bonus=1,much", "setting 'bonus'"),
        ("--grid bonsu=1", "no setting 'bonsu'"),
        ("--grid bonus=" + "1," * 40 + " --grid beam=" + "1," * 40, "1,600 combinations"),
        ("--out .", "is a folder"),
        ("--out clips.parquet", "not a settings file"),
    ],
)
def test_wrong_usage_is_refused_before_any_work(run, options, message):
    status, printed = run(f"{TUNE} {options}")
    assert (status, Local.encoded) == (2, [])
    assert message in printed


def test_data_in_which_no_term_is_said_is_refused(run):
    write_parquet(Path("clips.parquet"), [row | {"text": "hello"} for row in published_rows()])
    assert "no listed term is said" in run(TUNE)[1]


def test_tunes_against_drawn_distractors_and_records_the_draw(earmark_here):  # noqa: F811
    options = "--system local --context distractors:2 --seed 7 --language de"
    assert earmark_here(f"tune clips.parquet --out s.json {options}")[0] == 0
    stored = json.loads(Path("s.json").read_text())
    assert (stored["draws"]["distractors:2"]["seed"], Local.languages) == (7, {"de"})
    assert max(each["fp"] for each in stored["tried"]) > 0


@pytest.mark.parametrize("command", [TUNE, "bench clips.parquet --out out --system local"])
def test_the_clips_lists_are_not_stored_among_the_users(run, monkeypatch, tmp_path, command):
    monkeypatch.setenv("EARMARK_HOME", str(tmp_path))
    monkeypatch.delenv(lexicon_store.OFF_SWITCH, raising=False)
    monkeypatch.setattr(lexicons, "FEWEST_TERMS_STORED", 1)

    def compile_a_list(*_):
        lexicons._slot.cache_clear()
        lexicons.lexicon_of(Vocabulary(["Zyntara"]), ENGLISH)
        return "text"

    monkeypatch.setattr("tests.lab.bench.fakes.heard", compile_a_list)
    assert run(command)[0] == 0
    assert not (tmp_path / "lists").exists()
    compile_a_list()
    assert (tmp_path / "lists").exists()
