"""OpenAI: the terms go in `keywords` for gpt-transcribe, and in the prompt for older models."""

import math
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Indel

from earmark.audio import SAMPLE_RATE, encode
from earmark.biasing.prompt.budget import Budget, control_token, joined, unselected, whisper_budget
from earmark.errors import InputError, UsageError, needs_extra
from earmark.models.whisper_tokenizer import token_counter, tokenizer_folder
from earmark.recognition.options import Options
from earmark.recognition.voices import Voice
from earmark.systems.hosted.base import HostedRecognizer, HostedSettings
from earmark.systems.hosted.carrying import LONGEST_SECONDS, MOST_VOICES, SHORTEST_SECONDS
from earmark.systems.hosted.replies import VendorReply, VendorRequest
from earmark.systems.hosted.retry import Attempts, ServiceError
from earmark.transcript import SkippedTerm
from earmark.vocabulary import Term

with needs_extra("hosted"):
    import openai

_WHISPER = "whisper-1"
_DIARIZE = "gpt-4o-transcribe-diarize"
# The gpt-4o models stop writing at a stated 2,000 tokens. Replies this near it are not trusted.
_AT_THE_LIMIT = range(1950, 2100)


class OpenAI(HostedRecognizer):
    variable_prefix = "OPENAI"
    default_url = "https://api.openai.com/v1"
    default_model = _WHISPER
    takes_voices = True

    @classmethod
    def download(cls, model: str | None, settings: HostedSettings) -> list[Path]:
        return [tokenizer_folder()] if (model or cls.default_model) == _WHISPER else []

    @cached_property
    def upload_seconds(self) -> float:
        """Ten minutes are at most 19.2 MB, of the 25 MB that a file may have.

        Four of fast English are about 1,100 tokens. With `chunking_strategy`, which the
        diarizing model is sent, the service cuts the audio itself.
        """
        return 4 * 60.0 if self._has_output_limit and not self._diarizes else 10 * 60.0

    @property
    def _has_output_limit(self) -> bool:
        return self.model.startswith("gpt-4o")

    @property
    def _takes_keywords(self) -> bool:
        return self.model.startswith("gpt-transcribe")

    @property
    def _diarizes(self) -> bool:
        return "diarize" in self.model

    def _check_speakers(self, options: Options) -> None:
        if options.speakers and not self._diarizes:
            option = "voices" if options.voices else "speakers"
            raise UsageError(
                f"{self.name} takes {option} with the model {_DIARIZE}, not {self.model}"
            )
        super()._check_speakers(options)
        if len(options.voices) > MOST_VOICES:
            raise UsageError(f"{self.name} takes {MOST_VOICES} voices, not {len(options.voices)}")
        for voice in options.voices:
            if len(voice.samples) < SHORTEST_SECONDS * SAMPLE_RATE:
                raise InputError(
                    f"voice {voice.name!r}: {self.name} needs {SHORTEST_SECONDS} s of it or more"
                )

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

    def _selected(
        self, terms: Sequence[Term], budget: Budget
    ) -> tuple[list[str], list[SkippedTerm]]:
        if self.settings.published:
            return unselected(terms, budget, self._objection)
        return super()._selected(terms, budget)

    def _objection(self, term: str) -> str | None:
        if self._diarizes:
            return f"{self.model} takes no terms"
        if self._takes_keywords:
            return "OpenAI takes no < or > in a keyword" if set(term) & set("<>") else None
        return control_token(term)

    def _send(self, upload: VendorRequest, attempts: Attempts) -> VendorReply:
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
        tokens = getattr(getattr(reply, "usage", None), "output_tokens", None)
        if self._has_output_limit and tokens in _AT_THE_LIMIT:
            return VendorReply(text=reply.text, words=None, is_cut_off=True)
        if upload.speakers:
            segments = [(s.text, s.start, s.end, s.speaker) for s in reply.segments]
            return VendorReply(text=reply.text, words=None, segments=segments)
        timed = getattr(reply, "words", None)
        if self.settings.published and timed is not None:
            bare = [(each.word, each.start, each.end, None, None) for each in timed]
            return VendorReply(text=" ".join(each.word for each in timed), words=bare)
        words = None if timed is None or (reply.text and not timed) else [*_punctuated(reply)]
        return VendorReply(text=reply.text, words=words)

    def _fields(self, upload: VendorRequest) -> dict[str, Any]:
        fields: dict[str, Any] = {"response_format": "json"}
        if self._takes_keywords:
            fields |= {"keywords": upload.terms, "languages": upload.language and [upload.language]}
        else:
            fields |= {"prompt": joined(upload.terms), "language": upload.language}
        if self.model == _WHISPER:
            fields |= {"response_format": "verbose_json", "timestamp_granularities": ["word"]}
        if self._diarizes:
            fields |= {"chunking_strategy": "auto"}
        if upload.speakers:
            fields |= {
                "response_format": "diarized_json",
                "known_speaker_names": [voice.name for voice in upload.voices],
                "known_speaker_references": list(map(_data_url, upload.voices)),
            }
        return {name: value for name, value in fields.items() if value}


def _data_url(voice: Voice) -> str:
    """The loudest stretch of a sample that is too long, since its start may be silent."""
    length = LONGEST_SECONDS * SAMPLE_RATE
    starts = range(0, max(len(voice.samples) - length, 0) + 1, SAMPLE_RATE)
    loudest = max((voice.samples[at : at + length] for at in starts), key=lambda each: each.var())
    return f"data:audio/wav;base64,{b64encode(encode(loudest, 'wav', 'pcm_s16le')).decode()}"


def _punctuated(reply: Any) -> Iterator[tuple[str, float, float, None, None]]:
    """The text's words, timed by the reply's `words`, which lack punctuation and part at it.

    Letters are aligned, where `Transcript.edited` aligns words. In "— $3.5", timed as "3" and "5",
    that would give the dash the time of "3".
    """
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
        yield word, start, clock, None, None
