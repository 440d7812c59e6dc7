import shutil
from types import SimpleNamespace

import huggingface_hub
import pytest

from earmark.models import runtime


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty cache of converted models."""
    monkeypatch.setenv("EARMARK_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "models"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Every hub id names the folder `repository`, and what is downloaded lands in `snapshot`."""
    repository, snapshot = tmp_path / "repository", tmp_path / "snapshot"

    def snapshot_download(repo, allow_patterns, **options):
        for path in (path for pattern in allow_patterns for path in repository.glob(pattern)):
            snapshot.mkdir(exist_ok=True)
            shutil.copy(path, snapshot)
        return str(snapshot)

    files = SimpleNamespace(
        glob=lambda pattern, revision: list(repository.glob(pattern.rpartition("/")[2])),
        open=lambda path, revision: path.open("rb"),
    )
    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    monkeypatch.setattr(huggingface_hub, "HfFileSystem", lambda: files)
    return SimpleNamespace(repository=repository, snapshot=snapshot)


@pytest.fixture
def gpu_on_cpu(monkeypatch):
    """The device `cuda` takes its own code path, on the CPU provider."""
    monkeypatch.setitem(runtime.PROVIDERS, "cuda", runtime.PROVIDERS["cpu"])
