"""What a person does on the page, and transcripts to do it to."""

from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

from playwright.sync_api import expect

from earmark.transcript import Transcript, Word, segment
from tests.server import serving
from tests.server.fakes import Fixed, Scripted, recording, running

expect.set_options(timeout=20_000)

CALL = recording()
DROP = """([name, hex]) => {
    const dataTransfer = new DataTransfer();
    const bytes = Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
    dataTransfer.items.add(new File([bytes], name, { lastModified: 0 }));
    const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.querySelector("h1").dispatchEvent(event);
}"""
COUNT_STORED = """async () => {
    const storage = await import("./page/assets/storage.js");
    const names = ["shelf", "transcripts", "recordings", "takes"];
    const keys = await Promise.all(names.map(storage.keys));
    return keys.flat().length + localStorage.length + sessionStorage.length;
}"""


def timed(*turns, doubtful=()):
    """Words of a quarter of a second each, from pairs of a speaker and what they said."""
    said = [(speaker, text) for speaker, turn in turns for text in turn.split()]
    return [
        Word(text, n / 4, n / 4 + 0.2, 0.3 if text in doubtful else 0.9, speaker)
        for n, (speaker, text) in enumerate(said)
    ]


def transcript_of(words, **more):
    text = " ".join(word.text for word in words)
    return Transcript(text, words, segment(words), language="en", **more)


def saying(words, **more):
    return Fixed(transcript_of(words, **more))


def visit(page, url):
    page.goto(url)
    page.wait_for_selector("main:not([aria-busy])")


def drop(page, name, content):
    """As from a file manager, onto no zone in particular."""
    page.evaluate(DROP, [name, content.hex()])


def transcribe(page, url, terms="", file=CALL):
    visit(page, url)
    drop(page, *file)
    page.fill("#terms", terms)
    page.click("#start")


def edit(page, url, terms=""):
    """Open a transcript, with the keyboard on its first word."""
    transcribe(page, url, terms)
    expect(page.locator("#saved")).to_have_text("Saved")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def retype(page, text):
    page.keyboard.press("Enter")
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")


def delete_everything(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#delete-all")


def lines(page):
    return page.locator("#transcript p")


def offered_formats(page):
    hints = page.locator("#downloads button:not([hidden]) small").all_text_contents()
    return [hint.removeprefix(".") for hint in hints if hint]


def downloaded(page, label):
    page.click("#download-menu summary")
    with page.expect_download() as download:
        page.locator("#downloads button", has_text=label).click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def downloads(page):
    return dict(downloaded(page, f".{format}") for format in offered_formats(page))


@contextmanager
def restarted(url):
    """A new server at the address of one that has stopped."""
    listen = serving.listen
    with ExitStack() as stack:
        with patch.object(serving, "listen", lambda host, _: listen(host, urlsplit(url).port)):
            stack.enter_context(running(Scripted()))
        yield
