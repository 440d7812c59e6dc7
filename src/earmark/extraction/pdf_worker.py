"""Run by pdf.py. Reads a PDF from stdin and prints its text, or the error with exit status 1.

It imports nothing of Earmark's, so that it starts quickly and small.
"""

import sys
from contextlib import suppress
from typing import NoReturn


def main(most_pages: int, most_characters: int, most_bytes: int) -> None:
    import pypdfium2

    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS may refuse, or a lower limit may hold.
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    pages = []
    try:
        document = pypdfium2.PdfDocument(sys.stdin.buffer.read())
        if len(document) > most_pages:
            _fail(f"has over {most_pages:,} pages")
        for page in document:
            pages.append(page.get_textpage().get_text_range().replace("\f", "\n"))
            page.close()
            if (most_characters := most_characters - len(pages[-1])) < 0:
                break
    except pypdfium2.PdfiumError as error:
        locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        _fail("is locked with a password" if locked else "not a PDF, or damaged")
    sys.stdout.buffer.write("\f".join(pages).encode(errors="replace"))


def _fail(cause: str) -> NoReturn:
    sys.stdout.write(cause)
    sys.exit(1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
