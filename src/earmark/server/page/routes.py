"""What the page asks of the server."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import asdict

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData

from earmark.audio import Recording
from earmark.audio.containers import encode_blocks
from earmark.extraction import MAX_DOCUMENT_BYTES
from earmark.recognition.options import Options
from earmark.server.forms import Upload
from earmark.server.lists.store import lists_of
from earmark.server.page import lists
from earmark.server.page.editable import Held, editable, paragraph_starts, transcript_of
from earmark.server.page.spellings import near_spellings
from earmark.server.page.worker import DOCUMENTS, EDITS, Worker
from earmark.server.replies import json_response
from earmark.server.work import WorkQueue, while_wanted
from earmark.transcript import Transcript, formats
from earmark.transcript.formats import stored
from earmark.transcript.introductions import introductions
from earmark.transcript.naming import spellings_of

# Every browser plays MP3, and seeks in it exactly if the rate is constant. This is 18 MB an hour.
_PLAYABLE = ("mp3", "libmp3lame", 40_000)


def actions(queue: WorkQueue) -> APIRouter:
    routes = APIRouter(prefix="/page")
    _add_jobs(routes, queue)

    def answer_with(
        path: str,
        work: Callable[[FormData], Response],
        thread: Executor,
        max_bytes: int = MAX_DOCUMENT_BYTES,
    ) -> None:
        @routes.post(path)
        async def answer(request: Request) -> Response:
            async with queue.admitted(request, max_bytes) as form:
                return await while_wanted(request, thread, lambda: work(form))

    answer_with("/terms", _terms, DOCUMENTS.thread)
    answer_with("/lines", _lines, EDITS.thread)
    answer_with("/learn", _learn, EDITS.thread)
    answer_with("/open", _open, EDITS.thread)
    answer_with("/spellings", _spellings, EDITS.thread)
    answer_with("/export", _about_held(_exported, EDITS), EDITS.thread)
    answer_with("/paragraphs", _about_held(_paragraphs, EDITS), EDITS.thread)
    # Nobody waits for these, so they must not hold up a download.
    answer_with("/names", _about_held(_names, DOCUMENTS), DOCUMENTS.thread)
    answer_with("/playable", _playable, ThreadPoolExecutor(1, "playable"), queue.max_upload_bytes)
    return routes


def _add_jobs(routes: APIRouter, queue: WorkQueue) -> None:
    shares_done: dict[str, float] = {}

    @routes.post("/jobs/{job}")
    async def transcribe(job: str, request: Request) -> Response:
        """The page names the job, so that it can ask how far along it is."""

        def progress(seconds: float, total: float | None) -> None:
            if total:
                shares_done[job] = min(seconds / total, 1)

        def read(form: FormData) -> tuple[Options, list[str]]:
            typed = lists.typed_list(str(form.get("terms", "")))
            terms, warnings = lists_of(request).vocabulary(None, typed)
            speakers, style = form.get("speakers") or None, str(form.get("style", "verbatim"))
            return Options.of(terms, progress=progress, speakers=speakers, style=style), warnings

        try:
            async with queue.admitted(request) as form:
                options, warnings = await queue.prepare(request, lambda: read(form))
                transcript = await queue.recognize(request, Upload(form), options)
        finally:
            shares_done.pop(job, None)
        return await run_in_threadpool(_for_editor, transcript, warnings)

    @routes.get("/jobs/{job}")
    async def share_done(job: str) -> float | None:
        return shares_done.get(job)


def _for_editor(transcript: Transcript, warnings: list[str]) -> Response:
    return json_response(editable(transcript) | {"warnings": warnings + transcript.warnings})


def _terms(form: FormData) -> Response:
    upload = Upload(form)
    return json_response(DOCUMENTS.call(lists.terms_in_file, upload.read(), upload.name))


def _lines(form: FormData) -> Response:
    return json_response(EDITS.call(lists.checked, str(form.get("terms", ""))))


def _learn(form: FormData) -> Response:
    draft, edited, terms = (str(form.get(name, "")) for name in ("draft", "edited", "terms"))
    return json_response({"terms": EDITS.call(lists.learnt, draft, edited, terms)})


def _spellings(form: FormData) -> Response:
    names = ("text", "wrong", "right", "terms", "language")
    return json_response(EDITS.call(near_spellings, *(str(form.get(name, "")) for name in names)))


def _open(form: FormData) -> Response:
    upload = Upload(form)
    return EDITS.call(_opened, upload.read(), upload.name)


def _opened(data: bytes, name: str) -> Response:
    warnings: list[str] = []
    return _for_editor(stored.from_json(Transcript, data, name, warnings.append), warnings)


def _about_held(
    answer: Callable[[Held, dict[str, str]], Response], worker: Worker
) -> Callable[[FormData], Response]:
    """For a form whose file is a transcript as the editor holds it, beside fields of text."""

    def work(form: FormData) -> Response:
        fields = {name: value for name, value in form.items() if isinstance(value, str)}
        return worker.call(_answered, answer, Upload(form).read(), fields)

    return work


def _answered(
    answer: Callable[[Held, dict[str, str]], Response], data: bytes, fields: dict[str, str]
) -> Response:
    return answer(Held.read(data), fields)


def _exported(held: Held, fields: dict[str, str]) -> Response:
    transcript = transcript_of(held, _listed(fields))
    layout = formats.Layout(timestamps=fields.get("timestamps") == "true")
    content = formats.encoded(transcript, fields.get("format", "txt"), layout, fields.get("stem"))
    return Response(content, media_type="application/octet-stream")


def _paragraphs(held: Held, _: dict[str, str]) -> Response:
    return json_response(paragraph_starts(held))


def _names(held: Held, fields: dict[str, str]) -> Response:
    return json_response([*map(asdict, introductions(transcript_of(held), _listed(fields)))])


def _listed(fields: dict[str, str]) -> tuple[str, ...]:
    return spellings_of(lists.typed_list(fields.get("terms", "")))


def _playable(form: FormData) -> Response:
    """The sound that was transcribed, all tracks mixed, on the transcript's clock."""
    blocks = Recording(Upload(form).as_file()).blocks()
    return Response(encode_blocks(blocks, *_PLAYABLE), media_type="audio/mpeg")
