"""A system that runs here: a loaded model, and a `Session` over it for each call."""

import copy
from abc import abstractmethod
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Generic, Self

from earmark.audio import Audio, Recording
from earmark.channels.merge import SideTranscript
from earmark.channels.transcribe import conversation, sides_of
from earmark.errors import UsageError
from earmark.models.kept_encodings import EncodingStore
from earmark.models.pairs import split_pair
from earmark.models.scheduling import Scheduler
from earmark.models.store import weights_digest
from earmark.recognition.diarizer import Diarizer
from earmark.recognition.live.stream import Stream
from earmark.recognition.methods import Method
from earmark.recognition.models import Model, keeping, model_for
from earmark.recognition.options import Options, Terms
from earmark.recognition.policy import FilePolicy, splitter_for
from earmark.recognition.session import Encoded, EncodedWindows, EncodingT, Session
from earmark.recognition.settings import Settings
from earmark.systems.recognizer import LoadOptions, Recognizer, with_warnings_logged
from earmark.transcript import Transcript


class LocalRecognizer(Recognizer, Generic[EncodingT]):
    """A subclass names its `model_type`, and says in `method_for` how a list is applied."""

    model_type: type[Model[EncodingT]]
    devices: ClassVar[tuple[str, ...]] = ("cpu", "cuda")
    can_encode = can_stream = True

    def __init__(self, load: LoadOptions, settings: Settings) -> None:
        self.name, self.device, self.settings = load.name, load.device, settings
        self.acoustic_model = self.model_type(
            load.model, Scheduler(load.threads), load.device, **settings.for_model()
        )
        self.model = self.acoustic_model.checkpoint
        # A path does not identify a model's weights, since it may be trained over.
        self._weights = " + ".join(filter(None, map(weights_digest, split_pair(load.model))))
        # One more clip is read, or searched, while the others are in the encoder.
        windows = self.acoustic_model.windows_at_once
        self.clips_at_once = windows + (windows > 1)

    @classmethod
    def download(cls, model: str | None, settings: Settings) -> list[Path]:
        return cls.model_type.download(model, **settings.for_model())

    @abstractmethod
    def method_for(self, options: Options) -> Method[EncodingT]:
        """What applies `options.vocabulary` to each window. `Parakeet`'s is Earmark's search."""

    def session(
        self, options: Options, method: Method[EncodingT] | None = None
    ) -> Session[EncodingT]:
        """Open a session for one recording, with this system's method unless another is given."""
        model, method = model_for(self.acoustic_model, options), method or self.method_for(options)
        diarizer = Diarizer(model, options) if options.speakers else None
        policy = FilePolicy(model)
        return Session(model, method, policy, options.progress, diarizer, options.on_final)

    def recognize_mono(self, recording: Recording, options: Options) -> Transcript:
        return self.session(options).run(recording)

    def _open_stream(self, options: Options, sample_rate: int, pause_seconds: float) -> Stream:
        if not self.can_stream:
            return super()._open_stream(options, sample_rate, pause_seconds)
        model = self.acoustic_model
        return Stream(model, self.method_for, options, self._labelled, sample_rate, pause_seconds)

    def encode(
        self, audio: Audio, *, sample_rate: int | None = None, channels: str = "auto"
    ) -> Encoded[EncodingT]:
        recording = Recording(audio, sample_rate, quiet=True)
        options = Options.of(None, channels=channels)
        if isinstance(heard := sides_of(recording, options), Recording):
            windows, powers, recording = [self._encode_mono(heard)], [], heard
        else:
            windows, powers = list(map(self._encode_mono, heard)), [side.power for side in heard]
        return Encoded(
            recording.name,
            recording.seconds_read,
            options.channels,
            windows,
            powers,
            recording.warnings,
        )

    def _encode_mono(self, recording: Recording) -> EncodedWindows[EncodingT]:
        model = self.acoustic_model
        windows = list(splitter_for(model).split(recording.blocks()))
        with ThreadPoolExecutor(model.windows_at_once) as pool:
            encodings = pool.map(model.encode, (window.samples for window in windows))
            return list(zip(windows, encodings, strict=True))

    def decode(
        self,
        encoded: Encoded[EncodingT],
        vocabulary: Terms | None = None,
        *,
        strength: float = 1.0,
        language: str | None = None,
    ) -> Transcript:
        options = replace(Options.of(vocabulary, strength, language), channels=encoded.channels)
        found = [self.session(options).run_encoded(windows) for windows in encoded.sides]
        if encoded.powers:
            sides = list(map(SideTranscript, found, encoded.powers))
            found = [conversation(encoded.name, sides, options)]
        transcript = self._labelled(found[0], options, encoded.seconds, encoded.warnings)
        return with_warnings_logged(encoded.name, transcript)

    def keeping(self, store: EncodingStore) -> Self:
        """The same system, with its encodings read from the disk and written there."""
        other = copy.copy(self)
        other.acoustic_model = keeping(self.acoustic_model, store)
        return other

    def _identity(self) -> dict[str, object]:
        return ({"weights": self._weights} if self._weights else {}) | super()._identity()

    def _with(self, settings: Settings) -> Self:
        if changed := settings.for_model().keys() ^ self.settings.for_model().keys():
            raise UsageError(f"{min(changed)} can be set only when a system is loaded")
        other = copy.copy(self)
        other.settings = settings
        return other
