"""The page at `/`, in Chromium."""
# ruff: noqa: F811

import io
import json
import sys
from pathlib import Path

import docx
import pptx
import pytest
from playwright.sync_api import expect

from earmark.transcript import Correction, Transcript, Word, segment
from tests.browser import browser, page  # noqa: F401
from tests.server.fakes import Dialogue, Echo, Fixed, Scripted, recording, running, until

pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)

CALL = recording()


@pytest.fixture(scope="module")
def url():
    with running(Scripted()) as address:
        yield address


def drop(page, name, content):
    """As from a file manager, onto no zone in particular."""
    files = page.evaluate_handle(
        """([name, hex]) => {
            const files = new DataTransfer();
            const bytes = Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
            files.items.add(new File([bytes], name));
            return files;
        }""",
        [name, content.hex()],
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": files})


def transcribe(page, url, terms="", file=CALL):
    page.goto(url)
    drop(page, *file)
    page.fill("#terms", terms)
    page.click("#start")


def downloads(page):
    saved = {}
    for link in page.locator("#downloads a").all():
        with page.expect_download() as download:
            link.click()
        saved[download.value.suggested_filename] = Path(download.value.path()).read_bytes()
    return saved


def saying(words, **more):
    text = " ".join(word.text for word in words)
    return Fixed(Transcript(text, words, segment(words), language="en", **more))


def test_corrections_are_marked_words_play_and_every_format_downloads(page, url):
    transcribe(page, url, "Kessaryn\nDravonyx Labs\nQ")
    expect(page.locator("mark")).to_have_text(["Kessaryn", "Dravonyx Labs"])
    expect(page.locator("#corrections del")).to_have_text(["Kesserin", "Dravonix labs"])
    expect(page.locator("#summary")).to_have_text("0:05 · 10 words · 2 corrections")
    expect(page.locator("#notes")).to_have_text("Skipped “Q”: too short")

    page.evaluate("player.playbackRate = 0.1")
    page.get_by_text("bought").click()
    expect(page.locator(".playing")).to_have_text("bought")
    until(lambda: page.evaluate("player.played.length"))
    assert page.evaluate("player.pause(), player.played.start(0)") == pytest.approx(2.85, abs=0.05)

    saved = downloads(page)
    document = docx.Document(io.BytesIO(saved.pop("call.docx")))
    assert "Kessaryn" in " ".join(paragraph.text for paragraph in document.paragraphs)
    assert set(saved) == {f"call.{kind}" for kind in ("txt", "json", "srt", "vtt", "tsv")}
    assert all(b"Kessaryn" in content for content in saved.values())
    assert json.loads(saved["call.json"])["corrections"][1]["term"] == "Dravonyx Labs"


def test_speakers_are_offered_shown_as_turns_and_downloaded(page):
    system = Dialogue()
    with running(system) as url:
        transcribe(page, url)
        expect(page.locator("#transcript")).to_contain_text("Kesserin")
        assert page.locator(".speaker").count() == 0
        page.get_by_label("Speakers").select_option("Detect")
        page.click("#start")
        expect(page.locator(".speaker")).to_have_text(["Speaker 1", "Speaker 2"])
        expect(page.locator(".speaker + div p").last).to_have_text("We bought Dravonix labs today.")
        expect(page.locator("#summary")).to_contain_text("2 speakers")
        saved = downloads(page)
        page.get_by_label("Speakers").select_option("3")
        page.click("#start")
        until(lambda: len(system.requests) == 3)
    assert [request.speakers for request in system.requests] == [None, "auto", 3]
    assert [line.split()[1::6] for line in saved["call.rttm"].decode().splitlines()] == [
        ["call", "Speaker_1"],
        ["call", "Speaker_2"],
    ]
    assert b"<v Speaker 2>We bought" in saved["call.vtt"]


def test_the_style_is_readable_unless_verbatim_is_chosen(page):
    said = "Um, sales rose twenty two percent in Zürich."
    with running(saying([Word(w, n / 2, n / 2 + 0.4) for n, w in enumerate(said.split())])) as url:
        transcribe(page, url)
        expect(page.locator("#transcript p")).to_have_text("Sales rose 22% in Zürich.")
        assert downloads(page)["call.txt"].decode() == "Sales rose 22% in Zürich.\n"
        page.get_by_label("Style").select_option("Verbatim")
        page.click("#start")
        expect(page.locator("#transcript p")).to_have_text(said)


def test_a_suggestion_shows_its_time_and_probability_and_plays(page):
    with running(Dialogue()) as url:
        transcribe(page, url)
        expect(page.locator("#suggestions button")).to_have_text(["0:03 bought → Bort? 42%"])
    expect(page.locator(".doubted")).to_have_text(["bought"])
    page.evaluate("player.playbackRate = 0.1")
    page.click("#suggestions button")
    until(lambda: page.evaluate("player.played.length"))
    assert page.evaluate("player.pause(), player.played.start(0)") == pytest.approx(2.85, abs=0.05)


def test_when_two_talk_at_once_a_change_is_marked_in_the_right_turn_and_names_stay_text(page):
    markup = "<img src=x onerror=alert(1)>"
    turns = {"Ana": "We asked Exane first.", markup: "Call Sify about that."}
    words = [
        Word(word, n, n + 0.9, speaker=name)
        for name, said in turns.items()
        for n, word in enumerate(said.split())
    ]
    corrections = [Correction("Exane", "exam", 2, 2.9), Correction("Sify", "sci-fi", 1, 1.9)]
    doubted = [Correction(markup, "that", 3, 3.9)]
    with running(saying(words, corrections=corrections, suggestions=doubted)) as url:
        transcribe(page, url)
        expect(page.locator(".speaker")).to_have_text(list(turns))
    expect(page.locator("#transcript p")).to_have_text(list(turns.values()))
    expect(page.locator("mark")).to_have_text(["Exane", "Sify"])
    expect(page.locator(".doubted")).to_have_text(["that."])
    expect(page.locator("#suggestions button")).to_have_text([f"0:03 that → {markup}?"])
    assert page.locator("main img").count() == 0


def test_without_the_documents_extra_the_page_works_and_says_how_to_get_docx(
    page, url, monkeypatch
):
    for name in [name for name in sys.modules if name.partition(".")[0] == "docx"]:
        monkeypatch.setitem(sys.modules, name, None)
    transcribe(page, url)
    expect(page.locator("#downloads a")).to_have_text(["txt", "json", "srt", "vtt", "tsv"])
    page.get_by_role("button", name="docx").click()
    expect(page.locator("#notes")).to_contain_text("pip install '.[documents]'")


def test_dropped_slides_and_lists_add_their_terms(page, url, tmp_path):
    slides = pptx.Presentation()
    slide = slides.slides.add_slide(slides.slide_layouts[1])
    slide.placeholders[1].text = "This year we completed the purchase of Dravonyx Labs."
    slides.save(tmp_path / "deck.pptx")
    page.goto(url)
    page.fill("#terms", "Exane")
    drop(page, "deck.pptx", (tmp_path / "deck.pptx").read_bytes())
    drop(page, "broken.pdf", b"not a document")
    drop(page, "list.csv", "Term;Sounds like\r\nEXANE;\r\nNestlé;nest lay\r\n".encode("cp1252"))
    expect(page.locator("#terms")).to_have_value("Exane\nDravonyx Labs\nNestlé | nest lay")
    expect(page.locator("#term-notes .warning")).to_contain_text("broken.pdf: ")
    drop(page, *CALL)
    page.click("#start")
    expect(page.locator("mark")).to_have_text(["Dravonyx Labs"])


def test_names_and_terms_stay_text_and_a_system_without_times_has_no_subtitles(page):
    markup = "<img src=x onerror=alert(1)>"
    with running(Echo(), ["Sify"]) as url:
        transcribe(page, url, markup, (f"{markup}.wav", CALL[1]))
        expect(page.locator("#transcript")).to_have_text(f"440; {markup}; Sify")
    expect(page.locator("#title")).to_have_text(f"{markup}.wav")
    expect(page.locator("#term-count")).to_have_text("1 term + 1 from the server")
    expect(page.locator("#downloads a")).to_have_text(["txt", "json", "docx"])
    assert page.locator("main img").count() == 0


def test_problems_are_shown_and_the_page_stays_usable(page):
    with running(Scripted(), key="sesame", max_bytes=200_000) as url:
        page.goto(url)
        for file, key, message in [
            (None, "", "Choose a recording first."),
            (CALL, "", "Enter this server's API key."),
            (CALL, "sésame€", "Enter this server's API key."),
            (("notes.mp3", b"minutes"), "sesame", "notes.mp3: not a recording"),
            (recording(7), "sesame", "call.wav: over 200 kB, the limit"),
        ]:
            if file:
                drop(page, *file)
            page.fill("#key", key)
            page.click("#start")
            expect(page.locator("#problem")).to_contain_text(message)
        drop(page, *CALL)
        page.click("#start")
        expect(page.locator("#transcript")).to_contain_text("Kesserin")


def test_a_long_job_shows_its_progress_and_can_be_cancelled(page):
    system = Scripted()
    system.open.clear()
    with running(system) as url:
        transcribe(page, url)
        expect(page.locator("#progress")).to_have_js_property("value", 0.25)
        page.click("#cancel")
        page.click("#start")
        until(lambda: len(system.requests) == 2)  # There is one lane, so the first job stopped.
        system.open.set()
        expect(page.locator("#transcript")).to_contain_text("Kesserin")
