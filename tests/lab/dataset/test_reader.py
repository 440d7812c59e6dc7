import hashlib
import json
import os
import subprocess
import sys

import pytest

from earmark.errors import InputError
from earmark.lab.dataset import Clip, locations, open_dataset
from tests.lab.dataset.samples import TENTH, published_rows, tone, write_parquet


def tenths(dataset):
    return [
        str(audio) if isinstance(audio, InputError) else len(audio) / TENTH
        for _, audio in dataset.audio(dataset.clips)
    ]


def without(*columns):
    return [{k: v for k, v in row.items() if k not in columns} for row in published_rows()]


def test_published_columns(tmp_path):
    dataset = open_dataset(write_parquet(tmp_path / "a.parquet"))
    assert dataset.clips[1] == Clip(
        "1", "11_chunk_1", "over to Exane now", ("Exane",), ("Johan", "Exane", "Citi")
    )
    assert [clip.call for clip in dataset.clips] == ["11", "11", "22", "22"]
    assert tenths(dataset) == [1, 2, 3, 4], "audio_start and duration must not cut a clip"
    assert [clip.id for clip, _ in dataset.audio([dataset.clips[2]])] == ["2"]


def test_column_names_in_any_case(tmp_path):
    rows = [{f" {key.title()}": value for key, value in row.items()} for row in published_rows()]
    dataset = open_dataset(write_parquet(tmp_path / "A.PARQUET", rows))
    assert dataset.clips == open_dataset(write_parquet(tmp_path / "b.parquet")).clips
    assert tenths(dataset) == [1, 2, 3, 4]


def test_an_absent_column_follows_from_the_others(tmp_path):
    def first_clip(*columns):
        return open_dataset(write_parquet(tmp_path / "a.parquet", without(*columns))).clips[0]

    assert first_clip("keywords").keywords == ("Johan", "Exane")
    assert first_clip("dictionary").dictionary == ("Johan",)
    assert first_clip("text").text == "thanks Johan"


def test_odd_rows_do_not_stop_the_rest(tmp_path, caplog):
    rows = published_rows()
    rows[0] |= {"audio": None, "dictionary": None}
    rows[1] |= {"audio": {"bytes": b"not audio", "path": None}}
    rows[2] |= {"text": None, "transcript": None}
    dataset = open_dataset(write_parquet(tmp_path / "a.parquet", rows))
    missing, damaged, *rest = tenths(dataset)
    assert (missing, rest) == ("the clip has no audio", [3, 4])
    assert damaged.startswith("the clip's audio: ")
    assert (dataset.clips[0].dictionary, dataset.clips[2].text) == ((), "")
    assert "row 2: 'text' is null" in caplog.text


def test_audio_may_lie_beside_the_file(tmp_path):
    (tmp_path / "x.wav").write_bytes(tone(6))
    rows = [published_rows()[0] | {"audio": {"bytes": None, "path": "x.wav"}}]
    assert tenths(open_dataset(write_parquet(tmp_path / "a.parquet", rows))) == [7]


def test_swapped_or_absent_lists_are_pointed_out(tmp_path, caplog):
    open_dataset(write_parquet(tmp_path / "a.parquet"))
    assert not caplog.text
    rows = [
        r | {"dictionary": r["keywords"], "keywords": r["dictionary"]} for r in published_rows()
    ]
    open_dataset(write_parquet(tmp_path / "a.parquet", rows))
    assert "look swapped" in caplog.text
    open_dataset(write_parquet(tmp_path / "a.parquet", without("dictionary", "keywords")))
    assert "only WER" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (without("audio"), "needs the columns audio and text; it has: file_id"),
        ([row | {"id": "x"} for row in published_rows()], "row 1: the id 'x' is already"),
        ([row | {"keywords": "A, B"} for row in published_rows()], "'keywords' must be a list"),
    ],
)
def test_bad_tables_name_the_cause(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        open_dataset(write_parquet(tmp_path / "a.parquet", rows))


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.parquet", "not a readable Parquet"), ("a.csv", "a dataset is a"), ("a.jsonl", "no clips")],
)
def test_bad_files_name_the_cause(tmp_path, name, message):
    (tmp_path / name).write_text("\n")
    with pytest.raises(InputError, match=message):
        open_dataset(tmp_path / name)


def test_a_folder_holds_splits_and_shards(tmp_path):
    rows = published_rows()
    write_parquet(tmp_path / "data/test-00000-of-00002.parquet", rows[:3])
    write_parquet(tmp_path / "validation.parquet", rows[:1])
    with pytest.raises(InputError, match="one of 2 files"):
        open_dataset(tmp_path)
    write_parquet(tmp_path / "data/test-00001-of-00002.parquet", rows[3:])
    assert [clip.id for clip in open_dataset(tmp_path).clips] == ["0", "1", "2", "3"]
    assert tenths(open_dataset(tmp_path)) == [1, 2, 3, 4]
    assert len(open_dataset(tmp_path, "dev").clips) == 1
    with pytest.raises(InputError, match=r"no train split.*validation\.parquet"):
        open_dataset(tmp_path, "train")


@pytest.mark.parametrize("given", ["data/clips.parquet", "nowhere", "a/b/c"])
def test_a_mistyped_path_is_not_taken_for_a_hub_id(tmp_path, monkeypatch, given):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(locations, "download", lambda *_: pytest.fail("asked the hub"))
    with pytest.raises(InputError, match="no such file or folder"):
        open_dataset(given)


def test_a_copy_of_the_published_file_is_known_by_its_hash(tmp_path, monkeypatch):
    path = write_parquet(tmp_path / "a.parquet")
    monkeypatch.setattr(locations, "PUBLISHED_TEST_CLIPS", 4)
    assert not open_dataset(path).describe()["published"]
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    monkeypatch.setattr(locations, "PUBLISHED_TEST_SHA256", digest)
    assert open_dataset(path).describe()["published"]


FROM_THE_HUB = """
import json
from earmark.lab.dataset import open_dataset
from earmark.errors import InputError
test, dev = (open_dataset("argmaxinc/contextual-earnings22", split) for split in ("test", "dev"))
try:
    open_dataset("argmaxinc/contextual-earnings22@other")
except InputError as error:
    audio = [str(audio) for _, audio in dev.audio(dev.clips)]
    print(json.dumps([test.describe(), dev.describe(), audio, str(error)]))
"""


def test_the_hub_id_reads_the_pinned_revision(tmp_path):
    """Through the hub's own client, offline, on a copy of its cache's layout."""
    revision = "59d7f94771cc197984d8038e494c83abeff87282"
    data = tmp_path / f"datasets--argmaxinc--contextual-earnings22/snapshots/{revision}/data"
    write_parquet(data / "test-00000-of-00001.parquet")
    (tmp_path / "private.wav").write_bytes(tone(0))
    elsewhere = {"audio": {"bytes": None, "path": str(tmp_path / "private.wav")}}
    write_parquet(data / "dev-00000-of-00001.parquet", [published_rows()[0] | elsewhere])
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    printed = subprocess.check_output([sys.executable, "-c", FROM_THE_HUB], env=environment)
    test, dev, audio, error = json.loads(printed)
    assert test == {
        "name": "argmaxinc/contextual-earnings22",
        "split": "test",
        "revision": revision,
        "clips": 4,
        "published": True,
    }
    assert (dev["clips"], dev["published"]) == (1, False)
    assert audio == ["the clip has no audio"], "a hub dataset must not reach local files"
    assert "cannot be downloaded" in error
