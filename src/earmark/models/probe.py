"""A read-out of an encoder's layers, which runs as a part of its graph."""

from collections.abc import Sequence
from dataclasses import dataclass

from earmark.decoding.pieces import Floats


@dataclass(frozen=True, eq=False)
class Probe:
    """A linear map from the outputs of some layers, side by side."""

    layers: Sequence[int]
    weight: Floats
    bias: Floats
    fingerprint: Floats
    """That of the encoder which it was fitted to."""
