from dataclasses import replace

import numpy as np
import pytest

import earmark
from earmark.audio import SAMPLE_RATE
from earmark.errors import ModelError, UsageError
from earmark.models.parakeet import ParakeetTdt
from earmark.models.probe import Probe
from earmark.models.readout import EarlyLayers
from earmark.models.scheduling import Scheduler
from tests.models.checkpoints import WIDTH, write_checkpoint

pytestmark = pytest.mark.usefixtures("home", "gpu_on_cpu")
RANDOM = np.random.default_rng(0)
WINDOWS = [RANDOM.normal(0, 0.1, int(s * SAMPLE_RATE)).astype("f") for s in (0.5, 2.03)]


@pytest.fixture
def checkpoint(tmp_path):
    return write_checkpoint(tmp_path / "tiny", "parakeet_tdt")


@pytest.fixture
def early(checkpoint):
    return EarlyLayers([0], checkpoint, 1)


@pytest.fixture
def probe(early):
    weight = np.random.default_rng(0).normal(0, 0.1, (WIDTH, 3)).astype("f")
    return Probe([0], weight, np.arange(3, dtype="f"), early.fingerprint)


def test_a_probe_maps_its_layers_and_changes_no_frame_or_file(checkpoint, early, probe, home):
    before = {path: path.read_bytes() for path in home.rglob("*.*") if path.is_file()}
    kernel = np.random.default_rng(1).normal(size=(2, 3, 3)).astype("f")
    probes = {"a": probe, "b": replace(probe, kernel=kernel, kernel_bias=np.ones(2, "f"))}
    frames, values = ParakeetTdt(checkpoint, Scheduler(1), "cpu", probes).encode_and_probe(
        WINDOWS[1]
    )
    np.testing.assert_array_equal(frames, ParakeetTdt(checkpoint, Scheduler(1)).encode(WINDOWS[1]))
    expected = early.encode(WINDOWS[1]) @ probe.weight + probe.bias
    np.testing.assert_allclose(values["a"], expected, atol=1e-4)
    rectified = np.pad(expected.clip(0), ((1, 1), (0, 0)))
    convolved = [np.einsum("oit,ti", kernel, rectified[t : t + 3]) + 1 for t in range(len(frames))]
    np.testing.assert_allclose(values["b"], convolved, atol=1e-3)
    assert before == {path: path.read_bytes() for path in home.rglob("*.*") if path.is_file()}


def test_a_padded_batch_in_float16_gives_each_window_its_own_values(checkpoint, probe):
    int8, half = (
        ParakeetTdt(checkpoint, Scheduler(1), device, {"a": probe}) for device in ("cpu", "cuda")
    )
    batch = half._encode_batch([half._log_mel(window) for window in WINDOWS])
    for window, (_, values) in zip(WINDOWS, batch, strict=True):
        np.testing.assert_allclose(values, int8.encode_and_probe(window)[1]["a"], atol=0.1)


def test_a_probe_of_other_weights_is_left_out(checkpoint, probe):
    other = replace(probe, fingerprint=probe.fingerprint[::-1])
    model = ParakeetTdt(checkpoint, Scheduler(1), probes={"other": other, "own": probe})
    assert model.probes == list(model.encode_and_probe(WINDOWS[0])[1]) == ["own"]


def test_a_damaged_graph_names_the_folder_to_delete(checkpoint, probe):
    (ParakeetTdt.download(checkpoint) / "encoder.onnx").write_bytes(b"half a file")
    with pytest.raises(ModelError, match="damaged; delete this folder"):
        ParakeetTdt(checkpoint, Scheduler(1), probes={"a": probe})


@pytest.mark.parametrize(
    ("system", "kind", "cause"),
    [
        ("parakeet", "parakeet_tdt", "other cannot label speakers: that needs the weights of"),
        ("ctc-ws", "parakeet_ctc", "ctc-ws cannot label speakers"),
    ],
)
def test_speakers_are_refused_where_the_projection_does_not_apply(tmp_path, system, kind, cause):
    recognizer = earmark.load(system, model=write_checkpoint(tmp_path / "other", kind), threads=1)
    with pytest.raises(UsageError, match=cause):
        recognizer.transcribe(WINDOWS[0], sample_rate=SAMPLE_RATE, speakers="auto")
