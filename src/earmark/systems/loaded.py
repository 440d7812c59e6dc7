"""What `earmark.load` returns: the public calls, over any backend."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from earmark.audio import SAMPLE_RATE, Audio, Recording, Samples
from earmark.channels.merge import SideTranscript
from earmark.channels.transcribe import as_one, conversation, sides_of, transcribe_sides
from earmark.errors import UsageError
from earmark.language.identification import identify
from earmark.recognition.options import Options, Progress, Speakers, Terms
from earmark.recognition.settings import Settings
from earmark.systems.backend import Row, Setup
from earmark.systems.paper import differences
from earmark.transcript import Transcript
from earmark.transcript.edits import Edit
from earmark.transcript.style import restyled

if TYPE_CHECKING:
    from earmark.recognition.pipeline import Encoded, Pipeline
    from earmark.recognition.stream import Stream


@dataclass(frozen=True)
class EncodedSides:
    """`Encoded`, for a recording whose channels are transcribed apart."""

    name: str
    channels: str
    sides: list[tuple[Encoded[Any], Samples]]
    """Each side with its loudness over time, which tells a voice from its leakage."""
    seconds: float


class LoadedSystem:
    def __init__(self, row: Row, setup: Setup, settings: Mapping[str, object]) -> None:
        if setup.device not in row.devices:
            known = " or ".join(row.devices)
            raise UsageError(f"{setup.name} runs on the device {known}, not {setup.device!r}")
        self.name, self.device = setup.name, setup.device
        self.settings = row.settings_type.checked(self.name, settings)
        self._backend = row(setup, self.settings)
        self.model = self._backend.model
        self.can_encode = self._backend.pipeline is not None
        self.can_stream = self.can_encode and self.pipeline.can_stream

    @property
    def concurrency(self) -> int:
        return self._backend.concurrency

    @property
    def note(self) -> str | None:
        """How the system differs from the one of that name in the paper."""
        return " ".join(differences(self.name, self.identity())) or None

    @property
    def pipeline(self) -> Pipeline[Any]:
        if not self._backend.pipeline:
            raise UsageError(f"only a local system encodes and decodes, not {self.name}")
        return self._backend.pipeline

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

        `strength` multiplies the boost that the terms get: 1 is the default and 0 is off.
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
        return self.recognize(Recording(audio, sample_rate), options)

    def recognize(self, recording: Recording, options: Options) -> Transcript:
        """`transcribe`, for a caller that has built the options already."""
        if options.channels == "auto" and not self.can_encode:
            # A second side would double a vendor's bill, so that is left to the user.
            options = replace(options, channels="mix")
            recording = as_one(recording, "set channels to separate to transcribe each")
        if isinstance(heard := sides_of(recording, options), Recording):
            transcript, recording = self._backend.transcribe(heard, options), heard
        else:
            found = transcribe_sides(self._backend.transcribe, heard, options)
            transcript = conversation(recording.name, found, options)
        return restyled(self._labelled(transcript, options, recording.seconds_read), options.style)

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
        if not self.can_stream:
            raise UsageError(f"{self.name} cannot transcribe live; the Parakeet systems can")
        from earmark.recognition.stream import Stream  # A hosted system never needs the search.

        options = Options.of(vocabulary, strength, language, style=style)
        return Stream(self.pipeline, options, self._labelled, sample_rate, pause_seconds)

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
        return self.repairs(Recording(audio, sample_rate), draft, options)[1]

    def repairs(
        self, recording: Recording, draft: str, options: Options
    ) -> tuple[list[Edit], Transcript]:
        """`correct`, with the edits that it makes."""
        if not (self.can_encode and self.pipeline.draft_method):
            raise UsageError(f"correct works with parakeet or parakeet-dual, not {self.name}")
        if not isinstance(draft, str):
            raise UsageError(f"the draft must be the transcript's text, not {type(draft).__name__}")
        if isinstance(heard := sides_of(recording, options), Recording):
            (edits, transcript), recording = self.pipeline.correct(heard, draft, options), heard
        else:
            # Imported here, since it brings in the search, which a hosted system never needs.
            from earmark.channels.correct import correct_sides

            edits, transcript = correct_sides(self.pipeline, heard, draft, options)
        return edits, self._labelled(transcript, options, recording.seconds_read)

    def encode(
        self, audio: Audio, *, sample_rate: int | None = None, channels: str = "auto"
    ) -> Encoded[Any] | EncodedSides:
        """`decode(encode(audio), terms)` gives what `transcribe(audio, terms)` gives."""
        pipeline, recording = self.pipeline, Recording(audio, sample_rate)
        options = Options.of(None, channels=channels)
        if isinstance(heard := sides_of(recording, options), Recording):
            return pipeline.encode(heard)
        encoded = [(pipeline.encode(side), side.power) for side in heard]
        return EncodedSides(recording.name, options.channels, encoded, recording.seconds_read)

    def decode(
        self,
        encoded: Encoded[Any] | EncodedSides,
        vocabulary: Terms | None = None,
        *,
        strength: float = 1.0,
        language: str | None = None,
    ) -> Transcript:
        options = Options.of(vocabulary, strength, language)
        if isinstance(encoded, EncodedSides):
            options = replace(options, channels=encoded.channels)
            found = [
                SideTranscript(self.pipeline.decode(side, options), power)
                for side, power in encoded.sides
            ]
            transcript = conversation(encoded.name, found, options)
        else:
            transcript = self.pipeline.decode(encoded, options)
        return self._labelled(transcript, options, encoded.seconds)

    def identity(self) -> dict[str, object]:
        """All that decides this system's output, to store beside its results."""
        device = {} if self.device == "cpu" else {"device": self.device}
        return {"model": self.model, **self._backend.identity(), **device}

    def checked(self, settings: Mapping[str, object]) -> Settings:
        return self.settings.checked(self.name, settings)

    def with_settings(self, settings: Mapping[str, object]) -> Self:
        """The same system with some settings changed. A local one shares its loaded model."""
        other = copy.copy(self)
        other.settings = self.checked({**self.settings.model_dump(), **settings})
        other._backend = self._backend.with_settings(other.settings)
        return other

    def _labelled(self, transcript: Transcript, options: Options, seconds: float) -> Transcript:
        return replace(
            transcript,
            system=self.name,
            duration=round(seconds, 3),
            skipped_terms=[*options.vocabulary.skipped, *transcript.skipped_terms],
            language=options.language or transcript.language or identify(transcript.text),
        )
