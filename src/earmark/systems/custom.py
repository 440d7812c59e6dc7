"""A user's own system, named as `module:factory`."""

import inspect
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from typing import ClassVar, Self

from pydantic import ConfigDict

from earmark.audio import SAMPLE_RATE, Recording
from earmark.errors import ModelError, UsageError
from earmark.recognition.options import Options
from earmark.recognition.settings import Settings, unknown_setting
from earmark.systems.names import split_name
from earmark.systems.own_code import check_call, find, users_code
from earmark.systems.recognizer import LoadOptions, Recognizer
from earmark.transcript import Transcript


class CustomSettings(Settings):
    """Whatever the factory takes as keywords."""

    model_config = ConfigDict(extra="allow")
    given_first: ClassVar = 0
    """How many of the factory's parameters Earmark fills by position."""

    @classmethod
    def checked(cls, system: str, values: Mapping[str, object]) -> Self:
        factory = find(split_name(system)[0]).factory
        with suppress(ValueError):  # Compiled functions may have no signature to check.
            taken = list(inspect.signature(factory).parameters.values())
            if all(each.kind != each.VAR_KEYWORD for each in taken):
                known = [each.name for each in taken[cls.given_first :]]
                if unknown := [key for key in values if key not in known]:
                    raise unknown_setting(system, unknown[0], known)
        return super().checked(system, values)


class CustomRecognizer(Recognizer):
    """Passes on 16 kHz samples, the terms as strings, and only the keywords that the user set."""

    settings_type = CustomSettings
    devices = ("cpu", "cuda")

    def __init__(self, load: LoadOptions, settings: CustomSettings) -> None:
        self._load, self.settings = load, settings
        self.name, self.device = load.name, load.device
        self.model = load.model or split_name(load.name)[0]
        chosen = {"model": load.model, "threads": load.threads}
        if load.device != "cpu":
            chosen["device"] = load.device
        arguments = {key: value for key, value in chosen.items() if value is not None}
        arguments |= settings.model_dump()
        factory, self._source = find(split_name(load.name)[0])
        check_call(self.name, "the factory", factory, **arguments)
        # What it prints as it loads would otherwise land in the transcript.
        with redirect_stdout(sys.stderr), users_code(self.name):
            self._recognizer = factory(**arguments)
        if not callable(getattr(self._recognizer, "transcribe", None)):
            kind = type(self._recognizer).__name__
            raise UsageError(f"{self.name} returned {kind}, which has no transcribe method")
        # A factory may simply return what `earmark.load` does.
        is_ours = getattr(type(self._recognizer), "transcribe", None) is Recognizer.transcribe
        self._inner_identity = self._recognizer.identity() if is_ours else None

    def _identity(self) -> dict[str, object]:
        inner = {"wraps": self._inner_identity} if self._inner_identity else {}
        return {"settings": self.settings.model_dump(mode="json"), "source": self._source, **inner}

    def _with(self, settings: CustomSettings) -> Self:
        """Settings reach a user's system only through its factory, so that is called again."""
        return type(self)(self._load, settings)

    def recognize_mono(self, recording: Recording, options: Options) -> Transcript:
        transcribe = self._recognizer.transcribe
        terms = [term.text for term in options.terms]
        keywords: dict[str, object] = {"sample_rate": SAMPLE_RATE}
        # At strength 0 the list is empty, which any recogniser understands.
        if options.strength not in (0, 1):
            keywords["strength"] = options.strength
        if options.language is not None:
            keywords["language"] = options.language
        if options.voices:
            keywords["voices"] = {voice.name: voice.samples.copy() for voice in options.voices}
        # Voices imply "auto", so a system that takes only them need not be told.
        if options.speakers and not (options.voices and options.speakers == "auto"):
            keywords["speakers"] = options.speakers
        check_call(self.name, "transcribe", transcribe, None, terms, **keywords)
        samples = recording.read()
        with users_code(self.name):
            result = transcribe(samples, terms, **keywords)
        if isinstance(result, str):
            result = Transcript(result)
        if not (isinstance(result, Transcript) and isinstance(result.text, str)):
            raise ModelError(
                f"{self.name}: transcribe must return an earmark.Transcript of text, "
                f"not {result!r:.60}"
            )
        if result.text.strip():  # Its words and segments may be spelt otherwise than its text.
            result = result.edited(result.text)
        if options.speakers and result.text.strip() and not result.speakers:
            recording.warn(f"{self.name}: speakers were asked for, but its transcript has none")
        return replace(result, skipped_terms=list(result.skipped_terms or ()))
