"""A linear probe on the encoder's hidden layers. It gives the speaker embeddings."""

from collections.abc import Sequence
from dataclasses import dataclass

from earmark.decoding.pieces import Floats


@dataclass(frozen=True, eq=False)
class Probe:
    """A linear map from the concatenated outputs of `layers`. It runs inside the encoder graph."""

    layers: Sequence[int]
    weight: Floats
    bias: Floats
    fingerprint: Floats
    """Identifies the encoder that the probe was fitted to. See `EncoderGraph.fingerprint`."""
