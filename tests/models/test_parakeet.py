from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import onnx
import pytest

import earmark
from benchmarks.float16 import Stepwise
from earmark.audio import SAMPLE_RATE
from earmark.decoding.transducer import greedy
from earmark.errors import ModelError
from earmark.models.parakeet import ParakeetCtc, ParakeetTdt
from earmark.models.scheduling import Scheduler
from earmark.recognition.models import CtcModel, TdtModel
from tests.models.checkpoints import distance, write_checkpoint

pytestmark = pytest.mark.usefixtures("home", "gpu_on_cpu")
both = pytest.mark.parametrize("kind", [ParakeetTdt, ParakeetCtc])


@pytest.fixture
def tiny(tmp_path):
    return lambda kind, **options: write_checkpoint(tmp_path / "tiny", kind.model_type, **options)


def noise(seconds):
    return np.random.default_rng(0).normal(0, 0.1, int(seconds * SAMPLE_RATE)).astype(np.float32)


@both
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_there_is_a_frame_for_every_80_ms_of_up_to_32_seconds(tiny, kind, device):
    model = kind(tiny(kind), Scheduler(1), device)
    assert model.pieces.frame_seconds == 0.08
    assert [len(model.encode(noise(s))) for s in (0.001, 0.8, 0.81, 32)] == [4, 10, 11, 400]
    assert np.isfinite(model.encode(np.zeros(SAMPLE_RATE, np.float32))).all()


def test_very_quiet_audio_is_heard_like_loud(tiny):
    model = ParakeetTdt(tiny(ParakeetTdt), Scheduler(1))
    assert distance(model.encode(noise(2) * 1e-4), model.encode(noise(2))) < 0.05


def test_text_that_the_ctc_model_cannot_write_has_no_tokens(tiny):
    model = ParakeetCtc(tiny(ParakeetCtc), Scheduler(1))
    assert [model.tokenize(text) for text in ("ab c", "az", "")] == [(1, 2, 3, 1, 4), None, None]


def test_the_predictor_and_joint_take_rows_together_or_alone(tiny):
    model = ParakeetTdt(tiny(ParakeetTdt), Scheduler(1))
    frames, states = (
        model.encode(noise(1))[:3],
        model.predict([2, 3, 4], np.tile(model.start, (3, 1))),
    )
    tokens, durations = model.join(frames, states)
    assert (tokens.shape, durations.shape) == ((3, 6), (3, 3))
    np.testing.assert_allclose(np.exp(tokens).sum(1), np.exp(durations).sum(1), atol=1e-5)
    alone = model.predict([3], model.start[None])
    np.testing.assert_array_equal(alone[0], states[1])
    np.testing.assert_array_equal(model.join(frames[1:2], alone)[0][0], tokens[1])


@pytest.mark.parametrize("float32", [False, True])
def test_a_window_is_decoded_the_same_whichever_others_share_its_steps(tiny, float32):
    model = ParakeetTdt(tiny(ParakeetTdt), Scheduler(2), float32=float32)
    windows = [noise(0.3 + n / 3) for n in range(12)]
    with ThreadPoolExecutor(model.windows_at_once) as pool:
        together = [path.tokens for path, _ in pool.map(model.transduce, windows)]
    assert any(together)
    assert together == [greedy(model, model.encode(window)).tokens for window in windows]


def test_a_live_window_does_not_wait_for_another_to_be_encoded(tiny, monkeypatch):
    model, started, go_on = ParakeetTdt(tiny(ParakeetTdt), Scheduler(2)), Event(), Event()
    encode, live = model.encode_and_probe, model.with_priority(live=True)

    def held(samples):
        started.set()
        go_on.wait(30)
        return encode(samples)

    monkeypatch.setattr(model, "encode_and_probe", held)
    with ThreadPoolExecutor(1) as files:
        upload = files.submit(model.transduce, noise(1))
        started.wait(30)
        live.transduce(noise(1))
        assert not upload.done()
        go_on.set()


@both
def test_a_padded_batch_in_float16_gives_what_each_window_gives_alone(tiny, kind):
    checkpoint = tiny(kind)
    int8, half = kind(checkpoint, Scheduler(1)), kind(checkpoint, Scheduler(1), "cuda")
    # Odd and even lengths at each halving, and 1.28 s, which alone needs no padding.
    windows = [noise(seconds) for seconds in (0.25, 0.26, 0.28, 0.99, 1.28, 5.03)]
    batch = half._encode_batch([half._log_mel(window) for window in windows])
    for window, [frames] in zip(windows, batch, strict=True):
        assert distance(frames, half.encode(window)) < 0.002
        assert distance(frames, int8.encode(window)) < 0.05


def test_each_thread_gets_its_own_window_back(tiny):
    model = ParakeetTdt(tiny(ParakeetTdt), Scheduler(1), "cuda")
    windows = [noise(0.3 + n / 10) for n in range(24)]
    with ThreadPoolExecutor(model.windows_at_once) as pool:
        together = list(pool.map(model.encode, windows))
    assert max(map(distance, together, map(model.encode, windows))) < 0.002


def in_real_float16(checkpoint):
    model = ParakeetCtc(checkpoint, Scheduler(1), "cuda")
    model._encoder = Stepwise(ParakeetCtc.download(checkpoint, "cuda") / "encoder.onnx")
    return model


def test_the_gain_on_the_first_layers_input_does_not_overflow_float16(tiny):
    checkpoint = tiny(ParakeetCtc, input_gain=20_000)
    half = in_real_float16(checkpoint)
    assert (
        distance(half.encode(noise(1)), ParakeetCtc(checkpoint, Scheduler(1)).encode(noise(1)))
        < 0.05
    )
    assert half._encoder.largest["Add"] * 8 > 65_504


@pytest.mark.filterwarnings("ignore:overflow encountered")
def test_a_model_that_does_overflow_is_refused_and_not_decoded(tiny):
    with pytest.raises(ModelError, match="overflows float16; use device cpu"):
        in_real_float16(tiny(ParakeetCtc, input_gain=1e6)).encode(noise(1))


def test_a_gpu_that_fails_during_a_run_gives_one_line(tiny, monkeypatch):
    def run(*_):
        raise RuntimeError("Failed to allocate\n memory")

    model = ParakeetCtc(tiny(ParakeetCtc), Scheduler(1), "cuda")
    monkeypatch.setattr(model._encoder, "run", run)
    with pytest.raises(ModelError, match="cuda cannot be used: Failed to allocate memory"):
        model.encode(noise(1))


@both
def test_the_float16_graph_keeps_to_operators_that_have_cuda_kernels(tiny, kind):
    """Look up any new one in onnxruntime's docs/OperatorKernels.md, or it may run on the CPU."""
    path = kind.download(tiny(kind), "cuda") / "encoder.onnx"
    assert {node.op_type for node in onnx.load(path).graph.node} <= set(
        "Add Cast Concat Conv Identity LayerNormalization LogSoftmax MatMul Mul MultiHeadAttention "
        "QuickGelu Relu Reshape Shape Sigmoid Slice Split Squeeze Sub Transpose Unsqueeze".split()
    )


@pytest.mark.parametrize(("system", "kind"), [("parakeet", ParakeetTdt), ("ctc-ws", ParakeetCtc)])
def test_a_system_runs_on_the_device_and_records_it(tiny, system, kind, monkeypatch):
    for model in (TdtModel, CtcModel):
        monkeypatch.setattr(model, "skips_silence", False)  # Steady noise would be skipped.
    recognizer = earmark.load(system, model=tiny(kind), device="cuda")
    transcript = recognizer.transcribe(noise(30), sample_rate=SAMPLE_RATE)
    assert transcript.words[-1].end > 24
    assert recognizer.identity()["device"] == "cuda"
