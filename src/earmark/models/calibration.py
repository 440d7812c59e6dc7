"""How to prune and smooth one checkpoint's encoder, as measured on speech."""

import io
from collections import defaultdict
from collections.abc import Mapping
from importlib.resources import files
from typing import Any, NamedTuple, Self

import numpy as np

from earmark.models.graph import Weights
from earmark.models.pruning import Cut, Pruned
from earmark.models.smoothing import Smoothed, Smoothing


class Calibration(NamedTuple):
    digest: str
    """The SHA-256 of the checkpoint's `model.safetensors`."""
    cuts: Mapping[str, Cut]
    smoothings: Mapping[str, Smoothing]
    """Both are by block."""

    @classmethod
    def installed(cls) -> Self:
        """The default model's. `earmark.lab.fitting.calibrating` writes it."""
        return cls.from_bytes((files(__package__) / "calibration.npz").read_bytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        found: dict[str, dict[str, Any]] = defaultdict(lambda: defaultdict(dict))
        with np.load(io.BytesIO(data)) as stored:
            digest = str(stored["digest"])
            for name in stored.keys() - {"digest"}:
                (kind, block, field), array = name.split("/"), stored[name]
                found[kind][block][field] = _as_float(array, np.float32)[()]
        cuts = {block: Cut(**fields) for block, fields in found["Cut"].items()}
        smoothings = {block: Smoothing(**fields) for block, fields in found["Smoothing"].items()}
        return cls(digest, cuts, smoothings)

    def to_bytes(self) -> bytes:
        parts: list[tuple[str, Cut | Smoothing]] = [*self.cuts.items(), *self.smoothings.items()]
        arrays = {
            f"{type(each).__name__}/{block}/{field}": _as_float(np.asarray(value), np.float16)
            for block, each in parts
            for field, value in each._asdict().items()
            if value is not None
        }
        np.savez_compressed(file := io.BytesIO(), digest=self.digest, **arrays)
        return file.getvalue()

    def applied(self, weights: Weights) -> Weights:
        return Smoothed(Pruned(weights, self.cuts), self.smoothings)


def _as_float(array: Any, kind: type) -> Any:
    return array.astype(kind) if array.dtype.kind == "f" else array
