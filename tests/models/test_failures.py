import numpy as np
import onnxruntime
import pytest
from safetensors.numpy import load_file, save_file

from earmark.errors import InputError, ModelError, OutOfMemoryError
from earmark.models.parakeet import ParakeetTdt
from earmark.models.scheduling import Scheduler
from tests.models.checkpoints import write_checkpoint

pytestmark = pytest.mark.usefixtures("home")
NOISE = np.random.default_rng(0).normal(0, 0.1, 16_000).astype(np.float32)
NO_MEMORY = [
    "Failed to allocate memory for requested buffer of size 72089600",
    "Exception during initialization: std::bad_alloc",
]


@pytest.fixture
def checkpoint(tmp_path):
    return write_checkpoint(tmp_path / "tiny", "parakeet_tdt")


def failing(message):
    def fail(*_, **__):
        raise RuntimeError(message)

    return fail


def test_the_runtimes_own_error_becomes_one_line(checkpoint):
    model = ParakeetTdt(checkpoint, Scheduler(1))
    with pytest.raises(ModelError, match=r"^the model failed: [^\n]*$"):
        model.encode(np.tile(NOISE, 33))
    with pytest.raises(ModelError, match=r"^the model failed: [^\n]*$"):
        model.predict([99], model.start[None])


@pytest.mark.parametrize("message", NO_MEMORY)
def test_a_lack_of_memory_is_not_called_damage(checkpoint, monkeypatch, message):
    model = ParakeetTdt(checkpoint, Scheduler(1))
    monkeypatch.setattr(model._encoder, "run", failing(message))
    with pytest.raises(OutOfMemoryError, match="while running the model"):
        model.encode(NOISE)
    monkeypatch.setattr(onnxruntime, "InferenceSession", failing(message))
    with pytest.raises(OutOfMemoryError, match="while loading the model"):
        ParakeetTdt(checkpoint, Scheduler(1))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_output_that_is_not_finite_is_blamed_on_the_weights_unless_the_audio_caused_it(
    checkpoint, monkeypatch
):
    model = ParakeetTdt(checkpoint, Scheduler(1))
    monkeypatch.setattr(model._encoder, "run", lambda *_: [np.full((1, 13, 12), np.nan)])
    with pytest.raises(ModelError, match=r"damaged; delete this folder .*not finite"):
        model.encode(NOISE)
    with pytest.raises(InputError, match="the audio holds"):
        model.encode(NOISE * 1e30)


def test_a_checkpoint_whose_training_diverged_is_refused(checkpoint):
    tensors = load_file(path := f"{checkpoint}/model.safetensors")
    tensors["joint.head.weight"][0, 0] = np.nan
    save_file(tensors, path)
    with pytest.raises(ModelError, match=r"safetensors: damaged: joint\.head\.weight"):
        ParakeetTdt(checkpoint, Scheduler(1))
