"""The arrays that `earmark.lab.fitting` writes into the package, with their floats in float16."""

import hashlib
import io
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import numpy as np


def installed(name: str) -> bytes:
    return (files(__package__) / f"{name}.npz").read_bytes()


def digest(*names: str) -> str:
    return hashlib.sha256(b"".join(map(installed, names))).hexdigest()[:8]


def to_bytes(arrays: Mapping[str, Any]) -> bytes:
    halved = {name: _floats_as(np.asarray(each), np.float16) for name, each in arrays.items()}
    np.savez_compressed(file := io.BytesIO(), **halved)
    return file.getvalue()


def from_bytes(data: bytes) -> dict[str, Any]:
    with np.load(io.BytesIO(data)) as stored:
        return {name: _floats_as(stored[name], np.float32)[()] for name in stored}


def _floats_as(array: Any, kind: type) -> Any:
    return array.astype(kind) if array.dtype.kind == "f" else array
