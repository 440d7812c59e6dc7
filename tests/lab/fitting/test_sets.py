import shutil
from pathlib import Path

import pytest

from earmark.lab.fitting import sets

SAMPLE = Path(__file__).parents[3] / "examples/sample.opus"


@pytest.mark.model
def test_encodings_are_kept_until_the_encoder_changes(tmp_path, monkeypatch):
    (talks := tmp_path / "talks").mkdir()
    recording = Path(shutil.copy(SAMPLE, talks))

    def texts():
        return [
            clip.row["text"] for clip in sets.Sets(tmp_path, tmp_path).encoded("talks", "clean")
        ]

    first = texts()
    recording.unlink()
    assert "billing platform" in first[0]
    assert texts() == first
    monkeypatch.setattr(sets, "runtime_digest", lambda: "another")
    assert texts() == []
