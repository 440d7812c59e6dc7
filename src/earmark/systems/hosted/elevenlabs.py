"""ElevenLabs Scribe: one request, with a `keyterms` field for each term."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from earmark.biasing.prompt.budget import Budget
from earmark.errors import needs_extra
from earmark.systems.hosted.base import HostedRecognizer
from earmark.systems.hosted.replies import VendorReply, VendorRequest
from earmark.systems.hosted.retry import Attempts, ServiceError
from earmark.vocabulary import Term

with needs_extra("hosted"):
    from elevenlabs.client import ElevenLabs as Client
    from elevenlabs.core.api_error import ApiError


class ElevenLabs(HostedRecognizer):
    variable_prefix = "ELEVENLABS"
    default_url = "https://api.elevenlabs.io"
    default_model = "scribe_v2"
    most_speakers = 32

    def _connect(self) -> None:
        # httpx drops `Authorization` when it is sent on to another host, but not `xi-api-key`.
        self._client = Client(api_key=self._key, base_url=self._url, follow_redirects=False)

    def _budget(self, terms: Sequence[Term]) -> Budget:
        return Budget(1000, lambda term: 1, "ElevenLabs' 1,000 keyterms")

    def _objection(self, term: str) -> str | None:
        if len(term) > 50 or len(term.split()) > 5:
            return "ElevenLabs takes at most 50 characters and 5 words a term"
        if re.search(r"[<>{}\[\]\\]", term):
            return r"ElevenLabs takes none of < > { } [ ] \ in a term"
        return None

    def _send(self, upload: VendorRequest, attempts: Attempts) -> VendorReply:
        optional: dict[str, Any] = {"keyterms": upload.terms, "language_code": upload.language}
        optional |= {"diarize": bool(upload.speakers), "num_speakers": upload.speaker_count}

        def convert(seconds: float) -> Any:
            try:
                return self._client.speech_to_text.convert(
                    model_id=self.model,
                    file=("audio.flac", upload.flac, "audio/flac"),
                    tag_audio_events=False,
                    timestamps_granularity="word",
                    request_options={"timeout_in_seconds": math.ceil(seconds), "max_retries": 0},
                    **{name: value for name, value in optional.items() if value},
                )
            except ApiError as error:
                raise ServiceError(error.body, error.status_code, error.headers) from error

        reply = attempts.call(convert)
        spoken = [item for item in reply.words if item.type != "audio_event"]
        text = reply.text if len(spoken) == len(reply.words) else "".join(x.text for x in spoken)
        return VendorReply(text=text, words=list(_words(spoken)))


def _words(items: Iterable[Any]) -> Iterator[tuple[str, float, float, float, str | None]]:
    """A word may come without times, and then stands where the one before it ended."""
    clock = 0.0
    for item in items:
        if item.type == "word":
            start = clock if item.start is None else item.start
            clock = start if item.end is None else item.end
            yield item.text, start, clock, round(math.exp(item.logprob), 3), item.speaker_id
