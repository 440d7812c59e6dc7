"""The fitted map from the Parakeet encoder's early layers to a space in which voices lie apart."""

import io
from functools import cache
from importlib.resources import files

import numpy as np

from earmark.models.probe import Probe


@cache
def installed() -> Probe:
    """The projection that ships. `python -m earmark.lab.fitting.speakers` fits it."""
    return from_bytes(files("earmark.speakers").joinpath("projection.npz").read_bytes())


def from_bytes(data: bytes) -> Probe:
    with np.load(io.BytesIO(data)) as stored:
        arrays = (stored[name].astype(np.float32) for name in ("weight", "bias", "fingerprint"))
        return Probe(stored["layers"].tolist(), *arrays)


def to_bytes(probe: Probe) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(
        file,
        layers=np.array(probe.layers),
        weight=probe.weight.astype(np.float16),
        bias=probe.bias,
        fingerprint=probe.fingerprint.astype(np.float16),
    )
    return file.getvalue()
