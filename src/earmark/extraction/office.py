"""The text of Word and PowerPoint files.

Both are zip archives of XML in which `t` elements hold the text and `p` elements the paragraphs.
Streaming those reaches text boxes, notes and diagrams, which python-docx and python-pptx pass
over, and never unpacks the pictures.
"""

import io
import re
import zipfile
import zlib
from typing import IO, NoReturn
from xml.parsers import expat

from earmark.errors import InputError

MAX_UNPACKED_BYTES = 64_000_000
_TEXT_PART = re.compile(
    r"word/(?:document|header|footer|footnotes|endnotes)\d*\.xml"
    r"|ppt/(?:slides/slide|notesSlides/notesSlide)\d+\.xml"
    r"|(?:word|ppt)/(?:diagrams/data|charts/chart)\d+\.xml"
)
BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "v": "\n", "tab": "\t", "noBreakHyphen": "-"}


def office_text(data: bytes, name: str) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = [part for part in archive.infolist() if _TEXT_PART.fullmatch(part.filename)]
            # Office uses only deflate. For other methods, zipfile does not bound the output.
            if not parts or any(part.compress_type > zipfile.ZIP_DEFLATED for part in parts):
                raise zipfile.BadZipFile
            # A part is never read past the size that it declares.
            if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                raise InputError(f"{name}: unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
            return "".join(_paragraphs(archive.open(part)) for part in sorted(parts, key=_order))
    except (
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        EOFError,
        LookupError,
        RuntimeError,
        ValueError,
    ) as error:
        raise InputError(
            f"{name}: not a Word or PowerPoint file, or damaged, or locked with a password"
        ) from error


def _order(part: zipfile.ZipInfo) -> tuple[bool, int, str]:
    """A sort key that puts the body first, and slide 2 before slide 10."""
    in_body = part.filename.startswith(("word/document", "ppt/slides/"))
    return not in_body, len(part.filename), part.filename


def _paragraphs(xml: IO[bytes]) -> str:
    text = io.StringIO()
    parser = expat.ParserCreate()
    is_moved_away = False  # A tracked move keeps the text in its old place too.

    def start(tag: str, _: dict[str, str]) -> None:
        nonlocal is_moved_away
        is_moved_away |= tag.endswith(":moveFrom")
        # `v` holds a chart's labels.
        is_text = tag.endswith((":t", ":v")) and not is_moved_away
        parser.CharacterDataHandler = text.write if is_text else None

    def end(tag: str) -> None:
        nonlocal is_moved_away
        is_moved_away &= not tag.endswith(":moveFrom")
        parser.CharacterDataHandler = None
        text.write(BREAKS.get(tag.rpartition(":")[2], ""))

    def refuse(*_: object) -> NoReturn:
        raise expat.ExpatError("Office declares no entities, and they could expand without bound")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartDoctypeDeclHandler = refuse
    with xml:
        while block := xml.read(1 << 20):
            parser.Parse(block)
    parser.Parse(b"", True)
    return text.getvalue()
