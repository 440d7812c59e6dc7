"""OpenAI: the terms go in `keywords` for gpt-transcribe, and in the prompt for older models."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Indel

from earmark.biasing.prompt.budget import Budget, control_token, joined, whisper_budget
from earmark.errors import needs_extra
from earmark.models.whisper_tokenizer import token_counter, tokenizer_folder
from earmark.systems.hosted.base import HostedSystem, Reply, Upload
from earmark.systems.hosted.retry import Attempts, ServiceError
from earmark.vocabulary import Term

with needs_extra("hosted"):
    import openai

_WHISPER = "whisper-1"


class OpenAI(HostedSystem):
    variable_prefix = "OPENAI"
    default_url = "https://api.openai.com/v1"
    default_model = _WHISPER
    note = "Scored on the reply's text, where OpenBench joined its timed words."
    upload_seconds = 10 * 60.0
    """At most 19.2 MB, of the 25 MB that a file may have."""

    @classmethod
    def download(cls, model: str | None) -> list[Path]:
        return [tokenizer_folder()] if (model or cls.default_model) == _WHISPER else []

    @property
    def _takes_keywords(self) -> bool:
        return self.model.startswith("gpt-transcribe")

    def _connect(self) -> None:
        self._client = openai.OpenAI(api_key=self._key, base_url=self._url, max_retries=0)

    def _budget(self, terms: Sequence[Term]) -> Budget:
        if self.model != _WHISPER:
            return Budget(math.inf, len, "a limit that OpenAI does not publish")
        # The service cuts a long prompt without saying so, hence the exact count. A token is a
        # byte or more, so a short list needs no tokeniser.
        by_bytes = whisper_budget(lambda text: len(text.encode()))
        if sum(by_bytes.cost(term.text) for term in terms) <= by_bytes.size:
            return by_bytes
        return whisper_budget(token_counter(tokenizer_folder()))

    def _objection(self, term: str) -> str | None:
        if self._takes_keywords:
            return "OpenAI takes no < or > in a keyword" if set(term) & set("<>") else None
        return control_token(term)

    def _send(self, upload: Upload, attempts: Attempts) -> Reply:
        def create(seconds: float) -> Any:
            try:
                return self._client.audio.transcriptions.create(
                    file=("audio.flac", upload.flac, "audio/flac"),
                    model=self.model,
                    timeout=seconds,
                    **self._fields(upload),
                )
            except openai.APIStatusError as error:
                raise ServiceError(error.body, error.status_code, error.response.headers) from error
            except openai.APIConnectionError as error:
                raise ServiceError(f"no answer: {error.__cause__ or error}") from error

        reply = attempts.call(create)
        timed = getattr(reply, "words", None)
        words = None if timed is None or (reply.text and not timed) else [*_punctuated(reply)]
        return Reply(text=reply.text, words=words)

    def _fields(self, upload: Upload) -> dict[str, Any]:
        fields: dict[str, Any] = {"response_format": "json"}
        if self._takes_keywords:
            fields |= {"keywords": upload.terms, "languages": upload.language and [upload.language]}
        else:
            fields |= {"prompt": joined(upload.terms), "language": upload.language}
        if self.model == _WHISPER:
            fields |= {"response_format": "verbose_json", "timestamp_granularities": ["word"]}
        return {name: value for name, value in fields.items() if value}


def _punctuated(reply: Any) -> Iterator[tuple[str, float, float, None]]:
    """The text's words, timed by the reply's `words`, which lack punctuation and part at it."""
    written = reply.text.split()
    ours = [(letter, index) for index, word in enumerate(written) for letter in word]
    theirs = [(letter, word) for word in reply.words for letter in word.word]
    pieces: list[list[Any]] = [[] for _ in written]
    edits = Indel.opcodes([letter for letter, _ in ours], [letter for letter, _ in theirs])
    for block in edits.as_matching_blocks():
        for step in range(block.size):
            pieces[ours[block.a + step][1]].append(theirs[block.b + step][1])
    clock = 0.0
    for word, timed in zip(written, pieces, strict=True):
        start, clock = (timed[0].start, timed[-1].end) if timed else (clock, clock)
        yield word, start, clock, None
