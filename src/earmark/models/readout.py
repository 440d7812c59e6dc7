"""Reading values from inside Parakeet TDT's encoder, to fit something to them."""

import json
from collections.abc import Sequence
from pathlib import Path

from onnx import TensorProto

from earmark.audio import Samples
from earmark.decoding.pieces import Floats
from earmark.models.conformer import Conformer
from earmark.models.encoder_graph import EncoderGraph
from earmark.models.features import HOP, load_features, prepared
from earmark.models.graph import Graph, Weights
from earmark.models.parakeet import ParakeetTdt
from earmark.models.runtime import open_graph
from earmark.models.scheduling import cores


class _Readout:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self._config, self._log_mel = config["encoder_config"], load_features(folder, config)

    def features(self, samples: Samples) -> Floats:
        return self._log_mel(prepared(samples))


class Units(_Readout):
    """The units of the checkpoint in `source`, in int8 and with none pruned."""

    def __init__(self, source: Path, scratch: Path) -> None:
        super().__init__(source)
        graph = Graph(path := scratch / "units.onnx")
        encoder = Conformer(graph, Weights(source / "model.safetensors"), self._config)
        encoder.build("features")
        # Attention loses keys, and never units.
        self._blocks = {name: x for name, x in encoder.units.items() if "self_attn" not in name}
        graph.save({"features": TensorProto.FLOAT}, self._blocks)
        self._encoder = open_graph(path, threads=1)

    def encode(self, samples: Samples) -> dict[str, Floats]:
        """Each block's units, with a row for each frame."""
        batches = self._encoder.run(None, {"features": self.features(samples)[None]})
        return {block: batch[0] for block, batch in zip(self._blocks, batches, strict=True)}


class EarlyLayers(_Readout):
    """The converted encoder, run only up to the last of `layers`."""

    def __init__(self, layers: Sequence[int], model: str | None, threads: int | None) -> None:
        super().__init__(folder := ParakeetTdt.download(model))
        graph = EncoderGraph(path := folder / "encoder.onnx")
        self.fingerprint = graph.fingerprint(layers)
        self.hop: int = HOP * self._config["subsampling_factor"]
        """Samples per encoder frame."""
        self._encoder = open_graph(path, threads or cores(), changed=graph.cut_after(layers))

    def encode(self, samples: Samples) -> Floats:
        """The layers' outputs, concatenated, with a row for each frame."""
        frames: Floats = self._encoder.run(None, {"features": self.features(samples)[None]})[0][0]
        return frames
