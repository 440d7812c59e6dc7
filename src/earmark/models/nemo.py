"""Reading a `.nemo` checkpoint: a tar archive of a config, a tokenizer and torch's weights.

The config and the tensors' names are translated to those of transformers. Members are read by name
and never unpacked, so a path or link in the archive cannot reach the file system.
"""

import json
import re
import reprlib
import shutil
import tarfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from gzip import GzipFile
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
import yaml
from numpy.typing import NDArray

from earmark.errors import EarmarkError, ModelError
from earmark.models import tokenizer
from earmark.models.features import save_features
from earmark.models.graph import Weights
from earmark.models.torch_file import TorchFile

_CONFIG, _WEIGHTS = "model_config.yaml", "model_weights.ckpt"
# Parakeet's config and tokenizer are each under 1 MB.
_MOST_DESCRIPTION_BYTES = 32 * 2**20
# From NeMo's names for tensors to those of transformers, which the graphs use.
_RENAMED = {
    r"^encoder\.pre_encode\.conv\.": "encoder.subsampling.layers.",
    r"^encoder\.pre_encode\.out\.": "encoder.subsampling.linear.",
    r"\.conv\.batch_norm\.": ".conv.norm.",
    r"\.linear_([qkv])\.": r".\1_proj.",
    r"\.linear_out\.": ".o_proj.",
    r"\.linear_pos\.": ".relative_k_proj.",
    r"\.pos_bias_": ".bias_",
    r"^(ctc_)?decoder\.decoder_layers\.0\.": "ctc_head.",
    r"^decoder\.prediction\.embed\.": "decoder.embedding.",
    r"^decoder\.prediction\.dec_rnn\.": "decoder.",
    r"^joint\.pred\.": "decoder.decoder_projector.",
    r"^joint\.enc\.": "encoder_projector.",
    # The last layer's number depends on whether dropout comes before it.
    r"^joint\.joint_net\.[12]\.": "joint.head.",
}
# A hybrid checkpoint has two heads. These are the tensors that each model type does not read.
_OTHER_HEAD = {
    "parakeet_tdt": ("ctc_head.",),
    "parakeet_ctc": ("decoder.", "encoder_projector.", "joint."),
}

_MODULES = "nemo.collections.asr.modules."
# For each key: NeMo's default, and the values that our graphs support.
_Limits = Mapping[str, tuple[object, list[object]]]
_ENCODER: _Limits = {
    "subsampling": ("striding", ["dw_striding"]),
    "subsampling_factor": (4, [8]),
    "causal_downsampling": (False, [False]),
    "reduction": (None, [None]),
    "self_attention_model": ("rel_pos", ["rel_pos"]),
    "att_context_size": (None, [None, [-1, -1]]),
    "att_context_style": ("regular", ["regular"]),
    "att_chunk_context_size": (None, [None]),
    "conv_norm_type": ("batch_norm", ["batch_norm"]),
    "conv_context_size": (None, [None]),
    "conv_context_style": ("regular", ["regular"]),
}
# The rest of NeMo 3.0's arguments: sizes that the tensors show, and options for training or speed.
_ENCODER_FREE = """
    _target_ feat_in feat_out n_layers d_model n_heads xscaling untie_biases use_bias
    subsampling_conv_channels subsampling_conv_chunking_factor ff_expansion_factor conv_kernel_size
    reduction_position reduction_factor att_context_probs pos_emb_max_len dropout
    dropout_pre_encoder dropout_emb dropout_att stochastic_depth_drop_prob stochastic_depth_mode
    stochastic_depth_start_layer global_tokens global_tokens_spacing global_attn_separate
    use_pytorch_sdpa use_pytorch_sdpa_backends sync_max_audio_length
""".split()
_PREPROCESSOR: _Limits = {
    "sample_rate": (16_000, [16_000]),
    "window_stride": (0.01, [0.01]),
    "normalize": ("per_feature", ["per_feature"]),
    "log": (True, [True]),
    "log_zero_guard_type": ("add", ["add"]),
    "mag_power": (2.0, [2.0]),
    "frame_splicing": (1, [1]),
    "exact_pad": (False, [False]),
}
_TOKENIZER: _Limits = {"type": (None, ["bpe"]), "custom_tokenizer": (None, [None])}
_PREDICTOR: _Limits = {"normalization_mode": (None, [None]), "blank_as_pad": (True, [True])}


def archive_in(source: Path) -> Path | None:
    """The `.nemo` file that `source` is or holds. None for a folder in transformers' layout."""
    if source.is_file():
        return source
    found = [] if (source / "model.safetensors").exists() else sorted(source.glob("*.nemo"))
    if len(found) > 1:
        names = ", ".join(path.name for path in found)
        raise ModelError(f"{source}: holds several checkpoints ({names}); give the path of one")
    return found[0] if found else None


def architecture(path: Path, file: IO[bytes] | None = None) -> tuple[str, list[str]]:
    """An archive's architecture in words, and the model types that it can be converted to.

    This reads no further than the config, which NeMo writes before the weights.
    """
    with _reading(path, "not a .nemo checkpoint"), tarfile.open(path, fileobj=file) as tar:
        configs = (each for each in tar if PurePosixPath(each.name).name == _CONFIG)
        config = _opened_member(tar, next(filter(tarfile.TarInfo.isfile, configs), None), path)
        with _reading(path, _CONFIG):
            return _described(yaml.safe_load(config))


def _described(nemo: Mapping[str, Any]) -> tuple[str, list[str]]:
    name = f"NeMo's {str(nemo.get('target') or 'model').rpartition('.')[2]}"
    kinds, causes = [], []
    for kind in _OTHER_HEAD:
        try:
            _translated(nemo, kind)
            kinds.append(kind)
        except (KeyError, TypeError, ValueError) as error:
            causes.append(f"it has no {error}" if isinstance(error, KeyError) else str(error))
    return f"{name} ({'; '.join(dict.fromkeys(causes))})" if causes else name, kinds


def architecture_on_hub(repo: str, revision: str | None) -> tuple[str, list[str]] | None:
    """`architecture`, of a repository's archive, from its first megabytes. None if it has none."""
    from huggingface_hub import HfFileSystem

    hub = HfFileSystem()
    with _reading(Path(repo), "cannot be downloaded"):
        for name in hub.glob(f"{repo}/*.nemo", revision=revision):
            with hub.open(name, revision=revision) as file:
                return architecture(Path(name), file)
    return None


def _opened_member(
    tar: tarfile.TarFile,
    member: tarfile.TarInfo | None,
    path: Path,
    name: str = _CONFIG,
    most_bytes: float = _MOST_DESCRIPTION_BYTES,
) -> IO[bytes]:
    if member is None:
        raise ModelError(f"{path}: has no {name}")
    if member.size > most_bytes:
        raise ModelError(f"{path}: its {name} is far too large")
    file = tar.extractfile(member)
    assert file
    return file


class _NemoWeights(Weights):
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self._path = path
        with _reading(path, _WEIGHTS):
            self._file = TorchFile(file)
        self._originals = {_renamed(name): name for name in self._file.names}
        self._names, self.unread = set(self._originals), dict(self._originals)

    def _read(self, name: str) -> NDArray[Any]:
        self.unread.pop(name, None)
        with _reading(self._path, _WEIGHTS):
            return self._file[self._originals[name]]


@contextmanager
def opened(path: Path, target: Path, model_type: str) -> Iterator[tuple[dict[str, Any], Weights]]:
    """Yield the config and weights of one head, and write the model's other files to `target`."""
    with ExitStack() as stack:
        with _reading(path, "not a .nemo checkpoint"):
            tar = stack.enter_context(tarfile.open(path))
            members = {PurePosixPath(each.name).name: each for each in tar if each.isfile()}

        def member(name: str, most_bytes: float = _MOST_DESCRIPTION_BYTES) -> IO[bytes]:
            return _opened_member(tar, members.get(name), path, name, most_bytes)

        with _reading(path, _CONFIG):
            nemo = yaml.safe_load(member(_CONFIG))
            config = _translated(nemo, model_type)
            location = str(nemo["tokenizer"].get("model_path") or "tokenizer.model")
        name = PurePosixPath(location.removeprefix("nemo:")).name
        with _reading(path, name):
            model = member(name).read()
            config["vocab_size"] = len(tokenizer.of_sentencepiece(model).pieces) + 1
        (target / tokenizer.SENTENCEPIECE).write_bytes(model)
        file = member(_WEIGHTS, np.inf)
        if isinstance(tar.fileobj, GzipFile):  # Each backward seek would decompress it again.
            packed, file = file, stack.enter_context(TemporaryFile(dir=target))
            shutil.copyfileobj(packed, file)
        weights = _NemoWeights(path, file)
        _check_sizes(weights, config)
        window, [filters] = (
            weights[f"preprocessor.featurizer.{each}"] for each in ("window", "fb")
        )
        save_features(target, window, filters)
        (target / "config.json").write_text(json.dumps(config))
        yield config, weights
        _check_all_read(weights, path, model_type)


def _check_all_read(weights: _NemoWeights, path: Path, model_type: str) -> None:
    """A tensor that the conversion did not read belongs to a layer that our graphs lack."""
    for name, original in sorted(weights.unread.items()):
        if not (name.startswith(_OTHER_HEAD[model_type]) or name.endswith("batches_tracked")):
            raise ModelError(f"{path}: {original} belongs to a layer that is not supported")


def _check_sizes(weights: Weights, config: dict[str, Any]) -> None:
    is_ctc = config["model_type"] == "parakeet_ctc"
    outputs = len(weights["ctc_head.bias" if is_ctc else "joint.head.bias"])
    if outputs != (expected := config["vocab_size"] + len(config.get("durations", ()))):
        raise ValueError(f"the head has {outputs} outputs, and the tokenizer needs {expected}")
    bins = weights["preprocessor.featurizer.fb"].shape[1]
    if bins != (expected := config["encoder_config"]["num_mel_bins"]):
        raise ValueError(f"there are {bins} mel filters, and the encoder takes {expected}")


def _renamed(name: str) -> str:
    for pattern, replacement in _RENAMED.items():
        name = re.sub(pattern, replacement, name)
    return name


@contextmanager
def _reading(path: Path, part: str) -> Iterator[None]:
    try:
        yield
    except (EarmarkError, MemoryError):
        raise
    except Exception as error:  # tarfile, zipfile, pickle and yaml share no narrower base.
        if isinstance(error, OSError) and error.errno:
            raise ModelError(f"{path}: cannot read: {error.strerror}") from error
        cause = f"has no {error}" if isinstance(error, KeyError) else str(error)
        if isinstance(error, tarfile.ReadError):
            cause = "it is no tar archive, or is cut short"
        raise ModelError(f"{path}: {part}: {' '.join(cause.split())}") from error


def _translated(nemo: Mapping[str, Any], model_type: str) -> dict[str, Any]:
    """NeMo's config as transformers' `config.json`, with the feature settings added.

    `model_type` chooses a hybrid's head. A setting that our graphs do not support raises a
    `ValueError`.
    """
    encoder = _section(nemo, "encoder", _ENCODER, "ConformerEncoder")
    if unknown := sorted(map(str, encoder.keys() - {*_ENCODER, *_ENCODER_FREE})):
        raise ValueError(f"encoder.{unknown[0]} is not supported")
    features = _section(nemo, "preprocessor", _PREPROCESSOR, "AudioToMelSpectrogramPreprocessor")
    _section(nemo, "tokenizer", _TOKENIZER)
    floor = features.get("log_zero_guard_value", 2.0**-24)
    if not (isinstance(floor, int | float) and floor > 0):
        raise _unsupported("preprocessor.log_zero_guard_value", floor, "a positive number")
    channels = encoder.get("subsampling_conv_channels", -1)
    head = _transducer(nemo) if model_type == "parakeet_tdt" else _ctc(nemo)
    return {
        "model_type": model_type,
        "encoder_config": {
            "hidden_size": encoder["d_model"],
            "num_hidden_layers": encoder["n_layers"],
            "num_attention_heads": encoder.get("n_heads", 4),
            "num_mel_bins": encoder["feat_in"],
            "subsampling_factor": encoder["subsampling_factor"],
            "subsampling_conv_channels": encoder["d_model"] if channels == -1 else channels,
            "scale_input": encoder.get("xscaling", True),
        },
        "features": {"preemphasis": float(features.get("preemph", 0.97) or 0), "log_floor": floor},
        **head,
    }


def _ctc(nemo: Mapping[str, Any]) -> dict[str, Any]:
    if "joint" in nemo and "aux_ctc" not in nemo:
        raise ValueError("it is a transducer with no CTC head")
    _section(nemo, "aux_ctc.decoder" if "aux_ctc" in nemo else "decoder", {}, "ConvASRDecoder")
    return {}


def _transducer(nemo: Mapping[str, Any]) -> dict[str, Any]:
    if "joint" not in nemo:
        raise ValueError("it has no transducer")
    predictor = _section(nemo, "decoder", _PREDICTOR, "RNNTDecoder")["prednet"]
    width = predictor["pred_hidden"]
    _section(nemo, "decoder.prednet", {"rnn_hidden_size": (-1, [-1, width])})
    _section(nemo, "joint", {}, "RNNTJoint")
    joint: _Limits = {"activation": (None, ["relu"]), "joint_hidden": (None, [width])}
    _section(nemo, "joint.jointnet", joint)
    # NeMo copies the loss's durations over those of the decoding section.
    durations = (
        _at(nemo, "loss.tdt_kwargs.durations") if _at(nemo, "loss.loss_name") == "tdt" else []
    )
    durations = durations or _at(nemo, "decoding.durations")
    if not durations:
        raise ValueError("it is a transducer with no durations (RNN-T); only TDT is supported")
    if not all(isinstance(frames, int) and frames >= 0 for frames in durations):
        raise _unsupported("durations", durations, "a list of frame counts")
    return {
        "decoder_hidden_size": width,
        "num_decoder_layers": predictor["pred_rnn_layers"],
        "durations": durations,
    }


def _section(
    nemo: Mapping[str, Any], path: str, limits: _Limits, module: str | None = None
) -> Mapping[str, Any]:
    section = _at(nemo, path)
    if not isinstance(section, Mapping):
        raise ValueError(f"it has no section {path}")
    target = str(section.get("_target_"))
    if module and not (target.startswith(_MODULES) and target.endswith(f".{module}")):
        raise ValueError(f"{path} is a {target}; only {module} is supported")
    for key, (default, allowed) in limits.items():
        if (value := section.get(key, default)) not in allowed:
            raise _unsupported(f"{path}.{key}", value, allowed[-1])
    return section


def _at(config: Any, path: str) -> Any:
    for key in path.split("."):
        config = config.get(key) if isinstance(config, Mapping) else None
    return config


def _unsupported(key: str, value: object, supported: object) -> ValueError:
    return ValueError(f"{key} is {reprlib.repr(value)}; only {supported} is supported")
