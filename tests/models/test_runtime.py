import onnxruntime
import pytest

import earmark
from earmark.errors import ModelError
from earmark.models.graph import idle_graph
from earmark.models.runtime import open_graph
from earmark.systems.paper import as_published
from tests.models.nemo_files import HYBRID

without_gpu_build = pytest.mark.skipif(
    "CUDAExecutionProvider" in onnxruntime.get_available_providers(),
    reason="onnxruntime's GPU build is installed",
)


@without_gpu_build
def test_a_gpu_without_its_runtime_says_what_to_install_and_fetches_nothing(home):
    with pytest.raises(ModelError, match=r"pip install .onnxruntime-gpu\[cuda,cudnn\]"):
        earmark.load(device="cuda")
    assert not home.exists()


@without_gpu_build
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_runtime_that_falls_back_to_the_cpu_is_refused_at_once(home, monkeypatch, capsys):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: print("Failed to load libcublas"))
    with pytest.raises(ModelError, match="cuda cannot be used: no NVIDIA GPU"):
        earmark.load(device="cuda")
    assert not home.exists()
    assert capsys.readouterr() == ("", "Failed to load libcublas\n")


@pytest.mark.usefixtures("home", "gpu_on_cpu")
@pytest.mark.parametrize("paper", [True, False])
@pytest.mark.parametrize(("system", "encoders"), [("ctc-ws", 1), ("tdt-ctc-ws", 2)])
def test_a_gpu_is_denied_tf32_for_the_papers_encoders_alone(monkeypatch, system, encoders, paper):
    on_gpu, session = [], onnxruntime.InferenceSession

    def spy(graph, options, providers, **others):
        if isinstance(providers[0], tuple) and graph != idle_graph():
            on_gpu.append(providers[0][1])
        return session(graph, options, providers, **others)

    monkeypatch.setattr(onnxruntime, "InferenceSession", spy)
    arguments = {"system": system, "model": "+".join([str(HYBRID)] * encoders), "device": "cuda"}
    earmark.load(**as_published(arguments) if paper else arguments, threads=1)
    found = [(each.get("use_tf32"), each.get("sdpa_kernel")) for each in on_gpu]
    assert found == [("0", "16") if paper else (None, None)] * encoders


def test_a_damaged_graph_names_the_folder_to_delete(tmp_path):
    (tmp_path / "encoder.onnx").write_bytes(b"half a file")
    with pytest.raises(ModelError, match=f"{tmp_path.name}: damaged; delete this folder"):
        open_graph(tmp_path / "encoder.onnx", 1)
