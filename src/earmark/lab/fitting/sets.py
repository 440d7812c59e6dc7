"""The development sets after the encoder, each under the conditions that it is fitted in."""

import io
import pickle
import zlib
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from earmark.audio import Recording, Samples
from earmark.decoding.retries import decode_with_retries
from earmark.decoding.transducer import TokenSequence
from earmark.files import write_atomically
from earmark.lab.fitting import degrading
from earmark.language.identification import language_for
from earmark.language.protocol import Language
from earmark.models import fitted
from earmark.models.kept_encodings import runtime_digest
from earmark.models.parakeet import ParakeetTdt
from earmark.models.probe import Probe
from earmark.models.readout import EarlyLayers
from earmark.recognition.windows import split

# `accented`, `synthetic`, `neighbours`, `phrases` and the real calls are kept for testing.
FITTED = {
    "names": ("clean", "telephone", "steady", "babble", "steady+telephone"),
    "plain": ("clean", "babble"),
    "books": ("clean", "babble"),
    "languages": ("clean",),
    "spoken-calls": ("clean",),
    "spoken-pairs": ("clean", "telephone"),
    "spoken-phrases": ("clean",),
    "conversations": ("clean",),
}
CHECKED = ("names", "clatter")
"""A kind of noise that is cross-validated, and never fitted to."""
FOLDS = 4
# Counted from 0. A head on layer 9, 13 or 21 makes 1.5 to 3 times as many phone errors.
PHONE_LAYER = 17
_WINDOW_SECONDS = 24


@dataclass(frozen=True, eq=False)
class EncodedClip:
    set: str
    condition: str
    row: Mapping[str, Any]
    """The set's columns, but for the audio. `conversations` has only the model's own `text`."""
    path: TokenSequence
    hidden: NDArray[np.float16]
    """The output of `PHONE_LAYER`."""

    @property
    def language(self) -> Language:
        return language_of(self.row)

    @property
    def fold(self) -> int:
        """No real speaker, and no call or pair of words, is in two folds of a set."""
        by_speaker = self.set in ("names", "books")
        by_call = self.set.startswith("spoken")
        key = self.row["speaker" if by_speaker else "file_id" if by_call else "text"]
        return zlib.crc32(str(key).encode()) % FOLDS


class Sets:
    def __init__(self, data: Path, cache: Path) -> None:
        self.data, self._cache = data, cache
        # Changes with the encoder, and not with the probes that are fitted to it.
        self._version = fitted.digest("calibration") + runtime_digest()[:8]
        self.fingerprint = EarlyLayers([PHONE_LAYER], None, 1).fingerprint
        identity = np.eye(len(self.fingerprint), dtype=np.float32)
        hidden = Probe([PHONE_LAYER], identity, 0 * self.fingerprint, self.fingerprint)
        self.model = ParakeetTdt(probes={"hidden": hidden})

    def encoded(self, name: str, condition: str) -> list[EncodedClip]:
        stored = self._cache / f"{name}-{condition}-{self._version}.pickle"
        if not stored.exists():
            with ThreadPoolExecutor(self.model.windows_at_once) as pool:
                encodings = list(pool.map(self._encode, audio(self.data, name, condition)))
            write_atomically(stored, pickle.dumps(encodings))
        encodings = pickle.loads(stored.read_bytes())
        if (self.data / name).is_dir():
            rows = [{"text": self.model.pieces.text(path.tokens)} for path, _ in encodings]
        else:
            rows = pq.read_table(self.data / f"{name}.parquet").drop_columns("audio").to_pylist()
        both = zip(rows, encodings, strict=True)
        return [EncodedClip(name, condition, row, *encoding) for row, encoding in both]

    def _encode(self, samples: Samples) -> tuple[TokenSequence, NDArray[np.float16]]:
        path, probed = self.model.transduce(samples)
        return decode_with_retries(self.model, samples, path), probed["hidden"].astype(np.float16)


def language_of(row: Mapping[str, Any]) -> Language:
    return language_for("", row.get("language", "en"))


def audio(
    data: Path, name: str, condition: str = "clean", wanted: Callable[[int], bool] = lambda _: True
) -> Iterator[Samples]:
    """A set's clips, or those whose numbers are `wanted`.

    `condition` is `clean`, `telephone` or a room's noise, or several with `+`.
    """
    noises: dict[str, degrading.Noise] = {"steady": degrading.steady, "clatter": degrading.clatter}
    if "babble" in condition:
        noises["babble"] = degrading.babble(list(audio(data, "voices", wanted=lambda n: not n % 6)))
    for number, read in enumerate(_readers(data / name)):
        if not wanted(number):
            continue
        samples = read()
        dice = np.random.default_rng([number, zlib.crc32(condition.encode())])
        for step in condition.split("+"):
            if step == "telephone":
                samples = degrading.telephone(samples)
            elif step != "clean":
                samples = degrading.room(samples, noises[step], dice)
        yield samples


def _readers(path: Path) -> Iterator[Callable[[], Samples]]:
    """The windows of a folder's recordings, or else the clips of the Parquet file of that name."""
    if path.is_dir():
        for recording in map(Recording, sorted(path.glob("*.opus"))):
            yield from (w.samples.copy for w in split(recording.blocks(), _WINDOW_SECONDS, 0))
    else:
        for clip in pq.read_table(path.with_suffix(".parquet"))["audio"].to_pylist():
            yield Recording(io.BytesIO(clip["bytes"]), quiet=True).read
