"""How to prune and smooth one checkpoint's encoder, as measured on speech."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from earmark.models import fitted
from earmark.models.graph import Weights
from earmark.models.manifest import file_digest
from earmark.models.pruning import Cut, KeyCut, Pruned
from earmark.models.smoothing import Smoothed, Smoothing

_PARTS = {"cuts": Cut, "key_cuts": KeyCut, "smoothings": Smoothing}


class Calibration(NamedTuple):
    size: int
    digest: str
    """The bytes and the SHA-256 of the checkpoint's `model.safetensors`."""
    cuts: Mapping[str, Cut]
    key_cuts: Mapping[str, KeyCut]
    smoothings: Mapping[str, Smoothing]
    """All three are by block."""

    @classmethod
    def installed(cls) -> Self:
        """The default model's. `earmark.lab.fitting.calibrating` writes it."""
        return cls.from_bytes(fitted.installed("calibration"))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = fitted.from_bytes(data)
        size, digest = arrays.pop("size"), arrays.pop("digest")
        found: dict[str, dict[str, Any]] = {part: defaultdict(dict) for part in _PARTS}
        for name, array in arrays.items():
            part, block, field = name.split("/")
            found[part][block][field] = array
        parts = (
            {block: kind(**fields) for block, fields in found[part].items()}
            for part, kind in _PARTS.items()
        )
        return cls(size, digest, *parts)

    def to_bytes(self) -> bytes:
        arrays = {
            f"{part}/{block}/{field}": value
            for part in _PARTS
            for block, each in getattr(self, part).items()
            for field, value in each._asdict().items()
        }
        return fitted.to_bytes({"size": self.size, "digest": self.digest, **arrays})

    def is_for(self, path: Path) -> bool:
        """The size comes first, since hashing a checkpoint takes seconds."""
        has_size = path.is_file() and path.stat().st_size == self.size
        return has_size and file_digest(path) == self.digest

    def applied(self, weights: Weights) -> Weights:
        return Smoothed(Pruned(weights, self.cuts, self.key_cuts), self.smoothings)
