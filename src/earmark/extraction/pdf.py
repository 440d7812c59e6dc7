"""The text of a PDF.

PDFium runs in a process of its own. It is not safe across threads, and a small PDF can unpack to
gigabytes, which only a limit on the whole process stops.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from subprocess import DEVNULL, PIPE
from time import monotonic

from earmark.errors import InputError, check_cancelled, needs_extra
from earmark.files import Warn, warn_of

MAX_PAGES = 2_000
MAX_SECONDS = 60
_SECONDS_BETWEEN_CHECKS = 0.1
MAX_MEMORY_BYTES = 1_000_000_000


def pdf_text(data: bytes, name: str, most_characters: int, warn: Warn | None = None) -> str:
    """Reading stops at the page that takes the text past `most_characters`."""
    with needs_extra("documents"):
        import pypdfium2  # noqa: F401
    worker = Path(__file__).with_name("pdf_worker.py")
    limits = map(str, (MAX_PAGES, most_characters, MAX_MEMORY_BYTES))
    command = [sys.executable, "-P", str(worker), *limits]
    process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    with process, ThreadPoolExecutor(1) as pool:
        reading, deadline = pool.submit(process.communicate, data), monotonic() + MAX_SECONDS
        try:
            while not wait([reading], _SECONDS_BETWEEN_CHECKS).done:
                check_cancelled()
                if monotonic() > deadline:
                    raise InputError(f"{name}: takes over {MAX_SECONDS} s to read")
        finally:
            process.kill()
    text = reading.result()[0].decode(errors="replace")
    if process.returncode:
        cause = text or f"damaged, or needs over {MAX_MEMORY_BYTES // 10**6:,} MB to read"
        raise InputError(f"{name}: {cause}")
    pages = text.split("\f")
    blank = sum(not any(map(str.isalpha, page)) for page in pages)
    if blank == len(pages):
        raise InputError(f"{name}: has no text; if it is a scan, run OCR on it first")
    if blank:
        warn_of(name, f"no text on {blank} of {len(pages)} pages; they may be scans", warn)
    # PDFium joins a word that is broken across lines, and marks where the hyphen stood.
    return "\n".join(pages).replace("\ufffe", "").replace("\x02", "")
