import json
import os
import re
from pathlib import Path

import pytest

from earmark.errors import ModelError
from earmark.lab.bench import reproduction
from earmark.lab.dataset import locations
from earmark.recognition.settings import Settings
from earmark.systems import SYSTEMS
from earmark.systems.paper import CHECKPOINTS
from tests.lab.bench import fakes
from tests.lab.bench.harness_fixtures import earmark_here  # noqa: F401
from tests.lab.dataset.samples import write_parquet

ROOT = Path(__file__).parents[3]
PAPER = "bench clips.parquet --out out --paper"


class PublishedSettings(Settings):
    bonus: float = 2
    published: bool = False


class Published(fakes.LocalSystem):
    settings_type, devices = PublishedSettings, ("cpu", "cuda")


@pytest.fixture
def absent():
    """The checkpoints that cannot be fetched."""
    return set()


@pytest.fixture
def run(earmark_here, monkeypatch, absent):  # noqa: F811
    def download(system, model, settings):
        if model in absent:
            raise ModelError(f"{model}: cannot be downloaded")

    monkeypatch.setattr(reproduction, "download", download)
    monkeypatch.setattr(fakes, "Published", Published, raising=False)
    for name in reproduction.LOCAL_SYSTEMS:
        monkeypatch.setitem(SYSTEMS, name, "fakes:Published")
    return earmark_here


def stored(name, folder="out"):
    return json.loads(Path(folder, name).read_text())


def test_the_documented_command_goes_from_the_hub_id_to_the_table_and_figures(run, monkeypatch):
    snapshot = Path(locations.PUBLISHED_REVISION).resolve()
    write_parquet(snapshot / "data/test-00000-of-00001.parquet")
    monkeypatch.setattr(locations, "download", lambda *_: snapshot)
    page = (ROOT / "docs/guides/benchmarking.md").read_text("utf-8")
    status, printed = run(re.search(r"^earmark (bench \S+ --paper .*)", page, re.M)[1])
    assert status == 0
    assert "argmaxinc/contextual-earnings22 (test), openbench rules" in printed
    assert "System (published)" in printed
    assert "is not the published test split of 772 clips" in printed
    systems = stored("bench.json", "results")["systems"]
    assert list(systems) == ["whisper", "ctc-ws", "tdt-ctc-ws"]
    assert systems["ctc-ws"]["identity"]["model"] == CHECKPOINTS["ctc-ws"]
    assert all(each["identity"]["settings"]["published"] for each in systems.values())
    figures = {path.name for path in Path("figures").iterdir()}
    assert figures == {"f-against-wer.svg", "precision-against-recall.svg"}


def test_with_a_gpu_whisper_stays_on_the_cpu(run):
    status, printed = run(f"{PAPER} --device cuda")
    assert (status, printed.count("whisper runs on the CPU")) == (0, 1)
    devices = [each["identity"].get("device") for each in stored("bench.json")["systems"].values()]
    assert devices == [None, "cuda", "cuda"]


def test_a_device_that_one_system_lacks_is_refused_before_any_is_run(run):
    status, printed = run(
        "bench clips.parquet --out o --system ctc-ws --system hosted --device cuda"
    )
    assert (status, fakes.Local.encoded) == (2, [])
    assert "hosted runs on the device cpu, not 'cuda'" in printed


def test_a_checkpoint_that_cannot_be_had_stops_all_until_a_stand_in_is_named(run, absent):
    absent.add(CHECKPOINTS["ctc-ws"])
    status, printed = run(PAPER)
    assert (status, fakes.Local.encoded, Path("out").exists()) == (1, [], False)
    assert CHECKPOINTS["ctc-ws"] in printed
    assert "stand-in: --model ctc-ws:ID\n" in printed
    status, printed = run(f"{PAPER} --model ctc-ws:my/model")
    assert status == 0
    assert f"ctc-ws: Runs my/model, where the paper ran {CHECKPOINTS['ctc-ws']}." in printed
    assert "these are not the benchmark's scores" in printed


def test_later_reports_keep_openbenchs_rules_unless_others_are_named(run):
    run(f"{PAPER} --system ctc-ws --limit 1")
    assert "openbench rules" in run("report out")[1]
    assert "paper rules" in run("report out --rules paper")[1]
    assert "paper rules" in run(f"{PAPER} --system ctc-ws --limit 1 --rules paper")[1]


def test_results_of_the_changed_method_are_not_taken_for_the_published_one(run):
    run(f"bench clips.parquet --out out --system ctc-ws --model {CHECKPOINTS['ctc-ws']}")
    status, printed = run(f"{PAPER} --system ctc-ws")
    assert (status, "settings.published" in printed) == (2, True)
    assert "paper" not in stored("bench.json")


def test_the_real_systems_stop_on_the_papers_checkpoint_when_offline(run_earmark, tmp_path):
    write_parquet(tmp_path / "clips.parquet")
    empty = dict.fromkeys(["HF_HUB_CACHE", "EARMARK_HOME"], str(tmp_path / "cache"))
    environment = os.environ | empty | {"HF_HUB_OFFLINE": "1"}
    done = run_earmark(*PAPER.split(), "--system", "ctc-ws", cwd=tmp_path, env=environment)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"ctc-ws needs {CHECKPOINTS['ctc-ws']}" in done.stderr
