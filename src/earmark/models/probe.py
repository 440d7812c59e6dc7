"""Small networks that read the encoder's hidden layers: speaker embeddings, and phones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from earmark.decoding.pieces import Floats
from earmark.models import fitted

INSTALLED = ("voices", "phones")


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
        arrays = fitted.from_bytes(data)
        return cls(arrays.pop("layers").tolist(), **arrays)

    def to_bytes(self) -> bytes:
        return fitted.to_bytes({name: x for name, x in vars(self).items() if x is not None})


def installed() -> dict[str, Probe]:
    return {name: Probe.from_bytes(fitted.installed(name)) for name in INSTALLED}
