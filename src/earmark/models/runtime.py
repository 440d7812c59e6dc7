"""Creating onnxruntime sessions, on the CPU or a GPU."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import onnxruntime

from earmark.errors import ModelError
from earmark.models.failures import loading

PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_WEIGHTS_FOLDER = "session.model_external_initializers_file_folder_path"
# By default cuDNN benchmarks every algorithm, for each new input shape.
_GPU = {"cudnn_conv_algo_search": "HEURISTIC"}
# By default, GPUs since Ampere round float32 factors to TF32's 10 bits. The fused attention kernel
# uses TF32 whatever `use_tf32` says, and 16 chooses the unfused one.
_GPU_IN_FLOAT32 = {**_GPU, "use_tf32": "0", "sdpa_kernel": "16"}


def check_device(device: str) -> None:
    """Refuse a device that cannot be used, before a model is fetched and converted for it."""
    if device == "cpu":
        return
    if PROVIDERS[device] not in onnxruntime.get_available_providers():
        raise ModelError(
            f"device {device} needs an NVIDIA GPU and onnxruntime's GPU build: run "
            "pip install --force-reinstall --no-deps onnxruntime-gpu, then "
            'pip install "onnxruntime-gpu[cuda,cudnn]"'
        )
    from earmark.models.graph import idle_graph  # onnx is slow to import.

    # It prints what it cannot find, and standard output is for the transcript.
    with redirect_stdout(sys.stderr):
        onnxruntime.preload_dlls()
    _on_gpu(idle_graph(), _options(1), device, _GPU)


def open_graph(
    path: Path,
    threads: int,
    device: str = "cpu",
    changed: bytes | None = None,
    float32: bool = False,
) -> onnxruntime.InferenceSession:
    """A session for the graph at `path`.

    `changed` is a serialised graph to run instead, which takes its weights from the same folder.
    `float32` keeps a GPU from multiplying with less precision than that.
    """
    options = _options(threads)
    if changed:
        options.add_session_config_entry(_WEIGHTS_FOLDER, str(path.parent))
    if device != "cpu":
        return _on_gpu(changed or path, options, device, _GPU_IN_FLOAT32 if float32 else _GPU)
    with loading(path):
        return onnxruntime.InferenceSession(
            changed or path, options, [PROVIDERS[device]], enable_fallback=0
        )


def device_error(device: str, cause: object) -> ModelError:
    return ModelError(f"device {device} cannot be used: {' '.join(str(cause).split())}")


def _on_gpu(
    graph: Path | bytes, options: onnxruntime.SessionOptions, device: str, settings: dict[str, str]
) -> onnxruntime.InferenceSession:
    provider = PROVIDERS[device]
    try:
        session = onnxruntime.InferenceSession(
            graph,
            options,
            [(provider, settings)],
            enable_fallback=0,
            # In some versions the fused kernel sums squares in float16, which overflows at 256.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
    except Exception as error:
        raise device_error(device, error) from error
    # When a GPU's libraries do not load, the runtime carries on with the processor.
    if provider not in session.get_providers():
        raise device_error(device, "no NVIDIA GPU, or its driver, CUDA or cuDNN is missing")
    return session


def _options(threads: int) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # Every window has its own length, so a remembered memory plan is never used again.
    options.enable_mem_pattern = False
    # Threads spin between a run's operators, which saves a short clip 6%, but not between runs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return options
