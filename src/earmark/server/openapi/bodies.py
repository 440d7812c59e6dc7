"""The shapes of the API's bodies. Their docstrings appear in the schema."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from earmark.recognition.options import MAX_SPEAKERS
from earmark.server import fields
from earmark.server.forms import MAX_KEYWORDS, REFERENCES
from earmark.server.known_speakers import NAMES
from earmark.transcript.records import Correction, Mention, Segment, SkippedTerm
from earmark.vocabulary import Term
from earmark.vocabulary.terms import MAX_TERMS

_MEANINGS = {
    "model": "Any name in /v1/models. All of them mean the loaded system.",
    "keywords": "One term in each, such as `Exane` or `Nguyen | win`.",
    "prompt": "Terms as a list, or prose from which the names are taken.",
    "vocabulary": "The name of a stored list, which is used after the request's own terms.",
    "response_format": "The default is `json`.",
    "timestamp_granularities": "Needs `verbose_json`.",
    "stream": "Answer with server-sent events. Needs `json`, `text` or `diarized_json`.",
    "include": "`logprobs` adds the logarithm of each word's confidence.",
    "language": "The language spoken, as a code such as `de`.",
    "languages": "As `language`. Several count as none.",
    NAMES: "The names of the voice samples, in their order.",
    REFERENCES: "Voice samples, as base64 data URLs.",
    "speakers": "Label the speakers: `auto`, or their number.",
    "channels": "Whether to transcribe the channels apart. The default is `auto`.",
    "style": "The default is `verbatim`.",
    "strength": "Multiplies the terms' boost: 1 is the default and 0 is off.",
    "temperature": "Has no effect.",
    "chunking_strategy": "Has no effect.",
}
_NOT_TEXT: dict[str, dict[str, Any]] = {
    "stream": {"type": "boolean"},
    "strength": {"type": "number", "minimum": 0},
    "speakers": {
        "anyOf": [{"const": "auto"}, {"type": "integer", "minimum": 1, "maximum": MAX_SPEAKERS}]
    },
    **{name: {"type": "number"} for name in ("temperature", *fields.VAD_SETTINGS)},
}


def upload_form() -> dict[str, Any]:
    """The schema of a transcription request, from the tables that its parser uses."""
    properties: dict[str, Any] = {"file": {"type": "string", "format": "binary"}}
    for name in fields.KNOWN:
        choices = {"enum": list(fields.CHOICES[name])} if name in fields.CHOICES else {}
        schema = _NOT_TEXT.get(name, {"type": "string", **choices})
        if name in fields.LISTS:
            schema = {"type": "array", "items": schema}
        properties[name] = schema | {"description": _MEANINGS[name.partition("[")[0]]}
    properties["keywords"]["maxItems"] = MAX_KEYWORDS
    return {
        "type": "object",
        "description": "The name of a list's field may end in `[]`, as OpenAI's clients write it.",
        "properties": properties,
        "required": ["file"],
        "additionalProperties": False,
    }


class Problem(BaseModel):
    message: str
    type: Literal["invalid_request_error", "rate_limit_error", "server_error"]
    param: str | None
    code: str | None


class Error(BaseModel):
    error: Problem


class Status(BaseModel):
    status: Literal["ok", "ready"]


class Model(BaseModel):
    id: str
    object: Literal["model"]
    created: int
    owned_by: str


class ModelList(BaseModel):
    object: Literal["list"]
    data: list[Model]


class AudioUsage(BaseModel):
    type: Literal["duration"]
    seconds: float


class Language(BaseModel):
    code: str


class Logprob(BaseModel):
    token: str
    logprob: float
    bytes: list[int]


class _Result(BaseModel):
    text: str
    languages: list[Language]
    mentions: list[Mention] | None
    corrections: list[Correction] | None
    suggestions: list[Correction] | None
    skipped_terms: list[SkippedTerm]
    warnings: list[str]
    logprobs: list[Logprob] | None = None


class Transcription(_Result):
    """The `json` answer. It has `segments` only with speakers."""

    usage: AudioUsage
    segments: list[Segment] = []


class VerboseWord(BaseModel):
    word: str
    start: float
    end: float
    confidence: float | None
    speaker: str | None


class VerboseSegment(BaseModel):
    """The fields from `seek` on are always zero or empty. Typed clients require them."""

    id: int
    start: float
    end: float
    text: str
    speaker: str | None
    compression_ratio: float
    seek: int
    tokens: list[int]
    temperature: float
    avg_logprob: float
    no_speech_prob: float


class VerboseTranscription(_Result):
    """The `verbose_json` answer."""

    usage: AudioUsage
    task: Literal["transcribe"]
    language: str
    duration: float
    words: list[VerboseWord] | None
    segments: list[VerboseSegment] | None
    prompt_terms: list[str]


class DiarizedSegment(BaseModel):
    type: Literal["transcript.text.segment"]
    id: str
    start: float
    end: float
    text: str
    speaker: str


class DiarizedTranscription(_Result):
    """The `diarized_json` answer."""

    usage: AudioUsage
    task: Literal["transcribe"]
    duration: float
    segments: list[DiarizedSegment]


class DeltaEvent(BaseModel):
    type: Literal["transcript.text.delta"]
    delta: str
    logprobs: list[Logprob] | None = None


class DoneEvent(_Result):
    type: Literal["transcript.text.done"]
    duration: float
    task: Literal["transcribe"] = "transcribe"
    segments: list[Segment] = []


class ErrorEvent(BaseModel):
    type: Literal["error"]
    error: Problem


class NewVocabulary(BaseModel):
    """An entry is a line such as `Nguyen | win`, or an object."""

    terms: list[str | Term] = Field(max_length=MAX_TERMS)


class VocabularyName(BaseModel):
    object: Literal["vocabulary"]
    name: str


class StoredVocabulary(VocabularyName):
    """A list as the server reads it. It can be changed and sent back with PUT."""

    terms: list[Term]
    skipped_terms: list[SkippedTerm]
    warnings: list[str]
    notes: list[str]


class DeletedVocabulary(VocabularyName):
    deleted: Literal[True]


class VocabularyList(BaseModel):
    """`warnings` names the files in the folder that are not served."""

    object: Literal["list"]
    data: list[VocabularyName]
    warnings: list[str]
