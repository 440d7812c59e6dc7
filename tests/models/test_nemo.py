import os
import pickle
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest

from earmark.decoding.transducer import greedy
from earmark.errors import ModelError
from earmark.models.parakeet import ParakeetCtc, ParakeetTdt
from earmark.models.scheduling import Scheduler
from tests.models.checkpoints import write_checkpoint
from tests.models.nemo_files import (
    CONFIG,
    HYBRID,
    NEMOS_OUTPUT,
    WEIGHTS,
    config_with,
    members,
    packed,
    speech,
    weights_with,
)

pytestmark = pytest.mark.usefixtures("home")
NEMOS = dict(np.load(NEMOS_OUTPUT))
[TOKENIZER] = [name for name in members() if name.endswith("tokenizer.model")]


def gives_nemos_log_probs(model, device="cpu"):
    log_probs = ParakeetCtc(str(model), Scheduler(1), device, float32=True).encode(speech())
    return np.allclose(log_probs, NEMOS["log_probs"], atol=1e-3)


def refusal(home, path, kind=ParakeetTdt):
    with pytest.raises(ModelError) as caught:
        kind(str(path), Scheduler(1))
    assert not any(each.is_dir() for each in home.glob("*"))
    assert str(path) in str(caught.value)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.usefixtures("gpu_on_cpu")
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_the_ctc_head_gives_what_it_gave_in_nemo(device):
    assert gives_nemos_log_probs(HYBRID, device)


def test_the_transducer_emits_nemos_tokens_at_nemos_frames():
    model = ParakeetTdt(str(HYBRID), Scheduler(1), float32=True)
    tokens = greedy(model, model.encode(speech())).tokens
    assert [token.id for token in tokens] == NEMOS["tokens"].tolist()
    assert [token.frame for token in tokens] == NEMOS["times"].tolist()


@pytest.mark.parametrize(("kind", "key"), [(ParakeetTdt, "frames"), (ParakeetCtc, "log_probs")])
def test_int8_stays_near_nemo(kind, key):
    error = kind(str(HYBRID), Scheduler(1)).encode(speech()) - NEMOS[key]
    assert np.linalg.norm(error) < 0.1 * np.linalg.norm(NEMOS[key] - NEMOS[key].mean(0))


def test_terms_are_spelled_in_the_checkpoints_own_pieces():
    model = ParakeetCtc(str(HYBRID), Scheduler(1))
    assert "".join(model.pieces.texts[n] for n in model.tokenize("Anna Quorvia")) == " Anna Quorvia"
    assert model.tokenize("北京") is None


def test_neither_converting_nor_running_imports_torch():
    code = (
        "import sys; sys.modules['torch'] = None; import earmark, numpy\n"
        f"earmark.load('ctc-ws', model={str(HYBRID)!r}).encode(numpy.ones(9000), sample_rate=8000)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_compressed_archive_and_a_folder_that_holds_one_are_read(tmp_path):
    (tmp_path / "folder").mkdir()
    assert gives_nemos_log_probs(packed(tmp_path / "folder" / "old.nemo", mode="w:gz"))
    assert gives_nemos_log_probs(tmp_path / "folder")


def test_of_several_in_a_folder_none_is_guessed(tmp_path, home):
    for name in ("a.nemo", "b.nemo"):
        packed(tmp_path / name)
    assert "(a.nemo, b.nemo); give the path of one" in refusal(home, tmp_path)


@pytest.mark.parametrize("in_folder", [False, True])
def test_a_file_that_is_trained_over_is_converted_again(tmp_path, in_folder):
    path = tmp_path / "tuned" / "model.nemo"
    path.parent.mkdir()
    packed(path)
    was, model = path.stat(), path.parent if in_folder else path
    assert gives_nemos_log_probs(model)
    packed(path, config_with({"encoder.xscaling": True}))
    os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert not gives_nemos_log_probs(model)


@pytest.mark.parametrize("has_safetensors", [False, True])
def test_a_hub_repository_gives_its_nemo_file_only_if_it_has_no_safetensors(hub, has_safetensors):
    if has_safetensors:
        write_checkpoint(hub.repository, "parakeet_ctc")
    hub.repository.mkdir(exist_ok=True)
    packed(hub.repository / "any-name.nemo")
    assert ParakeetCtc("acme/asr", Scheduler(1)).pieces.blank == (5 if has_safetensors else 64)
    assert (hub.snapshot / "any-name.nemo").exists() != has_safetensors


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"encoder.subsampling": ...}, "encoder.subsampling is 'striding'; only dw_striding"),
        ({"encoder.att_context_size": [70, 13]}, "encoder.att_context_size is [70, 13]"),
        ({"encoder.conv_norm_type": "layer_norm"}, "encoder.conv_norm_type is 'layer_norm'"),
        ({"encoder.num_experts": 8}, "encoder.num_experts is not supported"),
        ({"encoder._target_": "my.Encoder"}, "encoder is a my.Encoder; only ConformerEncoder"),
        ({"preprocessor.sample_rate": 8000}, "preprocessor.sample_rate is 8000; only 16000"),
        ({"preprocessor.normalize": "NA"}, "preprocessor.normalize is 'NA'"),
        ({"tokenizer.type": "agg"}, "tokenizer.type is 'agg'"),
        ({"tokenizer": ...}, "has no section tokenizer"),
        ({"joint.jointnet.activation": "tanh"}, "joint.jointnet.activation is 'tanh'"),
        ({"joint": ...}, "it has no transducer"),
        ({"loss": ..., "decoding.durations": ...}, "(RNN-T); only TDT is supported"),
        ({"loss.tdt_kwargs.durations": [0, 1]}, "the head has 70 outputs"),
        ({"encoder.n_layers": 3}, "has no tensor encoder.layers.2."),
        ({"encoder.n_layers": 1}, "encoder.layers.1.conv.depthwise_conv.bias belongs to a layer"),
        ({"encoder.d_model": ...}, "has no 'd_model'"),
        ({"encoder.feat_in": 128}, "80 mel filters, and the encoder takes 128"),
    ],
)
def test_what_the_graphs_cannot_express_is_refused_by_name(tmp_path, home, changes, cause):
    assert cause in refusal(home, packed(tmp_path / "odd.nemo", config_with(changes)))


def test_a_transducer_is_not_taken_for_a_ctc_model(tmp_path, home):
    path = packed(tmp_path / "tdt.nemo", config_with({"aux_ctc": ...}))
    assert "no CTC head" in refusal(home, path, ParakeetCtc)


def test_the_ctc_head_of_an_rnnt_hybrid_is_usable(tmp_path):
    changes = config_with({"loss": ..., "decoding.durations": ...})
    assert gives_nemos_log_probs(packed(tmp_path / "rnnt.nemo", changes))


@pytest.mark.parametrize("name", [CONFIG, WEIGHTS, TOKENIZER])
@pytest.mark.parametrize("data", [None, b"", b"\x00\xffjunk"])
def test_a_missing_or_damaged_member_is_named(tmp_path, home, name, data):
    assert name in refusal(home, packed(tmp_path / "damaged.nemo", {name: data}))


@pytest.mark.parametrize("size", [0, 300, 100_000])
def test_a_download_that_was_cut_short_is_refused(tmp_path, home, size):
    (path := tmp_path / "part.nemo").write_bytes(HYBRID.read_bytes()[:size])
    assert "cut short" in refusal(home, path)


def test_a_missing_file_is_not_looked_for_on_the_hub(tmp_path, home):
    assert "no such file" in refusal(home, tmp_path / "absent.nemo")


def test_a_tensor_is_never_read_past_its_storage(tmp_path, home):
    changes = weights_with("data/0", lambda data: data[:-4])
    assert "larger than its storage" in refusal(home, packed(tmp_path / "short.nemo", changes))


def test_code_in_the_weights_or_the_config_is_not_run(tmp_path, home):
    mark = tmp_path / "ran"

    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(mark),)

    changes = weights_with("data.pkl", lambda _: pickle.dumps({"weight": MakesAFolder()}))
    assert ".mkdir, and only plain tensors" in refusal(home, packed(tmp_path / "a.nemo", changes))
    changes = {CONFIG: f"!!python/object/apply:os.mkdir ['{mark}']".encode()}
    assert CONFIG in refusal(home, packed(tmp_path / "b.nemo", changes))
    assert not mark.exists()


def test_paths_and_links_in_an_archive_lead_nowhere(tmp_path, home):
    strays = {str(tmp_path / "stray"): b"x", "../../../stray": b"x", "../stray": b"x"}
    assert gives_nemos_log_probs(packed(tmp_path / "paths.nemo", strays))
    assert not list(tmp_path.rglob("stray"))
    shutil.rmtree(home)

    (outside := tmp_path / TOKENIZER).write_bytes(members()[TOKENIZER])
    changes = config_with({"tokenizer.model_path": str(outside)}) | {TOKENIZER: None}
    with tarfile.open(path := packed(tmp_path / "link.nemo", changes), "a") as tar:
        link = tarfile.TarInfo(TOKENIZER)
        link.type, link.linkname = tarfile.SYMTYPE, str(outside)
        tar.addfile(link)
    assert f"has no {TOKENIZER}" in refusal(home, Path(path))
