"""The fields of OpenAI's transcription request: those honoured, those ignored and those refused."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from starlette.datastructures import FormData, QueryParams
from starlette.requests import Request

from earmark.audio import SAMPLE_RATE
from earmark.files import decode_text
from earmark.recognition.options import CHANNELS, Options
from earmark.server.forms import MAX_KEYWORDS, REFERENCES, too_many_keywords
from earmark.server.known_speakers import NAMES, read_known_speakers
from earmark.server.lists.store import ListStore, lists_of
from earmark.server.refusals import RefusalError, blaming
from earmark.server.work import WorkQueue
from earmark.systems.local import LocalRecognizer
from earmark.transcript.style import STYLES
from earmark.vocabulary import Vocabulary

OPENAI_MODELS = (
    "gpt-transcribe",
    "whisper-1",
    "gpt-4o-transcribe",
    "gpt-4o-mini-transcribe",
    "gpt-4o-mini-transcribe-2025-12-15",
    "gpt-4o-transcribe-diarize",
    "gpt-live-transcribe",
)
"""Each is another name for the one system that the server has loaded."""

CHOICES = {
    "response_format": ("json", "text", "srt", "vtt", "verbose_json", "diarized_json"),
    "timestamp_granularities": ("word", "segment"),
    "stream": ("false", "true"),
    "include": ("logprobs",),
    "chunking_strategy": ("auto", "server_vad"),
    "chunking_strategy[type]": ("auto", "server_vad"),
    "channels": CHANNELS,
    "style": STYLES,
}
_STREAMED = ("json", "text", "diarized_json")
VAD_SETTINGS = tuple(
    f"chunking_strategy[{key}]" for key in ("prefix_padding_ms", "silence_duration_ms", "threshold")
)
LISTS = ("include", "keywords", "languages", "timestamp_granularities", NAMES, REFERENCES)
MAX_OPTION_CHARACTERS = 1000
"""Of any field that holds no terms and no audio."""
_LONG = ("keywords", "prompt", NAMES, REFERENCES)
KNOWN = (
    *(*CHOICES, *VAD_SETTINGS, *LISTS),
    *("model", "prompt", "language", "temperature", "strength", "speakers", "vocabulary"),
)


@dataclass(frozen=True)
class Fields:
    options: Options
    response_format: str
    wants_times: set[str]
    """`word`, `segment`, both or neither."""
    prompt_terms: list[str]
    warnings: list[str]
    streams: bool
    wants_logprobs: bool


async def prepared_fields(request: Request, form: FormData, queue: WorkQueue) -> Fields:
    """A stored list is also compiled now, so that it holds up no other list's transcription."""
    store, system = lists_of(request), queue.system
    read = partial(read_fields, form, system.name, store)

    def read_and_compile() -> Fields:
        fields = read()
        _ = fields.options.vocabulary.index
        if isinstance(system, LocalRecognizer):
            _ = system.method_for(fields.options).skipped
        return fields

    if isinstance(name := form.get("vocabulary"), str) and name.strip():
        return await store.in_turn(request, name.strip(), read_and_compile)
    return await queue.prepare(request, read)


def read_fields(form: FormData, system: str, store: ListStore) -> Fields:
    lists = _grouped(form)
    one = {name: values[0] for name, values in lists.items()}
    if (model := one.get("model", system)) not in (system, *OPENAI_MODELS):
        raise unknown_model(model, system)
    response_format = one.get("response_format", "json")
    wants_times = set(lists.get("timestamp_granularities", ()))
    if wants_times and response_format != "verbose_json":
        raise RefusalError(
            "timestamp_granularities needs response_format=verbose_json",
            param="timestamp_granularities",
        )
    streams, wants_logprobs = one.get("stream") == "true", "include" in one
    if streams and response_format not in _STREAMED:
        raise _unsupported("stream", f"stream needs response_format={' or '.join(_STREAMED)}")
    if wants_logprobs and not (streams or response_format.endswith("json")):
        raise _unsupported("include", f"logprobs have no place in {response_format}; ask for json")
    # Several languages leave the choice to the model, as none does.
    languages = {*lists.get("language", ()), *lists.get("languages", ())}
    language = languages.pop() if len(languages) == 1 else None
    if len(keywords := lists.get("keywords", [])) > MAX_KEYWORDS:
        raise too_many_keywords()
    for name in ("temperature", *VAD_SETTINGS):
        with blaming(name):
            float(one.get(name, 0))
    warnings: list[str] = []
    if unused := [name for name in VAD_SETTINGS if name in one]:
        warnings.append(f"{', '.join(unused)}: not used, since {system} cuts the audio its own way")
    with blaming("prompt"):
        sent = one.get("prompt", "").encode(errors="surrogateescape")
        prompt = decode_text(sent, "prompt", lambda doubt: warnings.append(f"prompt: {doubt}"))
        in_prompt = Vocabulary.parse(prompt, "prompt", is_prompt=True)
    with blaming("keywords" if keywords else "prompt"):
        vocabulary, doubts = store.vocabulary(
            one.get("vocabulary"), Vocabulary(keywords), in_prompt
        )
    warnings += doubts
    prompt_terms = [*map(str, in_prompt)]
    with blaming("strength"):
        strength = Options.of(None, float(one.get("strength", 1))).strength
    with blaming("speakers"):
        implied = "auto" if response_format == "diarized_json" else None
        speakers = Options.of(None, speakers=one.get("speakers", implied)).speakers
    voices = read_known_speakers(lists.get(NAMES, []), lists.get(REFERENCES, []))
    with blaming(REFERENCES):
        options = Options.of(
            vocabulary,
            strength,
            language,
            speakers=speakers,
            voices=voices,
            channels=one.get("channels", "auto"),
            style=one.get("style", "verbatim"),
            sample_rate=SAMPLE_RATE,
        )
    return Fields(
        options, response_format, wants_times, prompt_terms, warnings, streams, wants_logprobs
    )


def unknown_model(model: str, system: str, param: str = "model") -> RefusalError:
    return RefusalError(
        f"no model is named {model!r:.80} here; use {system}, or any of "
        f"{', '.join(OPENAI_MODELS)}, which all stand for it",
        404,
        param=param,
        code="model_not_found",
    )


def refuse_query(query: QueryParams) -> None:
    """Names that mean nothing here pass, since gateways add their own, such as `api-version`."""
    for name in map(_bare, query):
        if name in KNOWN:
            raise _unsupported(name, f"{name} goes in the form, not in the URL")


def _grouped(form: FormData) -> dict[str, list[str]]:
    """Each field's values. An empty one counts as absent."""
    lists: dict[str, list[str]] = {}
    for name, value in _text_fields(form):
        # Names and references pair by place, so an empty one keeps its place.
        if not (value or name in (NAMES, REFERENCES)):
            continue
        if name not in KNOWN:
            if name.startswith("chunking_strategy["):
                raise _unsupported("chunking_strategy", f"{name:.80} is not supported")
            # To pass over `keyword` or `hotwords` would be to drop the terms without a word.
            raise _unsupported(name, f"{name:.80} is not supported; terms go in keywords[]")
        if name in CHOICES and (value := value.lower()) not in CHOICES[name]:
            choices = ", ".join(CHOICES[name])
            raise _unsupported(name, f"{name}={value:.80} is not supported; use {choices}")
        if name in lists and name not in LISTS:
            raise RefusalError(f"{name} is given twice", param=name)
        lists.setdefault(name, []).append(value)
    return lists


def _text_fields(form: FormData) -> Iterator[tuple[str, str]]:
    for key, value in form.multi_items():
        if (name := _bare(key)) == "file":
            continue
        if not isinstance(value, str):
            raise RefusalError(f"{name:.80} must be text, not a file", param=name)
        if len(value) > MAX_OPTION_CHARACTERS and name in KNOWN and name not in _LONG:
            message = f"{name} is over {MAX_OPTION_CHARACTERS:,} characters, which is the limit"
            raise RefusalError(message, param=name)
        if name == "chunking_strategy" and value.lstrip().startswith("{"):
            # OpenAI's Python client sends an object as a field for each key; others send JSON.
            try:
                settings = json.loads(value)
            except (ValueError, RecursionError):
                raise RefusalError(f"{name} is not valid JSON", param=name) from None
            yield from ((f"{name}[{k}]", str(v)) for k, v in settings.items() if v is not None)
        else:
            yield name, value if name == "prompt" else value.strip()


def _bare(key: str) -> str:
    """Clients name a list's fields `keywords[]`, `keywords` or `keywords[0]`."""
    return re.sub(r"\[\d*\]$", "", key)


def _unsupported(name: str, message: str) -> RefusalError:
    return RefusalError(message, param=name, code="unsupported")
