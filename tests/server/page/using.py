"""What a person does on the page, and transcripts to do it to."""

import json
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

from playwright.sync_api import expect

from earmark.transcript import Correction, Transcript, Word, segment
from tests.server import serving
from tests.server.fakes import Fixed, Scripted, recording, running

expect.set_options(timeout=20_000)

AXE = Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js"
CALL = recording()
DROP = """([name, hex]) => {
    const dataTransfer = new DataTransfer();
    const bytes = Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
    dataTransfer.items.add(new File([bytes], name, { lastModified: 0 }));
    const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.querySelector("h1").dispatchEvent(event);
}"""
BOX = """([text, nth]) => {
    const places = [...document.querySelectorAll("#transcript p")].flatMap(({ firstChild }) => {
        const found = firstChild.textContent.matchAll(new RegExp(RegExp.escape(text), "g"));
        return [...found].map(({ index }) => [firstChild, index]);
    });
    const [[node, index], range] = [places[nth], new Range()];
    range.setStart(node, index);
    range.setEnd(node, index + text.length);
    node.parentElement.scrollIntoView({ block: "nearest" });
    return range.getClientRects()[0].toJSON();
}"""
MARKED = """(kind) => [...CSS.highlights.get(kind) ?? []].map(
    (range) => range.startContainer.data.slice(range.startOffset, range.endOffset)
)"""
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


SPOKEN = [
    "Welcome to Kessarin. We sell Zyntara here.",
    "Is Kessarin's plan sound?",
    "Yes, Corvia likes Kessarin-made tools.",
]
TALK = transcript_of(
    timed(
        *zip(["Speaker 1", "Speaker 2", "Speaker 1"], SPOKEN, strict=True),
        doubtful=("plan", "tools."),
    ),
    corrections=[Correction("Zyntara", "sin terra", 1.25, 1.45, 0.8)],
    suggestions=[Correction("Quorvia", "Corvia", 3, 3.2, 0.4)],
)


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
    """Open a transcript, with the caret at its start."""
    transcribe(page, url, terms)
    expect(page.locator("#saved")).to_have_text("Saved")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def box(page, text, nth=0):
    """Where some text of the transcript is on the screen."""
    return page.evaluate(BOX, [text, nth])


def click(page, text, nth=0, *, at=0.5, count=1):
    """`at` is the share of the text's width that lies to the left of the pointer."""

    def clicking(place):
        x, y = place["x"] + place["width"] * at, place["y"] + place["height"] / 2
        page.mouse.click(x, y, click_count=count)

    pointing(lambda: [box(page, text, nth)], clicking)


def drag(page, first, last):
    def dragging(start, end):
        page.mouse.move(start["left"] + 1, start["y"] + 8)
        page.mouse.down()
        page.mouse.move(end["right"] - 1, end["y"] + 8, steps=2)
        page.mouse.up()

    pointing(lambda: [box(page, first), box(page, last)], dragging)


def pointing(places, act):
    """Act at these places, and again if a panel that came or went has moved them meanwhile."""
    act(*(before := places()))
    if (after := places()) != before:
        act(*after)


def retype(page, text, old=None, nth=0):
    """Type over a word, by default the first."""
    click(page, old or lines(page).first.text_content().split()[0], nth, count=2)
    page.keyboard.type(text)


def selected(page):
    return page.evaluate("getSelection().toString()")


def marked(page, kind):
    """The texts that have a highlight, such as `corrected`."""
    return page.evaluate(MARKED, kind)


def stored(page):
    return json.loads(downloaded(page, ".json")[1])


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
