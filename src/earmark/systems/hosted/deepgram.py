"""Deepgram: one request, with a `keyterm` for each term, or before Nova-3 a `keywords`."""

import math
import re
from collections.abc import Sequence
from typing import Any

from earmark.biasing.prompt.budget import Budget
from earmark.errors import needs_extra
from earmark.systems.hosted.base import HostedRecognizer, TooManyTermsError
from earmark.systems.hosted.replies import VendorReply, VendorRequest
from earmark.systems.hosted.retry import Attempts, ServiceError
from earmark.vocabulary import Term

with needs_extra("hosted"):
    from deepgram import DeepgramClient, DeepgramClientEnvironment
    from deepgram.core.api_error import ApiError

# Nova-2, Nova-1, Enhanced and Base, each with variants such as `nova-2-meeting`.
_BEFORE_NOVA_3 = re.compile(r"(nova-[12]|nova(?!-\d)|enhanced|base)(-.+)?")


class Deepgram(HostedRecognizer):
    variable_prefix = "DEEPGRAM"
    default_url = "https://api.deepgram.com"
    default_model = "nova-3"

    def _connect(self) -> None:
        url = self._url
        environment = DeepgramClientEnvironment(base=url, production=url, agent=url, agent_rest=url)
        self._client = DeepgramClient(api_key=self._key, environment=environment)

    @property
    def _takes_keywords(self) -> bool:
        return bool(_BEFORE_NOVA_3.fullmatch(self.model))

    def _budget(self, terms: Sequence[Term]) -> Budget:
        if self._takes_keywords:  # Each word of a phrase is boosted by itself.
            return Budget(100, lambda term: len(term.split()), "Deepgram's 100 keywords")
        return Budget(500, _estimated_tokens, "Deepgram's 500 keyterm tokens")

    def _objection(self, term: str) -> str | None:
        if self.model.startswith("whisper"):
            return f"Deepgram's {self.model} takes no terms"
        if self._takes_keywords and ":" in term:
            return "Deepgram reads what follows a colon in a keyword as its boost"
        return None

    def _send(self, upload: VendorRequest, attempts: Attempts) -> VendorReply:
        terms = upload.terms or None

        def listen(seconds: float) -> Any:
            try:
                return self._client.listen.v1.media.transcribe_file(
                    request=upload.flac,
                    model=self.model,
                    keyterm=None if self._takes_keywords else terms,
                    keywords=terms if self._takes_keywords else None,
                    smart_format=True,
                    language=upload.language_tag,
                    detect_language=None if upload.language_tag else True,
                    diarize_model="latest" if upload.speakers else None,
                    request_options={"timeout": seconds, "max_retries": 0},
                )
            except ApiError as error:
                if upload.terms and "keyterm limit exceeded" in str(error.body).lower():
                    raise TooManyTermsError from error
                raise ServiceError(error.body, error.status_code, error.headers) from error

        best = attempts.call(listen).results.channels[0].alternatives[0]
        words = [
            (getattr(w, "punctuated_word", w.word), w.start, w.end, w.confidence, w.speaker)
            for w in best.words
        ]
        return VendorReply(text=best.transcript, words=words)


def _estimated_tokens(term: str) -> int:
    """The tokeniser is not published. One report puts the limit at 137 words, 3.6 tokens each."""
    return 1 + math.ceil(len(term.encode()) / 3)
