"""AssemblyAI: upload, submit a job, poll. A step that fails is retried alone."""

from collections.abc import Callable, Sequence
from typing import Any

from earmark.biasing.prompt.budget import Budget
from earmark.errors import needs_extra
from earmark.systems.hosted.base import HostedRecognizer
from earmark.systems.hosted.replies import VendorReply, VendorRequest
from earmark.systems.hosted.retry import Attempts, ServiceError
from earmark.vocabulary import Term

with needs_extra("hosted"):
    from assemblyai import Client, types
    from assemblyai.api import upload_file
    from assemblyai.prerecorded.v2.api import create_transcript, get_transcript

_LONGEST_POLL_SECONDS = 3.0
_UNIVERSAL_2 = "universal-2"
_DEFAULT_LANGUAGE = "en_us"
# How language detection ends a job in which it hears too little speech.
_NO_SPEECH = "no spoken audio"


class AssemblyAI(HostedRecognizer):
    variable_prefix = "ASSEMBLYAI"
    default_url = "https://api.assemblyai.com"
    default_model = _UNIVERSAL_2
    most_speakers = 10

    def _connect(self) -> None:
        self._client_settings = types.Settings(api_key=self._key, base_url=self._url)

    def _budget(self, terms: Sequence[Term]) -> Budget:
        words = 200 if self.model == _UNIVERSAL_2 else 1000
        return Budget(
            words, lambda term: len(term.split()), f"AssemblyAI's {words:,} keyterm words"
        )

    def _objection(self, term: str) -> str | None:
        if self.model == _UNIVERSAL_2 and not 5 <= len(term) <= 50:
            return f"AssemblyAI's {_UNIVERSAL_2} ignores a term of under 5 or over 50 characters"
        return "AssemblyAI takes at most 6 words a term" if len(term.split()) > 6 else None

    def _send(self, upload: VendorRequest, attempts: Attempts) -> VendorReply:
        # The timeout and the last response belong to the client, so threads cannot share one.
        client = Client(settings=self._client_settings)

        def call(endpoint: Callable[[Any, Any], Any], argument: object) -> Any:
            def request(seconds: float) -> Any:
                client.http_client.timeout = seconds
                try:
                    return endpoint(client.http_client, argument)
                except types.AssemblyAIError as error:
                    headers = client.last_response.headers if client.last_response else None
                    raise ServiceError(error, error.status_code, headers) from error

            return attempts.call(request)

        def finished(audio_url: str, language: str | None) -> Any:
            order = types.TranscriptRequest(
                audio_url=audio_url,
                speech_models=[self.model],
                keyterms_prompt=upload.terms or None,
                language_code=language,
                language_detection=None if language else True,
                speaker_labels=True if upload.speakers else None,
                speakers_expected=upload.speaker_count,
            )
            job, pause = call(create_transcript, order), 0.25
            while job.status in ("queued", "processing"):
                attempts.wait(pause, f": job {job.id} is still {job.status.value}")
                job, pause = call(get_transcript, job.id), min(2 * pause, _LONGEST_POLL_SECONDS)
            return job

        # OpenBench names no language, and so gets the documented default.
        language = upload.language or (_DEFAULT_LANGUAGE if self.settings.published else None)
        warning = None
        with client.http_client:
            audio_url = call(upload_file, upload.flac)
            job = finished(audio_url, language)
            if not language and _NO_SPEECH in (job.error or ""):
                job = finished(audio_url, _DEFAULT_LANGUAGE)
                if job.text:
                    warning = f"{self.name} could not tell the language, so took English"
        if job.status != "completed":
            if _NO_SPEECH in (job.error or ""):
                return VendorReply(text="", words=[])
            raise ServiceError(f"job {job.id} failed: {job.error}")
        words = [
            (w.text, w.start / 1000, w.end / 1000, w.confidence, w.speaker) for w in job.words or ()
        ]
        return VendorReply(text=job.text or "", words=words, warning=warning)
