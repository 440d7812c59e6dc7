"""A user's own system, named as `module:factory`."""

import inspect
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from traceback import extract_tb
from typing import Any, Self

from pydantic import ConfigDict

from earmark.audio import SAMPLE_RATE, Recording
from earmark.errors import EarmarkError, ModelError, UsageError
from earmark.recognition.options import Options
from earmark.recognition.settings import Settings
from earmark.systems.recognizer import LoadOptions, Recognizer
from earmark.transcript import Transcript


class CustomSettings(Settings):
    """Whatever the factory takes as keywords."""

    model_config = ConfigDict(extra="allow")


class CustomRecognizer(Recognizer):
    """Passes on 16 kHz samples, the terms as strings, and only the keywords that the user set."""

    settings_type = CustomSettings
    devices = ("cpu", "cuda")

    def __init__(self, load: LoadOptions, settings: CustomSettings) -> None:
        self._load, self.settings = load, settings
        self.name, self.device = load.name, load.device
        self.model = load.model or load.name
        chosen = {"model": load.model, "threads": load.threads}
        if load.device != "cpu":
            chosen["device"] = load.device
        arguments = {key: value for key, value in chosen.items() if value is not None}
        arguments |= settings.model_dump()
        # What a module prints as it loads would otherwise land in the transcript.
        with redirect_stdout(sys.stderr), self._users_code():
            factory = self._factory()
            self._check_call(factory, "the factory", **arguments)
            self._recognizer = factory(**arguments)
        if not callable(getattr(self._recognizer, "transcribe", None)):
            kind = type(self._recognizer).__name__
            raise UsageError(f"{self.name} returned {kind}, which has no transcribe method")
        # A factory may simply return what `earmark.load` does.
        is_ours = getattr(type(self._recognizer), "transcribe", None) is Recognizer.transcribe
        self._inner_identity = self._recognizer.identity() if is_ours else None

    def _identity(self) -> dict[str, object]:
        inner = {"wraps": self._inner_identity} if self._inner_identity else {}
        return {"settings": self.settings.model_dump(mode="json"), **inner}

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
        self._check_call(transcribe, "transcribe", None, terms, **keywords)
        samples = recording.read()
        with self._users_code():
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

    def _factory(self) -> Any:
        module, _, attribute = self.name.partition(":")
        if not all(part.isidentifier() for part in f"{module}.{attribute}".split(".")):
            raise UsageError(f"{self.name}: give your system as module:factory, such as mine:load")
        # `python -m` looks in the current folder; an installed command does not. It goes last, so
        # that a stray file there cannot stand in for a library.
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        try:
            found: Any = pkgutil.resolve_name(f"{module}:")
        except ModuleNotFoundError as error:
            if not f"{module}.".startswith(f"{error.name}."):
                raise
            hint = "; leave out .py" if module.endswith(".py") else ""
            raise UsageError(
                f"{self.name}: no module {module} is installed or in the current folder{hint}"
            ) from None
        for part in attribute.split("."):
            found = getattr(found, part, None)
        if not callable(found):
            raise UsageError(f"{self.name}: {module} has no function or class {attribute}")
        return found

    def _check_call(self, function: Any, role: str, /, *values: object, **keywords: object) -> None:
        try:
            inspect.signature(function).bind(*values, **keywords)
        except TypeError as error:
            raise UsageError(f"{self.name}: cannot call {role}: {error}") from None
        except ValueError:  # Compiled functions may have no signature to check.
            return

    @contextmanager
    def _users_code(self) -> Iterator[None]:
        """Whatever it raises fails one input, with the line to look at."""
        try:
            yield
        except EarmarkError:
            raise
        except Exception as error:
            frame = extract_tb(error.__traceback__)[-1]
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            place = f"{Path(frame.filename).name}, line {frame.lineno}"
            raise ModelError(f"{self.name}: {cause} ({place})") from error
