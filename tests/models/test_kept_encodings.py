import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from earmark.errors import UsageError
from earmark.models.kept_encodings import SIZE_VARIABLE, EncodingStore


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("EARMARK_HOME", str(tmp_path))
    monkeypatch.delenv(SIZE_VARIABLE, raising=False)
    return tmp_path / "encodings"


def was_read(number):
    """Fetch an array of about 4 kB, and check it."""
    frames, store = np.random.default_rng(number).random((10, 100), np.float32), EncodingStore()
    assert (
        store.get(str(number), lambda: {"frames": frames})["frames"].tobytes() == frames.tobytes()
    )
    return store.was_read


def test_an_output_is_read_back_exactly_and_only_by_its_owner(folder):
    assert [was_read(1), was_read(2), was_read(1)] == [False, False, True]
    assert os.name == "nt" or folder.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "damage",
    [
        lambda own, other: b"",
        lambda own, other: own[:-1],
        lambda own, other: own[:500] + bytes([own[500] ^ 1]) + own[501:],
        lambda own, other: other,
    ],
)
def test_a_damaged_or_misplaced_file_is_made_again(folder, damage):
    assert [was_read(1), was_read(2)] == [False, False]
    (folder / "1").write_bytes(damage((folder / "1").read_bytes(), (folder / "2").read_bytes()))
    assert [was_read(1), was_read(1)] == [False, True]


def test_the_files_used_last_are_kept_within_the_size(folder, monkeypatch):
    monkeypatch.setenv(SIZE_VARIABLE, "0.00002")
    for number in range(1, 12):
        was_read(number)
        os.utime(folder / str(number), (number, number))
        assert was_read(1)
        assert sum(path.stat().st_size for path in folder.iterdir()) <= 20_000
    assert {path.name for path in folder.iterdir()} == {"1", "9", "10", "11"}


def test_callers_may_write_read_and_prune_at_once(monkeypatch):
    monkeypatch.setenv(SIZE_VARIABLE, "0.00002")
    with ThreadPoolExecutor(4) as pool:
        assert any(list(pool.map(was_read, np.random.default_rng(0).integers(6, size=80).tolist())))


@pytest.mark.parametrize("size", ["0", "1e-6"])
def test_nothing_is_kept_without_room(folder, monkeypatch, size):
    monkeypatch.setenv(SIZE_VARIABLE, size)
    assert [was_read(1), was_read(1), list(folder.glob("*"))] == [False, False, []]


def test_a_folder_that_cannot_be_written_costs_one_warning(folder, monkeypatch):
    warnings = []
    monkeypatch.setattr("earmark.models.kept_encodings._warn_once", warnings.append)
    folder.touch()
    assert [was_read(1), was_read(2)] == [False, False]
    assert len(set(warnings)) == 1


@pytest.mark.parametrize("size", ["lots", "-1", "nan", "4GB"])
def test_a_size_that_is_no_number_is_refused(monkeypatch, size):
    monkeypatch.setenv(SIZE_VARIABLE, size)
    with pytest.raises(UsageError, match="a number of gigabytes"):
        EncodingStore()
