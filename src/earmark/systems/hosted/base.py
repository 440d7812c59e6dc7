"""What the hosted systems share: the key, the term limits, cutting a recording into uploads."""

import os
import re
import textwrap
import threading
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self
from urllib.parse import urlsplit

import numpy as np
from pydantic import Field

from earmark.audio import SAMPLE_RATE, Recording, Samples, encode
from earmark.audio.containers import encode_blocks
from earmark.audio.levels import quietest
from earmark.audio.track import clock
from earmark.biasing.prompt.budget import Budget, select
from earmark.errors import InputError, ModelError, UsageError
from earmark.recognition.options import Options
from earmark.recognition.settings import Settings
from earmark.recognition.windows import Window, split
from earmark.systems.hosted.carrying import CarriedVoices
from earmark.systems.hosted.replies import VendorReply, VendorRequest, joined, placed
from earmark.systems.hosted.retry import Attempts, ServiceError
from earmark.systems.recognizer import LoadOptions, Recognizer
from earmark.transcript import SkippedTerm, Transcript
from earmark.vocabulary import Term

# AssemblyAI's and ElevenLabs' limit. As FLAC it is under 1.2 GB, of the 2 GB that Deepgram takes.
_MOST_HOURS_WHOLE = 10
_SECONDS_A_DEADLINE = 30 * 60
# Nobody says enough in this time to fill a model's output.
_LEAST_SECONDS_TO_HALVE = 30


class HostedSettings(Settings):
    base_url: str | None = None
    concurrency: int = Field(4, ge=1, le=256)
    """Uploads in progress at once. The smallest allowance that a vendor states is 5."""
    retries: int = Field(4, ge=0, le=100)
    deadline: float = Field(600, gt=0, le=86_400)
    """Seconds for one upload's transcript, retries and polls included, for each half hour in it."""
    published: bool = False
    """Send and read as OpenBench does: the whole list as it is, whatever the vendor's limits."""


class TooManyTermsError(Exception):
    """The vendor counted the terms and refused them."""


class HostedRecognizer(Recognizer):
    """A subclass states its vendor's defaults and limits, and sends one upload."""

    settings_type = HostedSettings
    is_hosted = True
    settings: HostedSettings
    variable_prefix: str
    default_url: str
    default_model: str
    most_speakers = 0
    """The largest count of speakers that the vendor can be told."""
    takes_voices = False

    def __init__(self, load: LoadOptions, settings: HostedSettings) -> None:
        self.name, self.settings = load.name, settings
        self.model = load.model or self.default_model
        self.concurrency = self.settings.concurrency
        self._slots = threading.BoundedSemaphore(self.concurrency)
        self._key = self._read_key()
        self._url = self._read_url()
        self._connect()

    @cached_property
    def upload_seconds(self) -> float:
        """The longest upload. It is at most 58 MB, which bounds memory and a retry's cost."""
        return 30 * 60.0

    def _identity(self) -> dict[str, object]:
        """Retries, deadlines and concurrency do not change a transcript, so they are left out."""
        published = {"published": True} if self.settings.published else {}
        return {"settings": {"base_url": self._url, **published}}

    def _with(self, settings: HostedSettings) -> Self:
        return type(self)(LoadOptions(self.name, self.model), settings)

    @abstractmethod
    def _connect(self) -> None:
        """Make the SDK's client from `_key` and `_url`, without sending anything."""

    @abstractmethod
    def _budget(self, terms: Sequence[Term]) -> Budget: ...

    def _objection(self, term: str) -> str | None:
        """Why the vendor would refuse this term in a list of any length."""
        return None

    @abstractmethod
    def _send(self, upload: VendorRequest, attempts: Attempts) -> VendorReply: ...

    def _read_key(self) -> str:
        variable = f"{self.variable_prefix}_API_KEY"
        key = os.environ.get(variable, "").strip()
        if not key:
            raise UsageError(f"{self.name} needs a key in the environment variable {variable}")
        if not re.fullmatch(r"[!-~]+", key):
            raise UsageError(f"{variable} holds a space or another character that no key has")
        return key

    def _read_url(self) -> str:
        variable = f"{self.variable_prefix}_BASE_URL"
        url = self.settings.base_url
        if url is None:
            url = os.environ.get(variable) or self.default_url
        url = url.strip().rstrip("/")
        # The address is stored with results, so it may hold nothing secret. Nor is it quoted.
        if not _is_plain_address(url) or self._key in urlsplit(url).path.split("/"):
            raise UsageError(
                f"{self.name}: base_url or {variable} must look like {self.default_url}, "
                "with no password, key or query"
            )
        return url

    def recognize_mono(self, recording: Recording, options: Options) -> Transcript:
        self._check_speakers(options)
        budget = self._budget(options.terms)
        terms, skipped = self._selected(options.terms, budget)
        language = _language_tag(options.language)
        carried = CarriedVoices(recording.warn, options.voices)
        parts = []
        for first in self._uploads(recording, options):
            waiting = [first]
            while waiting:
                window, flac = waiting[0]
                upload = VendorRequest(
                    flac, terms, language, options.speakers, tuple(carried.voices)
                )
                try:
                    reply = self._reply(upload, window.cut - window.offset)
                except TooManyTermsError:
                    if self.settings.published:
                        raise ModelError(f"{self.name}: the list exceeds {budget.name}") from None
                    budget = replace(budget, size=0.75 * sum(map(budget.cost, terms)))
                    terms, skipped = select(options.terms, budget, self._objection)
                    continue
                if reply.is_cut_off:
                    waiting[:1] = map(_with_flac, self._halves(window))
                    continue
                del waiting[0]
                if reply.warning:
                    recording.warn(reply.warning)
                part = placed(reply, window.offset)
                parts.append(carried.learn(part, window) if part.segments else part)
                if options.progress:
                    total = window.cut if window.last else recording.seconds_expected
                    options.progress(window.cut, total)
        transcript = joined(parts, [v.name for v in options.voices] if options.speakers else None)
        is_labelled = any(each.speaker for each in transcript.segments or ())
        if options.speakers and transcript.text and not is_labelled:
            raise ModelError(f"{self.name}: speakers were asked for, but its answer has none")
        return replace(transcript, skipped_terms=skipped)

    def _selected(
        self, terms: Sequence[Term], budget: Budget
    ) -> tuple[list[str], list[SkippedTerm]]:
        if self.settings.published:
            return [term.text for term in terms], []
        return select(terms, budget, self._objection)

    def _check_speakers(self, options: Options) -> None:
        """Refuse speaker options that the vendor lacks, before anything is sent or paid for."""
        if options.voices and not self.takes_voices:
            raise UsageError(f"{self.name} takes no voices; it can only number the speakers")
        if isinstance(options.speakers, int) and options.speakers > self.most_speakers:
            limit = f"a count above {self.most_speakers}" if self.most_speakers else "a count"
            raise UsageError(f"{self.name} cannot take {limit} for speakers; give auto")

    def _uploads(self, recording: Recording, options: Options) -> Iterator[tuple[Window, bytes]]:
        """A vendor's labels hold within one upload, so without voices to link them it gets one."""
        if options.speakers and not self.takes_voices:
            flac = encode_blocks(self._within_limit(recording), "flac", "flac")
            yield Window(np.zeros(0, np.float32), 0.0, recording.seconds_read, last=True), flac
            return
        yield from map(_with_flac, split(recording.blocks(), self.upload_seconds, 0))

    def _halves(self, window: Window) -> list[Window]:
        samples, third = window.samples, len(window.samples) // 3
        if len(samples) < _LEAST_SECONDS_TO_HALVE * SAMPLE_RATE:
            raise ModelError(
                f"{self.name}: {self.model} reached its limit on output in the "
                f"{len(samples) / SAMPLE_RATE:.0f} s from {clock(window.offset)}, "
                "so its answer is cut off"
            )
        cut = third + quietest(samples[third:-third])
        middle = window.offset + cut / SAMPLE_RATE
        return [
            replace(window, samples=samples[:cut], cut=middle, last=False),
            replace(window, samples=samples[cut:], offset=middle),
        ]

    def _within_limit(self, recording: Recording) -> Iterator[Samples]:
        for block in recording.blocks():
            if recording.seconds_read > _MOST_HOURS_WHOLE * 3600:
                raise InputError(
                    f"{recording.name}: {self.name} labels speakers in at most "
                    f"{_MOST_HOURS_WHOLE} hours"
                )
            yield block

    def _reply(self, upload: VendorRequest, seconds: float) -> VendorReply:
        deadline = self.settings.deadline * max(seconds / _SECONDS_A_DEADLINE, 1)
        with self._slots:
            try:
                return self._send(upload, Attempts(self.settings.retries, deadline))
            except (ServiceError, TimeoutError) as error:
                problem = self._without_key(str(error))
                if isinstance(error, ServiceError) and error.status in (401, 403):
                    problem += f" (check {self.variable_prefix}_API_KEY)"
            except (AttributeError, LookupError, TypeError, ValueError):
                problem = f"the answer from {self._url} is not a transcript"
        # Raised out here, so that it holds no link to the SDK's error and the request in that.
        raise ModelError(f"{self.name}: {problem}")

    def _without_key(self, message: str) -> str:
        """One short line. A vendor may quote the key whole, or its ends around asterisks."""
        words = (
            "[key]" if self._key in word or "***" in word else word for word in message.split()
        )
        return textwrap.shorten(" ".join(words), 300)


def _with_flac(window: Window) -> tuple[Window, bytes]:
    return window, encode(window.samples, "flac", "flac")


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and not re.search(r"[^!-~]|[@?#]", url)


def _language_tag(language: str | None) -> str | None:
    """`pt-BR`, whether typed so or as `PT_br`."""
    if not language:
        return None
    code, dash, region = language.strip().replace("_", "-").partition("-")
    return code.lower() + dash + (region.upper() if len(region) == 2 else region)
