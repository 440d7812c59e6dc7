"""Reading a request's body within limits. A form's file goes to disk as it arrives."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request

from earmark.server.refusals import RefusalError

# Each field takes tens of microseconds to parse, so their number is limited too.
MAX_KEYWORDS = 10_000
MAX_TEXT_BYTES = 2_000_000
REFERENCES = "known_speaker_references"
# Room for OpenAI's most, four of 10 s, as 24-bit stereo WAV at 48 kHz in base64: 15.4 MB.
MAX_REFERENCE_BYTES = 20_000_000
_MAX_FIELDS = MAX_KEYWORDS + 100
_MAX_FILE_BYTES_IN_MEMORY = 2**20
# Without a timeout, a stalled client would hold its place in the queue forever.
_STALL_TIMEOUT_SECONDS = 60.0


async def read_body(request: Request, max_bytes: int) -> bytes:
    _check_size(int(request.headers.get("content-length", 0)), max_bytes)
    return b"".join([chunk async for chunk in _chunks(request, max_bytes)])


async def _chunks(request: Request, max_bytes: int) -> AsyncGenerator[bytes, None]:
    size = 0
    try:
        async with aclosing(request.stream()) as chunks:
            while chunk := await asyncio.wait_for(anext(chunks, b""), _STALL_TIMEOUT_SECONDS):
                _check_size(size := size + len(chunk), max_bytes)
                yield chunk
    except TimeoutError:
        raise RefusalError("the upload stalled", 408) from None


@asynccontextmanager
async def read_form(request: Request, max_bytes: int) -> AsyncIterator[FormData]:
    _check_size(int(request.headers.get("content-length", 0)), max_bytes)
    content_type, options = parse_options_header(request.headers.get("content-type"))
    if not content_type.startswith(b"multipart/form-data"):
        raise RefusalError("send the file and its fields as multipart/form-data", param="file")
    if b"boundary" not in options:
        raise _malformed("its content type has no boundary")
    reader = _FormReader()
    try:
        yield await reader.read(request, options[b"boundary"], max_bytes)
    finally:
        with suppress(OSError):  # Closing flushes the file, which fails again on a full disk.
            await run_in_threadpool(reader.file.close)


class _FormReader:
    """Builds a form of text fields and at most one file from python-multipart's callbacks.

    Starlette's `Request.form` does not limit the total text, give a field's bytes, or notice a
    truncated body. python-multipart's `FormParser` does not close the file of a failed upload.
    """

    def __init__(self) -> None:
        self.file = cast(BinaryIO, SpooledTemporaryFile(_MAX_FILE_BYTES_IN_MEMORY))  # noqa: SIM115
        self._items: list[tuple[str, str | UploadFile]] = []
        self._headers: list[tuple[bytearray, bytearray]] = []
        self._text, self._text_bytes, self._reference_bytes = bytearray(), 0, 0
        self._header_bytes = 0
        self._has_file = self._is_complete = False

    async def read(self, request: Request, boundary: bytes, max_bytes: int) -> FormData:
        try:
            parser = MultipartParser(
                boundary,
                {
                    "on_header_begin": lambda: self._headers.append((bytearray(), bytearray())),
                    "on_header_field": lambda data, i, j: self._headers[-1][0].extend(data[i:j]),
                    "on_header_value": lambda data, i, j: self._headers[-1][1].extend(data[i:j]),
                    "on_headers_finished": self._start_part,
                    "on_part_data": lambda data, i, j: self._write(data[i:j]),
                    "on_part_end": self._end_part,
                    "on_end": self._end_form,
                },
            )
            async with aclosing(_chunks(request, max_bytes)) as chunks:
                async for chunk in chunks:
                    await run_in_threadpool(parser.write, chunk)  # It may write to the disk.
            parser.finalize()
        except FormParserError:
            raise _malformed("it is not valid multipart data") from None
        except OSError as error:
            message = f"the server cannot store the upload: {error.strerror}"
            raise RefusalError(message, 507) from None
        if not self._is_complete:
            raise _malformed("it ends before its closing boundary")
        return FormData(self._items)

    def _start_part(self) -> None:
        self._header_bytes += sum(len(name) + len(value) for name, value in self._headers)
        if self._header_bytes > MAX_TEXT_BYTES:
            raise _malformed(f"its parts' headers are over {MAX_TEXT_BYTES // 10**6} MB")
        headers = {bytes(name).lower(): bytes(value) for name, value in self._headers}
        _, options = parse_options_header(headers.get(b"content-disposition"))
        if b"name" not in options:
            raise _malformed("a part has no name")
        self._name, self._filename = _decode(options[b"name"]), options.get(b"filename")
        self._headers, self._text = [], bytearray()
        self._count_text(options[b"name"])
        if self._filename is not None:
            if self._name.startswith(REFERENCES):
                message = f"{REFERENCES}[] takes data URLs, not uploaded files"
                raise RefusalError(message, param=REFERENCES)
            if self._has_file:
                raise _malformed("it has more than one file")
            self._has_file = True

    def _write(self, data: bytes) -> None:
        if self._filename is not None:
            self.file.write(data)
            return
        if self._name.startswith(REFERENCES):
            self._count_reference(data)
        else:
            self._count_text(data)
        self._text += data

    def _count_reference(self, data: bytes) -> None:
        self._reference_bytes += len(data)
        if self._reference_bytes > MAX_REFERENCE_BYTES:
            limit = MAX_REFERENCE_BYTES // 10**6
            raise over_limit(f"{REFERENCES}[] are over {limit} MB in all, which is the limit")

    def _count_text(self, data: bytes) -> None:
        self._text_bytes += len(data)
        if self._text_bytes > MAX_TEXT_BYTES:
            raise over_limit(f"the text is over {MAX_TEXT_BYTES // 10**6} MB, which is the limit")

    def _end_part(self) -> None:
        if len(self._items) == _MAX_FIELDS:
            raise too_many_keywords()
        value: str | UploadFile
        if self._filename is not None:
            self.file.seek(0)
            value = UploadFile(self.file, filename=_decode(self._filename))
        elif self._name == "prompt":
            # It may be a saved file in any encoding, so its bytes are kept.
            value = self._text.decode(errors="surrogateescape")
        else:
            value = _decode(self._text)
        self._items.append((self._name, value))

    def _end_form(self) -> None:
        self._is_complete = True


class Upload:
    """A form's file. Its name is used for messages and its suffix, and never as a path."""

    def __init__(self, form: FormData) -> None:
        given = form.get("file")
        if not isinstance(given, UploadFile):
            raise RefusalError(
                "file must be an uploaded file, as with curl -F file=@call.mp3", param="file"
            )
        self.name = (given.filename or "file")[-200:]
        self.read, self.seek, self.tell = given.file.read, given.file.seek, given.file.tell

    def seekable(self) -> bool:
        return True

    def as_file(self) -> BinaryIO:
        return cast(BinaryIO, self)


def too_many_keywords() -> RefusalError:
    return over_limit(
        f"more than {MAX_KEYWORDS:,} keywords; send a longer list as the prompt, a term a line"
    )


def _decode(data: bytes | bytearray) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _malformed(reason: str) -> RefusalError:
    return RefusalError(f"the form cannot be read: {reason}")


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise over_limit(f"the upload is over {max_bytes / 10**6:,.0f} MB, which is the limit")


def over_limit(message: str) -> RefusalError:
    # Close the connection, because some clients send the whole body before they read the answer.
    return RefusalError(message, 413, code="too_large", headers={"Connection": "close"})
