import io
import os
import shutil
import subprocess
import sys

import pytest

from earmark.audio import Recording
from earmark.errors import EarmarkError, InputError, UsageError
from earmark.extraction.llm import LlmExtractor
from earmark.extraction.names import Name
from earmark.lab.dataset import open_dataset
from earmark.lab.dataset.locations import STALE_MARKER
from earmark.lab.dataset.workspace import Workspace
from earmark.lab.dataset.workspace.labels import ReviewRequest
from earmark.lab.dataset.workspace.review import Review
from tests.lab.dataset.tones import (
    ToneModel,
    build,
    build_example,
    decoded,
    rows,
    talk,
    write_call,
)

SHORT = f"{talk(5)} Exane {talk(5, 1)}"


def published(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return build_example(tmp_path_factory.mktemp("example"))


def test_a_clip_holds_the_audio_of_its_text(example):
    for row in rows(example)[:2]:
        samples = Recording(io.BytesIO(row["audio"]["bytes"])).read()
        assert decoded(samples).split() == row["norm_text"].split()
        assert 14 <= len(samples) / 16_000 == pytest.approx(row["duration"])
        assert row["duration"] == pytest.approx(row["audio_end"] - row["audio_start"])


def test_clips_have_their_own_terms_and_the_calls(example):
    built = rows(example)
    assert [row["dictionary"] for row in built] == [["Exane"], ["Exane", "Sify"], ["Sify"]]
    assert [row["keywords"] for row in built] == [["Exane", "Sify", "Dan"]] * 3
    assert [clip.call for clip in open_dataset(str(example), "test").clips] == ["q"] * 3


def test_a_clip_that_fits_badly_is_flagged_and_kept(example):
    assert [row["is_flagged"] for row in rows(example)] == [False, False, True]
    assert any("Heard, but not in the text" in doubt for doubt in rows(example)[2]["doubts"])


def test_the_card_has_the_papers_statistics(example):
    card = " ".join((example / "README.md").read_text("utf-8").split())
    for row in ("Clips | 3", "Keyword instances | 4", "Unique keywords | 2", "Calls | 1"):
        assert f"| {row} |" in card


def test_the_same_input_gives_the_same_bytes_and_is_not_encoded_twice(example, tmp_path):
    again = build_example(tmp_path)
    assert published(again) == published(example)
    build(tmp_path / "calls", again, model := ToneModel())
    assert (model.windows_encoded, published(again)) == (0, published(example))


def test_an_extracted_person_becomes_first_name_and_surname(tmp_path):
    text = "Our next question comes from Johan Quenouille with Exane Paribas, who may go ahead."
    build(write_call(tmp_path / "calls", "q", text), tmp_path / "set")
    assert rows(tmp_path / "set")[0]["dictionary"] == ["Johan", "Quenouille", "Exane Paribas"]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".txt", "Ann Lee: [00:00:01] We thank Exane <inaudible> again."),
        (".srt", "1\n00:00:00,000 --> 00:00:09,000\n<i>We thank Exane</i>\n[inaudible] again.\n"),
        (".vtt", "WEBVTT\n\n00:00.000 --> 00:09.000\n<v Ann>We thank Exane [inaudible] again.\n"),
        (".nlp", "token|punctuation\nWe|\nthank|\nExane|\n<inaudible>|\nagain|.\n"),
    ],
)
def test_labels_and_tags_stay_out_of_the_text(tmp_path, suffix, text):
    calls = write_call(tmp_path / "calls", "q", text, ["Exane"], "we thank exane hm again", suffix)
    build(calls, tmp_path / "set")
    (row,) = rows(tmp_path / "set")
    assert row["text"] == "We thank Exane again."
    assert row["doubts"] == ["The transcript marks speech here as inaudible."]


def test_a_term_that_is_written_but_not_said_is_doubted(tmp_path):
    said = f"{talk(9)} {talk(9, 1)}"
    text = f"{talk(9)} Laurence, {talk(9, 1)}"
    build(write_call(tmp_path / "calls", "q", text, ["Laurence"], said), tmp_path / "set")
    assert rows(tmp_path / "set")[0]["doubts"] == ["“Laurence” may not be said."]


def test_calls_are_never_in_both_splits(tmp_path):
    for name in "abcd":
        calls = write_call(tmp_path / "calls", name, SHORT, ["Exane"])
    build(calls, tmp_path / "set")
    dev, test = ({row["id"] for row in rows(tmp_path / "set", s)} for s in ("dev", "test"))
    assert (len(dev), len(test), len(dev | test)) == (1, 3, 4)
    (calls / "d.wav").unlink()
    build(calls, tmp_path / "set")
    assert sorted(published(tmp_path / "set")) == ["README.md", "test.parquet"]


def test_each_bad_call_is_named_and_the_rest_are_built(tmp_path, caplog):
    calls = tmp_path / "calls"
    for name in ("good", "alone", "broken", "empty", "twice"):
        write_call(calls, name, SHORT, ["Exane"])
    write_call(calls, "other", "Exane " + "lorem ipsum " * 20, ["Exane"], talk(20))
    write_call(calls, "plain", talk(9), ["Exane"])
    (calls / "alone.txt").unlink()
    (calls / "broken.wav").write_bytes(b"not audio")
    (calls / "empty.txt").write_text("[music]")
    shutil.copy(calls / "twice.wav", calls / "twice.mp3")
    (calls / "stray.srt").touch()
    problems = "\n".join(build(calls, tmp_path / "set"))
    for cause in (
        "alone.wav: no transcript",
        "broken.wav: ",
        "empty.txt: has no spoken words",
        "twice.mp3: twice.wav has the same name",
        "is it the transcript of that recording",
    ):
        assert cause in problems
    assert "plain.txt: mentions no term" in caplog.text
    assert "stray.srt: not used" in caplog.text
    assert [row["id"] for row in rows(tmp_path / "set")] == ["good_chunk0"]


def test_files_pair_up_whatever_their_case(tmp_path):
    calls = write_call(tmp_path / "calls", "Q3.final_chunk", SHORT, ["Exane"])
    for path in calls.glob("*.txt"):
        path.rename(calls / path.name.upper())
    build(calls, tmp_path / "set")
    assert [clip.call for clip in open_dataset(str(tmp_path / "set"), "test").clips] == [
        "Q3.final-chunk"
    ]


def test_a_build_with_no_clips_leaves_the_last_one_alone(example, tmp_path):
    before = published(shutil.copytree(example, tmp_path / "set"))
    with pytest.raises(InputError, match="gave no clips"):
        build(write_call(tmp_path / "calls", "q", talk(9), ["Exane"]), tmp_path / "set")
    assert published(tmp_path / "set") == before


def test_refuses_to_overwrite_what_it_did_not_write(tmp_path):
    calls = write_call(tmp_path / "calls", "q", SHORT, ["Exane"])
    (tmp_path / "README.md").write_text("Mine")
    with pytest.raises(UsageError, match="not from a build"):
        build(calls, tmp_path)
    assert published(tmp_path) == {"README.md": b"Mine"}


def test_builds_again_where_its_working_files_were_deleted(example, tmp_path):
    shutil.copytree(example, tmp_path / "set", ignore=shutil.ignore_patterns(".earmark"))
    build(example.parent / "calls", tmp_path / "set")
    assert published(tmp_path / "set") == published(example)


def test_refuses_a_folder_that_is_in_use(example):
    with Workspace.open(example), pytest.raises(EarmarkError, match="is using this folder"):
        build(example.parent / "calls", example)


KILLED_AT_EACH_WRITE = """
import itertools, os, signal, sys
from pathlib import Path
from tests.lab.dataset.tones import build

for fatal in itertools.count():
    if not os.fork():
        writes = itertools.count()
        def fsync(file):
            if next(writes) == fatal:
                os.ftruncate(file, os.fstat(file).st_size // 2)
                os.kill(os.getpid(), signal.SIGKILL)
        os.fsync = fsync
        build(Path(sys.argv[1]), Path(sys.argv[2], str(fatal)))
        os._exit(0)
    if not os.WIFSIGNALED(os.wait()[1]):
        break
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_build_killed_half_way_through_any_write_resumes(example, tmp_path, pytestconfig):
    calls, whole = example.parent / "calls", published(example)
    command = [sys.executable, "-c", KILLED_AT_EACH_WRITE, calls, tmp_path]
    subprocess.run(command, check=True, cwd=pytestconfig.rootpath)
    windows = len(list(example.rglob("*.costs")))
    assert len(list(tmp_path.iterdir())) > windows + len(rows(example)) + 3
    for killed in tmp_path.iterdir():
        left = {name: data for name, data in published(killed).items() if name[0] != "."}
        assert left.items() <= whole.items()
        build(calls, killed, model := ToneModel())
        assert model.windows_encoded == max(windows - int(killed.name), 0)
        assert published(killed) == whole
        assert not [*killed.rglob("*.part"), *killed.glob(str(STALE_MARKER))]


def test_the_datasets_library_opens_the_folder(tmp_path):
    for name in "abcd":
        calls = write_call(tmp_path / "calls", name, SHORT, ["Exane"])
    build(calls, tmp_path / "set")
    script = """if True:
        import datasets, sys
        for name, split in datasets.load_dataset(sys.argv[1]).items():
            print(name, split["dictionary"][0], len(split), split.features["audio"].sampling_rate)
    """
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "cache")}
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "set"], env=offline)
    assert printed.decode().splitlines() == ["test ['Exane'] 3 16000", "dev ['Exane'] 1 16000"]


def test_a_set_records_how_it_was_built_and_a_review_keeps_that(tmp_path, monkeypatch):
    monkeypatch.setattr(LlmExtractor, "__call__", lambda self, text: [Name("Exane", "company")])
    calls, out = write_call(tmp_path / "calls", "a", SHORT), tmp_path / "set"
    write_call(calls, "b", SHORT, ["Exane"])
    build(calls, out, extract=LlmExtractor("small-llm", "http://127.0.0.1:9/secret"))
    with Workspace.open(out) as workspace:
        workspace.export()
    built = open_dataset(shutil.copy(out / "test.parquet", tmp_path)).describe()["built"]
    assert built.pop("source_seconds") > sum(row["duration"] for row in rows(out)) - 0.1
    assert built == {
        "aligner": str(ToneModel().checkpoint),
        "extractor": "llm",
        "llm_model": "small-llm",
        "calls_with_own_terms": 1,
        "clip_seconds": 15,
    }
    card = (out / "README.md").read_text("utf-8")
    assert "extractor llm (small-llm); terms from a file for 1 call" in card


def test_no_extractor_is_recorded_when_none_was_used(example):
    assert open_dataset(example).provenance.extractor is None


def test_the_clips_length_can_be_chosen_but_a_reviewed_clip_stays(example, tmp_path, caplog):
    out = shutil.copytree(example, tmp_path / "set")
    with Workspace.open(out) as workspace:
        clip = next(iter(workspace.clips.values()))
        Review(workspace).save(clip.key, ReviewRequest("accepted", clip.text))
    build(example.parent / "calls", out, clip_seconds=6)
    reviewed, *others = rows(out)
    assert reviewed["duration"] > 14
    assert [5 < row["duration"] <= 6 for row in others] == [True, True]
    assert "1 clips exceed 6 s" in caplog.text
    assert open_dataset(out).provenance.clip_seconds == 6


@pytest.mark.parametrize("seconds", [0, -5, 2.9, 601, float("nan")])
def test_an_unusable_length_is_refused(tmp_path, seconds):
    with pytest.raises(UsageError, match="from 3 to 600"):
        build(tmp_path, tmp_path / "set", clip_seconds=seconds)
