"""The models as a session uses them: a window of audio in, a picklable encoding out."""

import copy
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

from earmark.audio import Samples
from earmark.decoding.ctc import greedy_tokens
from earmark.decoding.pieces import Floats
from earmark.decoding.retries import decode_with_retries
from earmark.decoding.transducer import TokenSequence
from earmark.models.kept_encodings import EncodingStore
from earmark.models.pairs import split_pair
from earmark.models.parakeet import ParakeetCtc, ParakeetTdt, Probed
from earmark.models.scheduling import Scheduler
from earmark.recognition.options import Options
from earmark.transcript import Word

EncodingT_co = TypeVar("EncodingT_co", covariant=True)


class Model(Protocol[EncodingT_co]):
    checkpoint: str
    """What was loaded: a hub id with its revision, or a path."""
    window_seconds: float
    margin_seconds: float
    skips_silence: bool
    windows_at_once: int

    def __init__(self, model: str | None, scheduler: Scheduler, device: str) -> None:
        """A model of the paper's systems also takes the keywords of `Settings.for_model`."""

    @staticmethod
    def download(model: str | None) -> list[Path]:
        """Fetch and convert ahead of time, and return the folders."""

    def encode(self, samples: Samples, known: float = 0.0, live: bool = False) -> EncodingT_co:
        """The costly step, which depends on neither the list nor the settings.

        The first `known` seconds are only context, so no effort is spent on their words. A `live`
        window goes before the others.
        """


@dataclass(frozen=True)
class TdtEncoding:
    """A transducer's output for one window of audio."""

    path: TokenSequence
    """The encoder's `frames`, a row for each, and the `tokens` that greedy decoding finds there."""
    log_probs: Floats | None = None
    """The CTC model's, if one was run."""
    probed: Probed = field(default_factory=dict)
    """The values of each probe that suits the encoder's weights: `voices` and `phones`."""

    @classmethod
    def of(cls, tdt: ParakeetTdt, samples: Samples, known: float, retries: bool = True) -> Self:
        path, probed = tdt.transduce(samples)
        if retries:
            path = decode_with_retries(tdt, samples, path, known)
        return cls(path, probed=probed)


_WINDOW_SECONDS, _MARGIN_SECONDS = 24.0, 1.0


class TdtModel:
    """The transducer of the system `parakeet`. A method on it decodes a `TdtEncoding`."""

    window_seconds, margin_seconds = _WINDOW_SECONDS, _MARGIN_SECONDS
    skips_silence = True

    def __init__(self, model: str | None, scheduler: Scheduler, device: str) -> None:
        self.tdt = ParakeetTdt(model, scheduler, device)
        self.checkpoint, self.windows_at_once = str(self.tdt.checkpoint), self.tdt.windows_at_once

    @staticmethod
    def download(model: str | None) -> list[Path]:
        return [ParakeetTdt.download(model)]

    def encode(self, samples: Samples, known: float = 0.0, live: bool = False) -> TdtEncoding:
        return TdtEncoding.of(self.tdt.with_priority(live), samples, known)


class CtcModel:
    """The model of `ctc-ws`. A method on it decodes log-probabilities, frames by tokens."""

    window_seconds, margin_seconds = _WINDOW_SECONDS, _MARGIN_SECONDS
    skips_silence = True

    def __init__(
        self,
        model: str | None,
        scheduler: Scheduler,
        device: str,
        published: bool = False,
        float32: bool = False,
    ) -> None:
        self.ctc = ParakeetCtc(model, scheduler, device, float32=float32, published=published)
        if published:
            self.skips_silence = False
        self.checkpoint, self.windows_at_once = str(self.ctc.checkpoint), self.ctc.windows_at_once

    @staticmethod
    def download(model: str | None, published: bool = False, float32: bool = False) -> list[Path]:
        return [ParakeetCtc.download(model, float32=float32, published=published)]

    def encode(self, samples: Samples, known: float = 0.0, live: bool = False) -> Floats:
        return self.ctc.with_priority(live).encode(samples)


class DualModel:
    """Both models, as in `tdt-ctc-ws`. A method on them decodes a `TdtEncoding`.

    They are named as `split_pair` reads them, and encode side by side, each on half the threads.
    """

    window_seconds, margin_seconds = _WINDOW_SECONDS, _MARGIN_SECONDS

    def __init__(
        self,
        model: str | None,
        scheduler: Scheduler,
        device: str,
        published: bool = False,
        float32: bool = False,
    ) -> None:
        self._side_by_side, self.runs_ctc = scheduler.threads > 1, True
        self.skips_silence = self._retries = not published
        (tdt, ctc), (first, second) = split_pair(model), scheduler.halves()
        options = {"float32": float32, "published": published}
        self.tdt = ParakeetTdt(tdt, first, device, None, **options)
        self.ctc = ParakeetCtc(ctc, second, device, None, **options)
        self.checkpoint = f"{self.tdt.checkpoint} + {self.ctc.checkpoint}"
        # A second window takes up the cores of whichever model is done first.
        self.windows_at_once = max(self.tdt.windows_at_once, min(scheduler.threads, 2))

    @staticmethod
    def download(model: str | None, published: bool = False, float32: bool = False) -> list[Path]:
        tdt, ctc = split_pair(model)
        return [
            ParakeetTdt.download(tdt, float32=float32, published=published),
            ParakeetCtc.download(ctc, float32=float32, published=published),
        ]

    def encode(self, samples: Samples, known: float = 0.0, live: bool = False) -> TdtEncoding:
        tdt, ctc = self.tdt.with_priority(live), self.ctc.with_priority(live)
        transduce = partial(TdtEncoding.of, tdt, samples, known, self._retries)
        if not self.runs_ctc:
            return transduce()
        if not self._side_by_side:
            return replace(transduce(), log_probs=ctc.encode(samples))
        with ThreadPoolExecutor(1) as aside:
            log_probs = aside.submit(ctc.encode, samples)
            return replace(transduce(), log_probs=log_probs.result())


def keeping(model: Model[EncodingT_co], store: EncodingStore) -> Model[EncodingT_co]:
    """The same loaded model. If it is a Parakeet model, its encoders' outputs are kept on disk."""
    model = copy.copy(model)
    if isinstance(model, TdtModel | DualModel):
        model.tdt = model.tdt.keeping(store)
    if isinstance(model, CtcModel | DualModel):
        model.ctc = model.ctc.keeping(store)
    return model


def greedy_words(model: Model[object], encoding: Any) -> list[Word]:
    """What a Parakeet model hears with no list. Other models give nothing."""
    if isinstance(model, CtcModel):
        return model.ctc.pieces.words(greedy_tokens(encoding, model.ctc.pieces.blank))
    if isinstance(model, TdtModel | DualModel):
        return model.tdt.pieces.words(encoding.path.tokens)
    return []


def model_for(model: Model[EncodingT_co], options: Options) -> Model[EncodingT_co]:
    """The model, less what this call does not need: a second model only ever scores terms."""
    if isinstance(model, DualModel) and not options.terms:
        model = copy.copy(model)
        model.runs_ctc = False
    return model
