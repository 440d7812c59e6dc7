"""A session's configuration, as `session.update` sends it and `session.updated` shows it."""

from typing import Annotated, Any, Literal, Self, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from earmark.server.fields import MAX_OPTION_CHARACTERS, OPENAI_MODELS, unknown_model
from earmark.server.forms import MAX_KEYWORDS
from earmark.server.lists.store import ListStore
from earmark.server.realtime.encodings import G711_RATE
from earmark.server.refusals import RefusalError, blaming
from earmark.vocabulary import Vocabulary

# OpenAI runs these without turn detection, so their clients expect to commit for themselves.
_MODELS_WITHOUT_VAD = ("gpt-live-transcribe", "gpt-realtime-whisper")
_INPUT = "session.audio.input"
# Pydantic lists every fault that it finds, and holds Python's lock meanwhile. So it stops at a
# list's first, and is given no object with many more fields than any here has.
_MAX_FIELDS = 50

_T = TypeVar("_T")
_List: TypeAlias = Annotated[list[_T], Field(fail_fast=True)]
_Option: TypeAlias = Annotated[str, Field(max_length=MAX_OPTION_CHARACTERS)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class Format(_Part):
    type: Literal["audio/pcm", "audio/pcmu", "audio/pcma"] = "audio/pcm"
    rate: Annotated[int, Field(ge=G711_RATE, le=192_000)] | None = None

    @property
    def sample_rate(self) -> int:
        return (self.rate or 24_000) if self.type == "audio/pcm" else G711_RATE


class Transcription(_Part):
    model: _Option | None = None
    keywords: Annotated[_List[str], Field(max_length=MAX_KEYWORDS)] = []
    prompt: str = ""
    language: _Option | None = None
    languages: _List[_Option] | None = None
    delay: _Option | None = None


class TurnDetection(_Part):
    type: Literal["server_vad", "semantic_vad"] = "server_vad"
    prefix_padding_ms: Annotated[int, Field(ge=0, le=60_000)] = 300
    silence_duration_ms: Annotated[int, Field(ge=0, le=10_000)] = 500
    threshold: Annotated[float, Field(ge=0, le=1)] | None = None
    idle_timeout_ms: int | None = None
    eagerness: _Option | None = None
    # A transcription session has no responses, at OpenAI either.
    create_response: bool | None = None
    interrupt_response: bool | None = None


class NoiseReduction(_Part):
    type: _Option | None = None
    strength: float | None = None


class Input(_Part):
    format: Format = Format()
    transcription: Transcription = Transcription()
    turn_detection: TurnDetection | None = None
    noise_reduction: NoiseReduction | None = None


class Audio(_Part):
    input: Input = Input()


class Extension(_Part):
    """The session's fields that Earmark adds to OpenAI's."""

    updates: bool = False
    strength: Annotated[float, Field(ge=0)] = 1.0
    style: _Option = "verbatim"
    terms: _List[str] = []
    vocabulary: _Option | None = None


class Config(_Part):
    type: Literal["transcription"] = "transcription"
    audio: Audio = Audio()
    include: _List[Literal["item.input_audio_transcription.logprobs"]] = []
    earmark: Extension = Extension()

    @classmethod
    def initial(cls, model: str | None, system: str) -> Self:
        vad = None if model in _MODELS_WITHOUT_VAD else {"type": "server_vad"}
        given = {"transcription": {"model": model or system}, "turn_detection": vad}
        return cls().updated({"audio": {"input": given}}, system)

    def updated(self, changes: object, system: str) -> Self:
        """A field that is left out keeps its value, and `null` clears one."""
        if not isinstance(changes, dict):
            raise RefusalError("session must be an object", param="session", code="invalid_value")
        given, current = self._checked(_merged({}, changes)).audio.input, self.model_dump()
        kept, model = current["audio"]["input"], given.transcription.model
        if model not in (None, system, *OPENAI_MODELS, *_MODELS_WITHOUT_VAD):
            raise unknown_model(str(model), system, f"{_INPUT}.transcription.model")
        if model in _MODELS_WITHOUT_VAD and model != kept["transcription"]["model"]:
            kept["turn_detection"] = None
        if given.transcription.model_fields_set & {"language", "languages"}:
            kept["transcription"] |= {"language": None, "languages": None}
        if "type" in given.format.model_fields_set:
            kept["format"] = {}
        config = self._checked(_merged(current, changes))
        format = config.audio.input.format
        if format.rate not in (None, format.sample_rate):
            message = f"{format.type} is always at {G711_RATE} Hz"
            raise RefusalError(message, param=f"{_INPUT}.format.rate", code="invalid_value")
        return config

    @classmethod
    def _checked(cls, values: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
        param = ".".join(["session", *map(str, first["loc"])])[:200]
        if first["type"] == "extra_forbidden":
            raise RefusalError(f"{param} is not supported", param=param, code="unknown_parameter")
        cause = "Input should be an object" if first["type"] == "model_type" else first["msg"]
        message = f"{param}: {cause[0].lower()}{cause[1:]}"
        raise RefusalError(message, param=param, code="invalid_value")

    @property
    def language(self) -> str | None:
        """Several languages leave the choice to the model, as none does."""
        given = self.audio.input.transcription
        languages = {given.language, *(given.languages or ())} - {None, ""}
        return languages.pop() if len(languages) == 1 else None

    def vocabulary(self, store: ListStore) -> tuple[Vocabulary, list[str]]:
        """The session's list of terms, and the warnings from reading it."""
        given = self.audio.input.transcription
        with blaming("session.earmark.terms"):
            terms = Vocabulary.parse("\n".join(self.earmark.terms), "terms")
        with blaming(f"{_INPUT}.transcription.prompt"):
            in_prompt = Vocabulary.parse(given.prompt, "prompt", is_prompt=True)
        with blaming(f"{_INPUT}.transcription.keywords"):
            own = terms, Vocabulary(given.keywords), in_prompt
            return store.vocabulary(self.earmark.vocabulary, *own)

    def warnings(self, system: str) -> list[str]:
        given = self.audio.input
        vad = given.turn_detection or TurnDetection()
        unused = {
            "noise_reduction": given.noise_reduction,
            "transcription.delay": given.transcription.delay,
            "turn_detection.threshold": vad.threshold,
            "turn_detection.idle_timeout_ms": vad.idle_timeout_ms,
            "turn_detection.eagerness": vad.eagerness,
        }
        notes = {name: f"not used by {system}" for name in unused if unused[name] is not None}
        if vad.type == "semantic_vad":
            notes["turn_detection.type"] = "served as server_vad, so any pause ends a turn"
        return [f"{_INPUT}.{name}: {note}" for name, note in notes.items()]

    def shown(self) -> dict[str, Any]:
        values, format = self.model_dump(), self.audio.input.format
        rate = {"rate": format.sample_rate} if format.type == "audio/pcm" else {}
        values["audio"]["input"]["format"] = {"type": format.type, **rate}
        if detection := values["audio"]["input"]["turn_detection"]:
            detection["type"] = "server_vad"
        return values


def _merged(current: dict[str, Any], changes: dict[str, Any], depth: int = 4) -> dict[str, Any]:
    """Nulls are left out, so that the defaults apply."""
    if len(changes) > _MAX_FIELDS:
        message = f"an object in session has over {_MAX_FIELDS} fields"
        raise RefusalError(message, param="session", code="invalid_value")
    merged = dict(current)
    for key, value in changes.items():
        is_part = isinstance(value, dict) and depth > 0
        merged[key] = _merged(current.get(key) or {}, value, depth - 1) if is_part else value
    return {key: value for key, value in merged.items() if value is not None}
