import io
import json
from pathlib import Path

import pytest

from earmark.errors import ModelError
from earmark.models import nemo
from earmark.systems import download
from tests.models.nemo_files import HYBRID, config_with, packed

pytestmark = pytest.mark.usefixtures("home")
NOTHING = "no system of Earmark's runs it"


def refusal(system, model):
    with pytest.raises(ModelError) as caught:
        download(system, model=str(model))
    return str(caught.value)


@pytest.mark.parametrize("is_on_hub", [False, True])
@pytest.mark.parametrize(
    ("system", "model_type", "head", "advice"),
    [
        ("parakeet", "wav2vec2", "Wav2Vec2ForCTC", "run it with --system transformers"),
        ("parakeet", "wav2vec2", "Wav2Vec2ForPreTraining", NOTHING),
        ("ctc-ws", "whisper", "WhisperModel", "with --system whisper or --system transformers"),
        ("tdt-ctc-ws", "gpt2", "GPT2LMHeadModel", NOTHING),
        ("whisper", "parakeet_tdt", "ParakeetForTDT", "--system parakeet or --system transformers"),
    ],
)
def test_a_config_is_enough_to_say_what_runs_a_model(
    hub, is_on_hub, system, model_type, head, advice
):
    hub.repository.mkdir()
    config = {"model_type": model_type, "architectures": [head]}
    (hub.repository / "config.json").write_text(json.dumps(config))
    (hub.repository / "model.safetensors").touch()
    message = refusal(system, "acme/asr" if is_on_hub else hub.repository)
    assert f"its architecture is {model_type} ({head}), where" in message
    assert message.endswith(advice)
    assert not (hub.snapshot / "model.safetensors").exists()


def test_nothing_runs_a_model_that_needs_its_own_code(tmp_path):
    config = {"model_type": "novel", "architectures": ["NovelForCTC"], "auto_map": {}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert refusal("parakeet", tmp_path).endswith(
        f"novel (NovelForCTC) with code of its own, where parakeet_tdt is needed; {NOTHING}"
    )


@pytest.mark.parametrize("is_on_hub", [False, True])
@pytest.mark.parametrize(
    ("system", "changes", "ending"),
    [
        ("whisper", {}, "whisper is needed; run it with --system parakeet or --system ctc-ws"),
        ("parakeet", {"loss": ..., "decoding.durations": ...}, "run it with --system ctc-ws"),
        ("ctc-ws", {"tokenizer.type": "agg"}, NOTHING),
    ],
)
def test_a_nemo_file_is_named_by_its_class(hub, is_on_hub, system, changes, ending):
    hub.repository.mkdir()
    path = packed(hub.repository / "model.nemo", config_with(changes))
    message = refusal(system, "acme/asr" if is_on_hub else path)
    assert "its architecture is NeMo's EncDecHybridRNNTCTCBPEModel" in message
    assert message.endswith(ending)
    assert not hub.snapshot.exists()


def test_an_archive_is_read_no_further_than_its_config():
    file = io.BytesIO(HYBRID.read_bytes())
    assert nemo.architecture(Path("acme/asr"), file)[1] == ["parakeet_tdt", "parakeet_ctc"]
    assert file.tell() < HYBRID.read_bytes().index(b"model_weights.ckpt")


def test_a_repository_with_no_model_says_so(hub):
    assert "has neither a config.json with a model_type nor" in refusal("parakeet", "acme/asr")
