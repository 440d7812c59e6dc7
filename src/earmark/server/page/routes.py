"""What the page asks of the server."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData

from earmark.audio import Recording
from earmark.audio.containers import encode_blocks
from earmark.errors import InputError
from earmark.extraction import MAX_DOCUMENT_BYTES
from earmark.files import read_bytes
from earmark.recognition.options import Options
from earmark.server.fields import on_top
from earmark.server.forms import Upload
from earmark.server.page import lists
from earmark.server.page.editable import editable
from earmark.server.page.worker import DOCUMENTS, EDITS
from earmark.server.replies import json_response
from earmark.server.work import WorkQueue, while_wanted
from earmark.transcript import Transcript, formats
from earmark.transcript.formats import stored
from earmark.vocabulary import Vocabulary

# Every browser plays MP3, and seeks in it exactly if the rate is constant. This is 18 MB an hour.
_PLAYABLE = ("mp3", "libmp3lame", 40_000)


def actions(queue: WorkQueue, vocabulary: Vocabulary) -> APIRouter:
    routes = APIRouter(prefix="/page")
    _add_jobs(routes, queue, vocabulary)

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
    answer_with("/export", _export, EDITS.thread)
    answer_with("/playable", _playable, ThreadPoolExecutor(1, "playable"), queue.max_upload_bytes)
    return routes


def _add_jobs(routes: APIRouter, queue: WorkQueue, vocabulary: Vocabulary) -> None:
    shares_done: dict[str, float] = {}

    @routes.post("/jobs/{job}")
    async def transcribe(job: str, request: Request) -> Response:
        """The page names the job, so that it can ask how far along it is."""

        def progress(seconds: float, total: float | None) -> None:
            if total:
                shares_done[job] = min(seconds / total, 1)

        def read(form: FormData) -> tuple[Options, list[str]]:
            typed = lists.typed_list(str(form.get("terms", "")))
            terms, warnings = on_top(typed, vocabulary), list(typed.warnings)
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


def _open(form: FormData) -> Response:
    with _saved(Upload(form)) as path:
        return EDITS.call(_opened, path)


def _opened(path: Path) -> Response:
    warnings: list[str] = []
    data = read_bytes(path, stored.MAX_BYTES + 1)
    return _for_editor(stored.from_json(Transcript, data, str(path), warnings.append), warnings)


def _export(form: FormData) -> Response:
    upload, format = Upload(form), str(form.get("format", "txt"))
    with _saved(upload) as path:
        return EDITS.call(_exported, path, format, PurePath(upload.name).stem)


def _exported(path: Path, format: str, stem: str) -> Response:
    content = formats.encoded(Transcript.read(path), format, stem=stem)
    return Response(content, media_type="application/octet-stream")


def _playable(form: FormData) -> Response:
    """The sound that was transcribed, all tracks mixed, on the transcript's clock."""
    blocks = Recording(Upload(form).as_file()).blocks()
    return Response(encode_blocks(blocks, *_PLAYABLE), media_type="audio/mpeg")


@contextmanager
def _saved(upload: Upload) -> Iterator[Path]:
    """A private copy, which errors call by the upload's name."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "transcript.json"
        path.write_bytes(upload.read())
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), upload.name)) from None
