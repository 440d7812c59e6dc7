"""Small networks that read the encoder's hidden layers: speaker embeddings, and phones."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, fields
from importlib.resources import files
from typing import Self

import numpy as np

from earmark.decoding.pieces import Floats


@dataclass(frozen=True, eq=False)
class Probe:
    """A linear map from the concatenated outputs of `layers`. It runs inside the encoder graph."""

    layers: Sequence[int]
    weight: Floats
    bias: Floats
    fingerprint: Floats
    """Identifies the encoder that the probe was fitted to. See `EncoderGraph.fingerprint`."""
    kernel: Floats | None = None
    """If given, a ReLU and this convolution over frames follow: outputs by inputs by frames."""
    kernel_bias: Floats | None = None

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as stored:
            arrays = {name: stored[name].astype(np.float32) for name in stored if name != "layers"}
            return cls(stored["layers"].tolist(), **arrays)

    def to_bytes(self) -> bytes:
        given = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        arrays = {name: each.astype(np.float16) for name, each in given.items() if each is not None}
        np.savez_compressed(file := io.BytesIO(), layers=np.array(self.layers), **arrays)
        return file.getvalue()


def installed() -> dict[str, Probe]:
    """The probes that ship. `earmark.lab.fitting` writes them."""
    return {
        name: Probe.from_bytes((files(__package__) / f"{name}.npz").read_bytes())
        for name in ("voices", "phones")
    }
