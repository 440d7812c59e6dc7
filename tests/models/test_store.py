import errno
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import filelock
import huggingface_hub
import pytest

from earmark.errors import ModelError, OutOfMemoryError
from earmark.models.store import Checkpoint, Recipe, converted, weights_digest

WEIGHTS = "model.safetensors"
PINNED = Checkpoint("acme/model", "0123456789abcdef" * 2 + "01234567")
STALLS_HALF_WAY = """
import sys, time
from earmark.models.store import Checkpoint, Recipe, converted

def convert(source, target):
    (target / "stale").write_text("half")
    print("converting", flush=True)
    time.sleep(600)

converted(Checkpoint(sys.argv[1]), Recipe("copy", 1, ["model.safetensors"], convert))
"""


@pytest.fixture
def source(tmp_path, home):
    (folder := tmp_path / "source").mkdir()
    (folder / WEIGHTS).write_text("one")
    return folder


@pytest.fixture
def hub(source, monkeypatch):
    """Stands in for the hub's client. It raises whatever is put in `failures`."""

    def download(location, repo_type, revision, allow_patterns):
        assert repo_type == "model"
        download.requests.append((location, revision, allow_patterns))
        if download.failures:
            raise download.failures.pop()
        return str(source)

    download.requests, download.failures = [], []
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return download


@pytest.fixture
def queued(monkeypatch):
    """Released once for each caller that finds the lock held, and starts to wait."""
    queued = threading.Semaphore(0)

    class Watched(filelock.FileLock):
        def __enter__(self):
            try:
                return self.acquire(blocking=False)
            except filelock.Timeout:
                queued.release()
                return self.acquire()

    monkeypatch.setattr("earmark.models.store.FileLock", Watched)
    return queued


def copy(source, target):
    shutil.copyfile(source / WEIGHTS, target / "weights")


def get(checkpoint, convert=copy, version=1):
    return converted(checkpoint, Recipe("copy", version, [WEIGHTS], convert))


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if not path.suffix}


def folders(home):
    return [path for path in home.iterdir() if path.is_dir()]


def test_later_runs_need_no_network_even_from_a_copy_of_the_cache(hub, home, monkeypatch):
    get(PINNED)
    elsewhere = shutil.move(home.parent, home.parent.with_name("copy"))
    monkeypatch.setenv("EARMARK_HOME", str(elsewhere))
    assert contents(get(PINNED, convert=None)) == {"weights": "one"}
    assert hub.requests == [("acme/model", PINNED.revision, [WEIGHTS])]


def test_an_interrupted_download_is_one_line_and_the_next_run_finishes(hub, home):
    hub.failures.append(RuntimeError("Connection reset\nwhile reading the body"))
    with pytest.raises(ModelError, match=r"^acme/model: .*downloaded: Connection reset$"):
        get(PINNED)
    assert folders(home) == []
    assert contents(get(PINNED)) == {"weights": "one"}


@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), ModelError),
        (MemoryError(), OutOfMemoryError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_an_interrupted_conversion_leaves_nothing(hub, home, failure, raised):
    def convert(source, target):
        copy(source, target)
        raise failure

    with pytest.raises(raised):
        get(PINNED, convert)
    assert folders(home) == []
    assert contents(get(PINNED)) == {"weights": "one"}


def test_a_second_process_waits_and_takes_over_when_the_first_is_killed(source, home, queued):
    command = [sys.executable, "-c", STALLS_HALF_WAY, str(source)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as first, ThreadPoolExecutor() as pool:
        try:
            assert first.stdout.readline().strip() == b"converting"
            second = pool.submit(get, Checkpoint(str(source)))
            assert queued.acquire(timeout=30)
        finally:
            first.kill()
        assert contents(second.result()) == {"weights": "one"}
    assert folders(home) == [second.result()]


def test_many_at_once_convert_once_and_all_see_a_whole_folder(hub, queued):
    def once_the_rest_wait(source, target):
        assert all(queued.acquire(timeout=30) for _ in range(3))
        copy(source, target)

    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda _: contents(get(PINNED, once_the_rest_wait)), range(4)))
    assert seen == [{"weights": "one"}] * 4
    assert len(hub.requests) == 1


def test_each_revision_and_recipe_has_its_own_folder(hub):
    revisions = [None, PINNED.revision, "experiment-2024", "experiment-2025", "refs/pr/1"]
    made = {get(Checkpoint("acme/model", revision)) for revision in revisions}
    assert len(made | {get(PINNED, version=2)}) == 6


def test_a_local_folder_is_converted_again_only_when_it_changes(source, hub):
    local = PINNED.unless(str(source))
    assert get(local) == get(local, convert=None)
    (source / WEIGHTS).write_text("retrained")
    assert contents(get(local)) == {"weights": "retrained"}
    assert hub.requests == []


def test_a_local_folder_is_known_by_its_weights_and_not_their_size_or_time(source):
    first, was = weights_digest(str(source)), (source / WEIGHTS).stat()
    time.sleep(0.02)  # A file system's clock ticks coarsely.
    (source / WEIGHTS).write_text("two")
    os.utime(source / WEIGHTS, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert weights_digest(str(source)) != first
    assert contents(get(Checkpoint(str(source)))) == {"weights": "two"}
    (source / WEIGHTS).write_text("one")
    (source / "transcript.json").write_text("{}")
    assert weights_digest(str(source)) == first
    assert weights_digest("acme/model") is weights_digest(None) is None


def test_unchanged_local_weights_are_read_once(source, monkeypatch):
    first = weights_digest(str(source))
    monkeypatch.delattr("earmark.models.manifest.file_digest")
    assert weights_digest(str(source)) == first


def test_an_earlier_recipes_folder_is_converted_again(hub, source):
    earlier = get(PINNED)
    (source / WEIGHTS).write_text("two")
    assert contents(get(PINNED, version=2)) == {"weights": "two"}
    assert contents(earlier) == {"weights": "one"}


def test_a_cache_that_cannot_be_written_is_one_line(source, monkeypatch):
    monkeypatch.setenv("EARMARK_HOME", str(source / WEIGHTS))
    with pytest.raises(ModelError, match=r"cannot convert: .*safetensors"):
        get(Checkpoint(str(source)))


def test_which_checkpoint_a_model_option_means(source, monkeypatch):
    monkeypatch.chdir(source.parent)
    assert PINNED.unless(None) == PINNED.unless("acme/model") == PINNED
    assert PINNED.unless("acme/other") == Checkpoint("acme/other")
    assert PINNED.unless("acme/model@v2") == Checkpoint("acme/model", "v2")
    assert Path(PINNED.unless("source").location) == source.resolve()
