"""How much the transcript depends on each part of the encoder, from gradients in float32."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from threading import local
from typing import Any, TypeAlias

import numpy as np
import torch
from transformers import ParakeetForTDT

from earmark.decoding.pieces import Floats
from earmark.decoding.transducer import Transducer, greedy
from earmark.models.pruning import BLOCKS, key_directions
from earmark.models.scheduling import cores

# At 1, the few tokens that the model doubts would have nearly all the weight.
_TEMPERATURE = 2

Measures: TypeAlias = dict[str, Floats]
"""Of one block. A cost is the Fisher information, summed over frames, of scaling something.

- `units`: the cost for each unit, if its variance were 1
- `keys`: for attention, the cost of each head's `key_directions`
- `input_mean`, `input_peaks`: the normalised input's mean, and its greatest distance from that
"""


def sensitivities(
    source: Path, decoder: Transducer, windows: Sequence[Floats]
) -> dict[str, Measures]:
    """For each block of the checkpoint in `source`, the mean over these windows' features."""
    torch.set_num_threads(1)
    model = ParakeetForTDT.from_pretrained(source, dtype=torch.float32).eval().requires_grad_(False)
    config, seen = model.config.encoder_config, local()

    def keep(key: tuple[str, str], _: Any, inputs: Sequence[Any], output: Any) -> None:
        seen.values[key] = inputs[0] if key[1] == "units" else output

    blocks: list[str] = []
    directions = {}
    for layer in (f"encoder.layers.{index}" for index in range(config.num_hidden_layers)):
        for kind, (norm, _, last) in BLOCKS.items():
            blocks.append(block := f"{layer}.{kind}")
            modules = {"inputs": f"{layer}.{norm}", "units": f"{block}.{last}"}
            if kind == "self_attn":
                modules["keys"] = f"{block}.k_proj"
                weight = model.get_submodule(modules["keys"]).weight.numpy()
                directions[block] = key_directions(weight, config.num_attention_heads)
            for role, name in modules.items():
                model.get_submodule(name).register_forward_hook(partial(keep, (block, role)))

    def measured(seed: int, features: Floats) -> dict[str, Measures]:
        torch.set_flush_denormal(True)  # Dead units are full of them, and they are slow.
        seen.values = {}
        encoded = model.encoder(input_features=torch.from_numpy(features)[None].requires_grad_())
        logits = _logits(model, decoder, model.encoder_projector(encoded.last_hidden_state)[0])
        gradients = torch.autograd.grad(logits, [*seen.values.values()], _direction(logits, seed))
        pairs = {
            key: (value[0].detach().numpy(), gradient[0].numpy())
            for (key, value), gradient in zip(seen.values.items(), gradients, strict=True)
        }
        return {block: _measures(block, pairs, directions.get(block)) for block in blocks}

    with ThreadPoolExecutor(cores()) as pool:
        found = list(pool.map(measured, range(len(windows)), windows))
    return {
        block: {name: np.mean([each[block][name] for each in found], 0) for name in found[0][block]}
        for block in blocks
    }


def _logits(model: Any, decoder: Transducer, frames: Any) -> Any:
    """Where greedy decoding emits a token. The blank is left out, as it mostly decides timing."""
    path = greedy(decoder, frames.detach().numpy())
    states = torch.from_numpy(np.array(path.states)[:, : frames.shape[1]])
    logits = model.joint.head((frames[[token.frame for token in path.tokens]] + states).relu())
    return logits[:, : decoder.pieces.blank] / _TEMPERATURE


def _direction(logits: Any, seed: int) -> Any:
    """A random one, whose covariance is the Fisher matrix of the softmax."""
    chances = logits.detach().softmax(1).numpy()
    noise = np.sqrt(chances) * np.random.default_rng(seed).choice([-1, 1], chances.shape)
    return torch.from_numpy(noise - chances * noise.sum(1, keepdims=True)).float()


def _measures(
    block: str, pairs: dict[tuple[str, str], tuple[Floats, Floats]], directions: Floats | None
) -> Measures:
    """`pairs` holds values and their gradients."""
    (inputs, _), (_, gradient) = pairs[block, "inputs"], pairs[block, "units"]
    found = {
        "units": np.square(gradient).sum(1 if block.endswith(".conv") else 0),
        "input_mean": inputs.mean(0),
        "input_peaks": np.abs(inputs - inputs.mean(0)).max(0),
    }
    if directions is not None:
        shape = len(inputs), len(directions), -1
        keys, slopes = (x.reshape(shape).swapaxes(0, 1) @ directions for x in pairs[block, "keys"])
        found["keys"] = np.square((keys - keys.mean(1, keepdims=True)) * slopes).sum(1)
    return found
