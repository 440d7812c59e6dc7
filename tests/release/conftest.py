import shutil

import pytest

from tests.release.opening import add_inputs
from tests.release.using import FIRST, LATEST


@pytest.fixture(params=[FIRST, LATEST], ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture
def folder(release, tmp_path):
    """A user's folder, as the release left it."""
    shutil.copytree(release / "stored", tmp_path, dirs_exist_ok=True)
    add_inputs(tmp_path)
    return tmp_path
