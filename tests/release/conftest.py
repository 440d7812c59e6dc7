import shutil

import pytest

from tests.release.opening import date_recordings
from tests.release.using import HERE, STORED


@pytest.fixture
def folder(tmp_path):
    """A user's folder, as the release left it."""
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    shutil.copy(HERE / "own_system.py", tmp_path)
    date_recordings(tmp_path)
    return tmp_path
