import json

import pytest

import earmark
from earmark.errors import ModelError

FILES = ["config.json", "generation_config.json", "tokenizer.json", "preprocessor_config.json"]
CONFIG = json.dumps({"model_type": "whisper"})


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"config.json": CONFIG}, "it has no 'generation_config.json'"),
        (dict.fromkeys(FILES, CONFIG), "it has no 'encoder_layers'"),
        (dict.fromkeys(FILES, "version https") | {"config.json": CONFIG}, "Expecting value"),
    ],
)
def test_an_incomplete_folder_is_refused_and_leaves_no_model(tmp_path, monkeypatch, files, cause):
    monkeypatch.setenv("EARMARK_HOME", str(tmp_path / "home"))
    (tmp_path / "other").mkdir()
    for name, content in files.items():
        (tmp_path / "other" / name).write_text(content)
    with pytest.raises(ModelError, match=f"not a Whisper checkpoint: {cause}"):
        earmark.load("whisper", model=tmp_path / "other")
    assert not list(tmp_path.glob("home/models/*-int8-1"))
