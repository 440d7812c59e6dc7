import os
import shutil

import numpy as np
import pytest

from earmark.errors import ModelError
from earmark.models import manifest
from earmark.models.parakeet import ParakeetTdt
from earmark.models.scheduling import Scheduler
from tests.models.checkpoints import write_checkpoint

MEND = "damaged; delete this folder to have it made again"
BETWEEN_SAMPLES = 5000


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "model").mkdir()
    (folder / "weights").write_bytes(np.random.default_rng(0).bytes(4 * 2**20))
    manifest.write(folder)
    return folder


def overwrite(path, offset, content, seconds_later=1):
    was = path.stat()
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)
    os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns + seconds_later * 10**9))


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-20]),
    "blank": lambda path: overwrite(path, 0, bytes(path.stat().st_size)),
    "scrambled": lambda path: overwrite(path, 0, np.random.default_rng(0).bytes(500)),
}


@pytest.mark.parametrize(
    ("offset", "length", "seconds_later"), [(BETWEEN_SAMPLES, 4, 1), (123_456, 20_000, 0)]
)
def test_any_write_is_noticed_and_a_wide_fault_even_with_the_old_time(
    folder, offset, length, seconds_later
):
    overwrite(folder / "weights", offset, bytes(length), seconds_later)
    with pytest.raises(ModelError, match=rf"model: {MEND} \(weights has changed\)"):
        manifest.check(folder)


def test_a_copied_folder_is_read_in_full_only_once(folder, monkeypatch):
    os.utime(folder / "weights", (1, 1))
    manifest.check(folder)
    monkeypatch.delattr(manifest, "file_digest")
    manifest.check(folder)
    overwrite(folder / "weights", 0, b"fault")
    with pytest.raises(ModelError, match=MEND):
        manifest.check(folder)


@pytest.mark.parametrize("damage", ["cut short", "missing"])
def test_a_damaged_manifest_is_damage(folder, damage):
    DAMAGE[damage](folder / manifest.NAME)
    with pytest.raises(ModelError, match=rf"{MEND} \(manifest.json"):
        manifest.check(folder)


def test_damage_to_any_of_parakeets_files_is_refused_and_deleting_mends_it(tmp_path, home):
    checkpoint = write_checkpoint(tmp_path / "tiny", "parakeet_tdt")
    folder = ParakeetTdt.download(checkpoint)
    sound = shutil.copytree(folder, tmp_path / "sound")
    ParakeetTdt(checkpoint, Scheduler(1))
    for name in ("encoder.data", "encoder.onnx", "joint.onnx", "config.json", "tokenizer.json"):
        for damage in DAMAGE.values():
            shutil.rmtree(folder)
            shutil.copytree(sound, folder)
            damage(folder / name)
            with pytest.raises(ModelError, match=rf"{folder.name}: {MEND} \({name} "):
                ParakeetTdt(checkpoint, Scheduler(1))
    shutil.rmtree(folder)
    assert len(ParakeetTdt(checkpoint, Scheduler(1)).encode(np.ones(12_800, np.float32))) == 10
