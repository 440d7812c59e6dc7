"""A Whisper checkpoint in the transformers layout, rewritten for CTranslate2.

CTranslate2's own converter loads the model with torch. Its specification takes plain arrays.
"""

import json
import shutil
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from earmark.errors import ModelError, needs_extra
from earmark.files import read_text
from earmark.models.architectures import require
from earmark.models.store import Checkpoint, Recipe, converted

with needs_extra("whisper"):
    from ctranslate2.specs import WhisperSpec

_COPIED = ("tokenizer.json", "preprocessor_config.json")
_DESCRIPTIONS = ("config.json", "generation_config.json", *_COPIED)
_WEIGHTS = ("model.safetensors", "model-*.safetensors")

_Tensors = dict[str, NDArray[Any]]


def converted_whisper(checkpoint: Checkpoint, float32: bool = False) -> Path:
    """A folder that faster-whisper can load: in int8, or with the weights as they are."""

    def convert(source: Path, target: Path) -> None:
        try:
            _convert(source, target, None if float32 else "int8")
        except (KeyError, TypeError, ValueError, SafetensorError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise ModelError(f"{checkpoint.location}: not a Whisper checkpoint: {cause}") from error

    name = "ctranslate2-float" if float32 else "ctranslate2-int8"
    recipe = Recipe(name, 1, _DESCRIPTIONS + _WEIGHTS, convert, check=partial(require, "whisper"))
    return converted(checkpoint, recipe)


def _convert(source: Path, target: Path, quantization: str | None) -> None:
    for name in _DESCRIPTIONS:
        if not (source / name).is_file():
            raise KeyError(name)
    config = json.loads(read_text(source / "config.json"))
    generation = json.loads(read_text(source / "generation_config.json"))
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.register_vocabulary(_tokens(source / "tokenizer.json", config["vocab_size"]))
    _fill(spec, _tensors(source))
    spec.validate()
    spec.optimize(quantization=quantization)
    spec.save(str(target))
    for name in _COPIED:
        shutil.copyfile(source / name, target / name)


def _tokens(path: Path, size: int) -> list[str]:
    try:
        ids = Tokenizer.from_file(str(path)).get_vocab()
    except Exception as error:  # The library raises nothing narrower.
        raise ValueError(f"{path.name}: {error}") from error
    tokens = sorted(ids, key=ids.__getitem__)
    # Older tokenisers leave out the timestamps, which come last and are 20 ms apart.
    return tokens + [f"<|{step / 50:.2f}|>" for step in range(size - len(tokens))]


def _tensors(source: Path) -> _Tensors:
    paths = [path for pattern in _WEIGHTS for path in source.glob(pattern)]
    if not paths:
        raise KeyError(_WEIGHTS[0])
    return {
        name.removeprefix("model."): tensor
        for path in paths
        for name, tensor in load_file(path).items()
    }


def _fill(spec: Any, tensors: _Tensors) -> None:
    _set(spec.encoder.conv1, tensors, "encoder.conv1")
    _set(spec.encoder.conv2, tensors, "encoder.conv2")
    embeddings = tensors.pop("decoder.embed_tokens.weight")
    spec.decoder.embeddings.weight = embeddings
    spec.decoder.projection.weight = tensors.pop("proj_out.weight", embeddings)
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = tensors.pop(f"{side}.embed_positions.weight")
        _set_norm(stack.layer_norm, tensors, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            _set_attention(layer.self_attention, tensors, f"{name}.self_attn", ["qkv"])
            if side == "decoder":
                _set_attention(layer.attention, tensors, f"{name}.encoder_attn", ["q", "kv"])
            _set_norm(layer.ffn.layer_norm, tensors, f"{name}.final_layer_norm")
            _set(layer.ffn.linear_0, tensors, f"{name}.fc1")
            _set(layer.ffn.linear_1, tensors, f"{name}.fc2")


def _set_attention(spec: Any, tensors: _Tensors, name: str, groups: list[str]) -> None:
    """CTranslate2 stacks the projections that read the same input into one matrix."""
    tensors[f"{name}.k_proj.bias"] = np.zeros_like(tensors[f"{name}.v_proj.bias"])
    for linear, group in zip(spec.linear[:-1], groups, strict=True):
        linear.weight = np.concatenate([tensors.pop(f"{name}.{x}_proj.weight") for x in group])
        linear.bias = np.concatenate([tensors.pop(f"{name}.{x}_proj.bias") for x in group])
    _set(spec.linear[-1], tensors, f"{name}.out_proj")
    _set_norm(spec.layer_norm, tensors, f"{name}_layer_norm")


def _set(spec: Any, tensors: _Tensors, name: str) -> None:
    spec.weight, spec.bias = tensors.pop(f"{name}.weight"), tensors.pop(f"{name}.bias")


def _set_norm(spec: Any, tensors: _Tensors, name: str) -> None:
    spec.gamma, spec.beta = tensors.pop(f"{name}.weight"), tensors.pop(f"{name}.bias")
