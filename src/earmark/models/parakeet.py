"""The two Parakeet models on onnxruntime."""

import copy
import json
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from earmark.audio import SAMPLE_RATE, Samples
from earmark.decoding.pieces import Floats, Pieces, Tokenize
from earmark.decoding.transducer import TokenSequence, greedy_batch
from earmark.models import fitted, manifest
from earmark.models.architectures import require
from earmark.models.batching import Batcher, Gatherer
from earmark.models.failures import check_finite, loading, run_failure
from earmark.models.features import HOP, load_features, prepared
from earmark.models.kept_encodings import EncodingStore, key_of, runtime_digest
from earmark.models.probe import INSTALLED, Probe
from earmark.models.runtime import check_device, device_error, open_graph
from earmark.models.scheduling import Scheduler
from earmark.models.store import Checkpoint, Recipe, converted
from earmark.models.tokenizer import Tokenizer, load_tokenizer

Probed: TypeAlias = dict[str, Floats]

_RECIPE_VERSION = 5
FILES = ("config.json", "tokenizer.json", "model.safetensors")
_WINDOWS_IN_GPU_BATCH = 16
# Greedy decoding of three windows takes little longer than of one. More would delay the text.
_WINDOWS_DECODED_TOGETHER = 3
# Batches are padded to a multiple of this many feature frames: cuDNN plans each new shape afresh,
# and the fused attention kernel takes only lengths that divide by 8 after subsampling.
_GPU_TIME_STEP = 128


class _ParakeetEncoder:
    default: ClassVar[Checkpoint]
    model_type: ClassVar[str]
    fitted_arrays: ClassVar[Sequence[str]] = ()
    """Those that go into the conversion, which is done again when they change."""

    def __init__(
        self,
        model: str | None = None,
        scheduler: Scheduler | None = None,
        device: str = "cpu",
        probes: Mapping[str, Probe] | None = None,
        *,
        float32: bool = False,
        published: bool = False,
    ) -> None:
        """`published` neither prunes the encoder nor amplifies very quiet audio, like NeMo."""
        check_device(device)
        self._device, self._float32, self._amplifies = device, float32, not published
        self.checkpoint = self.default.unless(model)
        self._folder = self.download(model, device, float32, published)
        self._scheduler, self._is_live = scheduler or Scheduler(), False
        path = self._folder / "encoder.onnx"
        probed = _probed(path, probes) if probes else None
        self._encoder = open_graph(path, self._scheduler.threads, device, probed, float32)
        self.probes: list[str] = [output.name for output in self._encoder.get_outputs()[1:]]
        """The names of the installed and given probes, less any fitted to another encoder."""
        self._batcher = (
            None if device == "cpu" else Batcher(self._encode_batch, _WINDOWS_IN_GPU_BATCH)
        )
        self.windows_at_once = (
            _WINDOWS_IN_GPU_BATCH if self._batcher else self._scheduler.runs_at_once
        )
        """How many concurrent calls of `encode` it takes to keep the device busy."""
        with loading(path := self._folder / "config.json"):
            self._config = json.loads(path.read_bytes())
        # Read now, since the files may be replaced while this process runs the old ones.
        weights = manifest.file_digest(self._folder / manifest.NAME)
        self._recipe = repr((weights, runtime_digest(), device, published, self.probes))
        self._store: EncodingStore | None = None
        self._log_mel, size = load_features(self._folder, self._config), self._config["vocab_size"]
        self._tokenizer = load_tokenizer(self._folder, size - 1)
        self.pieces = Pieces(
            [*self._tokenizer.pieces, ""],
            blank=size - 1,
            frame_seconds=HOP * self._config["encoder_config"]["subsampling_factor"] / SAMPLE_RATE,
        )

    @classmethod
    def download(
        cls,
        model: str | None = None,
        device: str = "cpu",
        float32: bool = False,
        published: bool = False,
    ) -> Path:
        batched = device != "cpu"
        prunes = not (batched or float32 or published)

        def convert(source: Path, target: Path) -> None:
            from earmark.models import parakeet_conversion  # onnx is slow to import.

            parakeet_conversion.convert(source, target, cls.model_type, batched, float32, prunes)

        options = {"batched": batched, "float32": float32, "pruned": prunes}
        chosen = (option for option in options if options[option])
        name = "-".join([cls.model_type, *chosen, fitted.digest(*cls.fitted_arrays)])
        check = partial(require, cls.model_type)
        recipe = Recipe(name, _RECIPE_VERSION, FILES, convert, ["*.nemo"], check)
        return converted(cls.default.unless(model), recipe)

    @cached_property
    def tokenize(self) -> Tokenize:
        """Text to token ids. Not a bound method, so caching it does not keep the model alive."""
        return partial(_tokenize, self._tokenizer, self.pieces)

    def with_priority(self, live: bool) -> Self:
        """The same loaded model. With `live` its runs go first, since someone waits for them."""
        other = copy.copy(self)
        other._is_live = live
        return other

    def keeping(self, store: EncodingStore) -> Self:
        """The same loaded model, with its encoder's outputs kept in a store."""
        other = copy.copy(self)
        other._store = store
        return other

    def encode(self, samples: Samples) -> Floats:
        """The encoder's output for up to 32 s of audio, with a row for each frame."""
        return self.encode_and_probe(samples)[0]

    def encode_and_probe(self, samples: Samples) -> tuple[Floats, Probed]:
        """What `encode` gives, and each probe's values for the same frames."""
        run, store = partial(self._run, samples), self._store
        outputs = store.get(key_of(self._recipe, samples), run) if store else run()
        return outputs["frames"], {name: outputs[name] for name in self.probes}

    def _run(self, samples: Samples) -> dict[str, Floats]:
        features = self._log_mel(prepared(samples, self._amplifies), precise=self._float32)
        if self._batcher:
            frames, *probed = self._batcher.run(features)
        else:
            feed = {"features": features[None]}
            outputs = self._scheduler.run(self._encoder, feed, self._is_live)
            frames, *probed = (batch[0] for batch in outputs)
            check_finite(features, [frames], self._folder / "encoder.data")
        return dict(zip(self.probes, probed, strict=True), frames=frames)

    def _encode_batch(self, windows: Sequence[Floats]) -> list[list[Floats]]:
        """Encode several windows' features as one padded batch. Returns each one's outputs."""
        lengths = np.array([len(features) for features in windows])
        time = -(-int(lengths.max()) // _GPU_TIME_STEP) * _GPU_TIME_STEP
        padded = np.stack([np.pad(each, ((0, time - len(each)), (0, 0))) for each in windows])
        mask = (np.arange(time) < lengths[:, None]).astype(np.float32)
        try:
            outputs = self._encoder.run(None, {"features": padded, "mask": mask})
        except Exception as error:  # Such as the GPU's memory running out.
            raise device_error(self._device, error) from error
        counts = -(-lengths // self._config["encoder_config"]["subsampling_factor"])
        encoded = [[batch[n, :count].copy() for batch in outputs] for n, count in enumerate(counts)]
        if not all(np.isfinite(rows).all() for window in encoded for rows in window):
            raise device_error(self._device, f"{self.checkpoint} overflows float16; use device cpu")
        return encoded


def _step(session: InferenceSession, feed: Mapping[str, NDArray[Any]]) -> list[Floats]:
    try:  # A context manager would cost too much for each token.
        outputs: list[Floats] = session.run(None, feed)
    except Exception as error:
        raise run_failure(error) from error
    return outputs


def _probed(path: Path, probes: Mapping[str, Probe]) -> bytes:
    from earmark.models.encoder_graph import EncoderGraph  # onnx is slow to import.

    return EncoderGraph(path).with_probes(probes)


class ParakeetCtc(_ParakeetEncoder):
    """`encode` gives each frame's log-probabilities over `pieces`."""

    default = Checkpoint("nvidia/parakeet-ctc-0.6b", "ad09ba1cc62743fbc9814de5d2016fca9096485a")
    model_type = "parakeet_ctc"


def _tokenize(tokenizer: Tokenizer, pieces: Pieces, text: str) -> tuple[int, ...] | None:
    tokens = tuple(tokenizer.encode(text))
    return tokens if tokens and all(pieces.texts[token] for token in tokens) else None


class ParakeetTdt(_ParakeetEncoder):
    """A `decoding.transducer.Transducer`, for the frames that `encode` gives."""

    default = Checkpoint("nvidia/parakeet-tdt-0.6b-v3", "541d1f99c6b0c3cd0b11a95167540bb8edefd82b")
    model_type = "parakeet_tdt"
    fitted_arrays = ("calibration", *INSTALLED)

    def __init__(
        self,
        model: str | None = None,
        scheduler: Scheduler | None = None,
        device: str = "cpu",
        probes: Mapping[str, Probe] | None = None,
        **options: bool,
    ) -> None:
        super().__init__(model, scheduler, device, probes, **options)
        # A decoder step is too small to share between threads, or to send to a GPU.
        self._predictor = open_graph(self._folder / "predictor.onnx", threads=1)
        self._joint = open_graph(self._folder / "joint.onnx", threads=1)
        self.durations: Sequence[int] = self._config["durations"]
        self._width: int = self._config["decoder_hidden_size"]
        size = self._width * (1 + 2 * self._config["num_decoder_layers"])
        self.start: Floats = self.predict([self.pieces.blank], np.zeros((1, size), np.float32))[0]
        silence = np.zeros((1, self._width), np.float32)
        check_finite(silence, [self.start], self._folder / "predictor.data")
        check_finite(silence, self.join(silence, self.start[None]), self._folder / "joint.data")
        # In float32 a row's rounding depends on its batch, so the text would depend on timing.
        size = _WINDOWS_DECODED_TOGETHER if not self._float32 and self.windows_at_once > 1 else 1
        self._gatherer = Gatherer(self._decode_batch, size)
        if size > 1:  # Others keep the encoder busy while a batch is decoded.
            self.windows_at_once += size

    def transduce(self, samples: Samples) -> tuple[TokenSequence, Probed]:
        """The greedy decoding of up to 32 s of audio, and each probe's values for its frames."""
        encode = partial(self.encode_and_probe, samples)
        return self._decode_batch([encode()])[0] if self._is_live else self._gatherer.run(encode)

    def _decode_batch(
        self, windows: Sequence[tuple[Floats, Probed]]
    ) -> list[tuple[TokenSequence, Probed]]:
        frames, probed = zip(*windows, strict=True)
        return list(zip(greedy_batch(self, frames), probed, strict=True))

    def predict(self, tokens: Sequence[int], states: Floats) -> Floats:
        return _step(self._predictor, {"tokens": np.array(tokens, np.int64), "states": states})[0]

    def join(self, frames: Floats, states: Floats) -> tuple[Floats, Floats]:
        tokens, durations = _step(self._joint, {"sums": frames + states[:, : self._width]})
        return tokens, durations
