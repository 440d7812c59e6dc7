"""`Recognizer`: the public calls, and the steps that all systems share."""

from __future__ import annotations

import logging
from abc import ABC
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from earmark.audio import SAMPLE_RATE, Audio, Recording
from earmark.channels.transcribe import as_one, conversation, sides_of, transcribe_sides
from earmark.errors import UsageError
from earmark.language.identification import identify
from earmark.recognition.options import Options, Progress, Speakers, Terms
from earmark.recognition.settings import Settings
from earmark.systems.names import split_name
from earmark.systems.paper import differences
from earmark.transcript import Transcript
from earmark.transcript.edits import Edit
from earmark.transcript.style import restyled
from earmark.transcript.timed_text import with_mentions
from earmark.vocabulary.notes import listed

if TYPE_CHECKING:  # These import the search, which a hosted system never needs.
    from earmark.recognition.live.stream import Stream
    from earmark.recognition.session import Encoded

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LoadOptions:
    """The arguments of `load`, apart from the settings."""

    name: str
    model: str | None = None
    device: str = "cpu"
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise UsageError(f"threads must be 1 or more, not {self.threads}")


class Recognizer(ABC):
    """A loaded system, as `earmark.load` returns it. It may be called from several threads.

    This class checks the arguments, separates the channels and applies the style. The speech
    itself goes to `recognize_mono`, which each of three kinds of system implements:
    `LocalRecognizer`, `HostedRecognizer` and `CustomRecognizer`. Each is constructed from
    `LoadOptions` and an instance of its `settings_type`.
    """

    settings_type: ClassVar[type[Settings]] = Settings
    devices: ClassVar[tuple[str, ...]] = ("cpu",)
    can_encode = False
    """Whether it has `encode` and `decode`, as local systems do."""
    can_stream = False
    is_hosted = False
    concurrency = 1
    """How many recordings of any length are worth transcribing at once."""
    clips_at_once = 1
    """The same for recordings of about one window, where `concurrency` is 1."""

    name: str
    model: str
    """What was loaded: a hub id with its revision, a path, or a vendor's model name."""
    device = "cpu"
    settings: Settings

    @classmethod
    def __subclasshook__(cls, other: type) -> bool:
        """`isinstance` also accepts a user's own system, which needs only `transcribe`."""
        if cls is Recognizer and callable(getattr(other, "transcribe", None)):
            return True
        return NotImplemented  # type: ignore[no-any-return]

    @classmethod
    def download(cls, model: str | None, settings: Any) -> list[Path]:
        """Fetch and convert what the system needs, and return the folders that hold it."""
        return []

    @property
    def note(self) -> str | None:
        """How the system differs from the one of that name in the paper."""
        return " ".join(differences(split_name(self.name)[0], self.identity())) or None

    def transcribe(
        self,
        audio: Audio,
        vocabulary: Terms | None = None,
        *,
        strength: float = 1.0,
        language: str | None = None,
        sample_rate: int | None = None,
        progress: Progress | None = None,
        speakers: Speakers = None,
        voices: Mapping[str, Audio] | None = None,
        channels: str = "auto",
        style: str = "verbatim",
    ) -> Transcript:
        """Transcribe a path, a binary file, or an array with its `sample_rate`.

        - `vocabulary` is the list of terms, as strings, `Term`s or a `Vocabulary`.
        - `strength` multiplies the boost that the terms get: 1 is the default and 0 is off.
        - `language` is a code such as `de`. Without it, the language is found from the speech.
        - `progress` is called with the seconds done, and the total if the file states one.
        - `speakers` is their number or `auto`, and `voices` maps names to samples of their speech.
        - `channels` is `auto`, `mix` or `separate`.
        - `style` is `verbatim`, `readable` or `dictation`, which also obeys spoken punctuation.
        """
        options = Options.of(
            vocabulary,
            strength,
            language,
            progress,
            speakers=speakers,
            voices=voices,
            channels=channels,
            style=style,
            sample_rate=sample_rate,
        )
        samples = (voices or {}).values()
        if not isinstance(audio, np.ndarray) and any(isinstance(v, np.ndarray) for v in samples):
            sample_rate = None  # It was given for the voices alone.
        recording = Recording(audio, sample_rate, quiet=True)
        return with_warnings_logged(recording.name, self.recognize(recording, options))

    def recognize(self, recording: Recording, options: Options) -> Transcript:
        """`transcribe`, for a caller that builds the options and shows the warnings itself."""
        if options.channels == "auto" and not self.can_encode:
            # A second side would double a vendor's bill, so that is left to the user.
            options = replace(options, channels="mix")
            recording = as_one(recording, "set channels to separate to transcribe each")
        if isinstance(heard := sides_of(recording, options), Recording):
            transcript, recording = self.recognize_mono(heard, options), heard
        else:
            found = transcribe_sides(self.recognize_mono, heard, options)
            transcript = conversation(recording.name, found, options)
        labelled = self._labelled(transcript, options, recording.seconds_read, recording.warnings)
        return restyled(labelled, options.style)

    def recognize_mono(self, recording: Recording, options: Options) -> Transcript:
        """Transcribe one channel, or the mix. `LocalRecognizer`'s is the one that runs a model."""
        raise NotImplementedError

    def stream(
        self,
        vocabulary: Terms | None = None,
        *,
        strength: float = 1.0,
        language: str | None = None,
        sample_rate: int = SAMPLE_RATE,
        style: str = "verbatim",
        pause_seconds: float = 0.8,
    ) -> Stream:
        """Transcribe audio as it arrives. A silence of `pause_seconds` makes all words final."""
        options = Options.of(vocabulary, strength, language, style=style)
        return self._open_stream(options, sample_rate, pause_seconds)

    def _open_stream(self, options: Options, sample_rate: int, pause_seconds: float) -> Stream:
        raise UsageError(f"{self.name} cannot transcribe live; the Parakeet systems can")

    def correct(
        self,
        audio: Audio,
        draft: str,
        vocabulary: Terms,
        *,
        strength: float = 1.0,
        language: str | None = None,
        sample_rate: int | None = None,
        progress: Progress | None = None,
        channels: str = "auto",
    ) -> Transcript:
        """Write the terms that `audio` supports into `draft`, another tool's text of it."""
        options = Options.of(vocabulary, strength, language, progress, channels=channels)
        recording = Recording(audio, sample_rate, quiet=True)
        return with_warnings_logged(recording.name, self.repairs(recording, draft, options)[1])

    def repairs(
        self, recording: Recording, draft: str, options: Options
    ) -> tuple[list[Edit], Transcript]:
        """`correct`, with the edits that it makes."""
        raise UsageError(f"correct works with parakeet, not {self.name}")

    def encode(
        self, audio: Audio, *, sample_rate: int | None = None, channels: str = "auto"
    ) -> Encoded[Any]:
        """Run the model once, so that `decode` can try several lists on the same audio."""
        raise UsageError(f"only a local system encodes and decodes, not {self.name}")

    def decode(
        self,
        encoded: Encoded[Any],
        vocabulary: Terms | None = None,
        *,
        strength: float = 1.0,
        language: str | None = None,
    ) -> Transcript:
        """Apply a list to what `encode` returned, which costs little beside the encoding."""
        raise UsageError(f"only a local system encodes and decodes, not {self.name}")

    def identity(self) -> dict[str, object]:
        """All that decides this system's output, to store beside its results."""
        device = {} if self.device == "cpu" else {"device": self.device}
        return {"model": self.model, **self._identity(), **device}

    def _identity(self) -> dict[str, object]:
        """What decides the output, besides the model and the device."""
        return {"settings": self.settings.identity()}

    def checked(self, settings: Mapping[str, object]) -> Settings:
        return self.settings_type.checked(self.name, settings)

    def with_settings(self, settings: Mapping[str, object]) -> Self:
        """The same system with some settings changed. A local one shares its loaded model."""
        return self.variant({**self.settings.model_dump(), **settings})

    def variant(self, settings: Mapping[str, object]) -> Self:
        """`with_settings`, where those that are not given go back to their defaults."""
        return self._with(self.checked(settings))

    def _with(self, settings: Any) -> Self:
        raise NotImplementedError

    def _labelled(
        self, transcript: Transcript, options: Options, seconds: float, warnings: Sequence[str] = ()
    ) -> Transcript:
        """Add what the call knows: the system, the length, the language, mentions and warnings."""
        labelled = replace(
            transcript,
            system=self.name,
            duration=round(seconds, 3),
            skipped_terms=[*options.vocabulary.skipped, *transcript.skipped_terms],
            language=options.language or transcript.language or identify(transcript.text),
            transcribed=date.today().isoformat(),
        )
        labelled = with_mentions(labelled, options.vocabulary.index)
        warnings = [*warnings, *transcript.warnings, *_unidentified(labelled, options)]
        return replace(labelled, warnings=list(dict.fromkeys(warnings)))


def _unidentified(transcript: Transcript, options: Options) -> Iterator[str]:
    """A warning for each voice that names nobody, and each mention that has several ids."""
    speakers, namesakes = transcript.speakers, options.vocabulary.namesakes
    for voice in options.voices:
        if voice.name not in speakers:
            yield f"no speaker sounds like the voice {voice.name!r}, so nobody has that name"
    for mention in transcript.mentions or ():
        if ids := namesakes.get(mention.term):
            yield f"{mention.term} is listed with the ids {listed(ids)}, so its mentions have none"


def with_warnings_logged(name: str, transcript: Transcript) -> Transcript:
    """Log each warning, since a caller of the library may never read `transcript.warnings`."""
    for warning in transcript.warnings:
        log.warning("%s: %s", name, warning)
    return transcript
