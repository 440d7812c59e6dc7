"""`stream=true`: a transcript as server-sent events, while it is being made."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.responses import Response, StreamingResponse

from earmark.errors import EarmarkError
from earmark.recognition.options import Options
from earmark.server.fields import Fields
from earmark.server.log import log
from earmark.server.logprobs import logprobs
from earmark.server.refusals import refusal_for
from earmark.server.replies import json_body
from earmark.transcript import Passage, Transcript
from earmark.transcript.style.incremental import Restyler, assembled, opening
from earmark.transcript.timed_text import TextWord, text_of, text_words, with_mentions

# Proxies and clients give up on an answer that is silent, as it is through a long stretch of music.
_KEEP_ALIVE_SECONDS = 15.0
# The second is for nginx, which would otherwise hold the events back.
_HEADERS = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}

_Event = dict[str, Any]
_T = TypeVar("_T")


async def streamed(
    transcribe: Callable[[Options], Awaitable[Transcript]], fields: Fields
) -> Response:
    """The answer starts with its first event, so a failure before that has its usual status."""
    loop = asyncio.get_running_loop()
    news: asyncio.Queue[_Event | Exception | None] = asyncio.Queue()
    deltas = _Deltas(fields)

    def on_final(passage: Passage) -> None:
        for event in deltas.add(passage):
            loop.call_soon_threadsafe(news.put_nowait, event)

    async def work() -> None:
        try:
            result = await transcribe(replace(fields.options, on_final=on_final))
            for event in await run_in_threadpool(deltas.finish, result):
                news.put_nowait(event)
            news.put_nowait(None)
        except Exception as error:  # noqa: BLE001  It is raised or sent below.
            news.put_nowait(error)

    async def lines(item: _Event | Exception | None) -> AsyncIterator[str]:
        while isinstance(item, dict):
            yield _line(item)
            while not (taken := await _next(news)):
                yield ": at work\n\n"
            (item,) = taken
        if item:
            yield _line({"type": "error", "error": refusal_for(item).body()})
            if not isinstance(item, EarmarkError | ClientDisconnect):
                log.error("a request failed", exc_info=item)
        await working

    working = asyncio.create_task(work())
    if isinstance(first := await news.get(), Exception):
        raise first
    return StreamingResponse(lines(first), headers=_HEADERS, media_type="text/event-stream")


async def _next(news: asyncio.Queue[_T]) -> list[_T]:
    """The next item, or nothing if it takes long."""
    try:
        async with asyncio.timeout(_KEEP_ALIVE_SECONDS):
            return [await news.get()]
    except TimeoutError:
        return []


def _line(event: _Event) -> str:
    return f"data: {json.dumps(event, default=float)}\n\n"


class _Deltas:
    """The events of one transcript. Their deltas add up to the text of `done`."""

    def __init__(self, fields: Fields) -> None:
        self._fields, options = fields, fields.options
        self._restyler = Restyler(options.style, options.language)
        # The other styles depend on turns, which come only with the whole.
        self._waits = options.style != "verbatim" and bool(options.speakers)
        self._sent: list[TextWord] = []

    def add(self, passage: Passage) -> list[_Event]:
        return [] if self._waits else self._delta(self._restyler.add(passage))

    def finish(self, transcript: Transcript) -> list[_Event]:
        row, count = text_words(transcript), len(self._sent)
        if not count:
            events = [self._event(transcript.text, row)] if transcript.text else []
        elif text_of(row[:count]) == text_of(self._sent):
            events = self._delta(row[count:])
        else:  # The style was applied in parts, and what was sent stands.
            events = self._delta(self._restyler.flush())
            index = self._fields.options.vocabulary.index
            transcript = with_mentions(assembled(transcript, self._sent), index)
        body = json_body(transcript, self._fields)
        if self._fields.response_format == "diarized_json":
            events += body.pop("segments")
        # The client's type for this event has only a usage in tokens.
        body["duration"] = body.pop("usage")["seconds"]
        return [*events, {"type": "transcript.text.done", **body}]

    def _delta(self, row: list[TextWord]) -> list[_Event]:
        if not row:
            return []
        row = row if self._sent else opening(row)
        self._sent += row
        return [self._event(text_of(row), row)]

    def _event(self, text: str, row: list[TextWord]) -> _Event:
        event: _Event = {"type": "transcript.text.delta", "delta": text}
        if self._fields.wants_logprobs:
            event["logprobs"] = logprobs(row) or None
        return event
