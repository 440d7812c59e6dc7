"""Real models through transformers' pipeline. These need the `torch` extra."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import earmark
from earmark.audio import SAMPLE_RATE, Recording
from earmark.errors import ModelError
from earmark.models.architectures import PIPELINE_TYPES
from earmark.systems import download

transformers = pytest.importorskip("transformers", reason="it needs the torch extra")
torch = pytest.importorskip("torch", reason="it needs the torch extra")
pytestmark = pytest.mark.model

SAMPLE = Recording(Path(__file__).parents[2] / "examples" / "sample.opus").read()
TERMS = ["Kessaryn", "Zyntara", "Dravonyx Labs", "Quorvia"]
WHISPER = "openai/whisper-tiny"


def transcribed(model, samples, terms=(), **options):
    system = earmark.load("transformers", model=model, threads=1)
    return system.transcribe(samples, terms, sample_rate=SAMPLE_RATE, **options)


@pytest.fixture
def moonshine(tmp_path):
    """A folder with a small random model that generates text, and gives no times."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "vocab_size": 3}
    for side in ("encoder", "decoder"):
        sizes |= {f"{side}_num_hidden_layers": 1, f"{side}_num_attention_heads": 2}
    model = transformers.MoonshineForConditionalGeneration(transformers.MoonshineConfig(**sizes))
    model.generation_config.update(max_length=4, suppress_tokens=[1, 2])
    model.save_pretrained(tmp_path)
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(tmp_path)
    words = {"type": "WordLevel", "vocab": {"word": 0, "<s>": 1, "</s>": 2}, "unk_token": "</s>"}
    (path := tmp_path / "words.json").write_text(json.dumps({"model": words, "added_tokens": []}))
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(path), bos_token="<s>")
    tokenizer.save_pretrained(tmp_path)
    return tmp_path


def test_whisper_writes_the_terms_of_a_full_prompt_and_times_them():
    others = [f"Brentwood {n}" for n in range(200)]
    transcript = transcribed(WHISPER, SAMPLE, [*TERMS, *others], language="en")
    assert [term for term in TERMS if term in transcript.text] == TERMS
    assert transcript.text.endswith("remains strong.")
    assert 100 < len(transcript.skipped_terms) < 200
    assert transcript.mentions[-1].middle == pytest.approx(10.85, abs=0.3)


def test_a_ctc_model_loses_no_word_at_a_seam():
    words = transcribed("facebook/wav2vec2-base-960h", np.tile(SAMPLE, 2)).words
    assert len(words) == pytest.approx(2 * 31, abs=2)
    first, second = (word.start for word in words if word.text == "PLATFORM")
    assert second - first == pytest.approx(len(SAMPLE) / SAMPLE_RATE, abs=0.1)


def test_a_folder_of_a_model_without_times_gives_text(moonshine):
    transcript = transcribed(moonshine, SAMPLE)
    assert (transcript.text, transcript.words) == ("word word word", None)


def test_a_missing_tensor_is_not_left_random(moonshine):
    tensors = load_file(path := moonshine / "model.safetensors")
    del tensors["model.encoder.conv1.weight"]
    save_file(tensors, path)
    with pytest.raises(ModelError, match=r"has no tensor model\.encoder\.conv1\.weight"):
        transcribed(moonshine, SAMPLE)


def test_a_folders_own_code_is_not_run(moonshine):
    (moonshine / "own.py").write_text(f"open({str(moonshine / 'ran')!r}, 'w')")
    own = {"feature_extractor_type": "Own", "auto_map": {"AutoFeatureExtractor": "own.Own"}}
    (moonshine / "preprocessor_config.json").write_text(json.dumps(own))
    with pytest.raises(ModelError, match="custom code"):
        transcribed(moonshine, SAMPLE)
    assert not (moonshine / "ran").exists()


@pytest.mark.parametrize(
    "config",
    [
        {"model_type": "gpt2"},
        {"model_type": "wav2vec2", "architectures": ["Wav2Vec2ForPreTraining"]},
        {"model_type": "novel", "architectures": ["NovelForCTC"]},
    ],
)
def test_another_architecture_is_refused_before_its_weights_are_fetched(home, hub, config):
    hub.repository.mkdir()
    (hub.repository / "config.json").write_text(json.dumps(config))
    (hub.repository / "model.safetensors").touch()
    with pytest.raises(ModelError, match=f"is {config['model_type']}.*no system of Earmark's"):
        download("transformers", model="acme/asr")
    assert [path.name for path in hub.snapshot.iterdir()] == ["config.json"]


def test_older_weights_are_fetched_and_then_need_no_hub(home, hub, moonshine):
    shutil.copytree(moonshine, hub.repository)
    weights = hub.repository / "model.safetensors"
    tensors = {name: torch.from_numpy(array) for name, array in load_file(weights).items()}
    torch.save(tensors, hub.repository / "pytorch_model.bin")
    weights.unlink()
    download("transformers", model="acme/asr")
    shutil.rmtree(hub.repository)
    shutil.rmtree(hub.snapshot)
    assert transcribed("acme/asr", SAMPLE).text == "word word word"


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_missing_gpu_is_named():
    with pytest.raises(ModelError, match="device cuda needs an NVIDIA GPU"):
        earmark.load("transformers", model=WHISPER, device="cuda")


def test_the_advice_names_only_architectures_that_transformers_has():
    known = transformers.models.auto.modeling_auto.MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING_NAMES
    assert set(PIPELINE_TYPES) <= known.keys()
