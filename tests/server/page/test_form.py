"""From a recording and a list to a transcript on the page, in Chromium."""

import io
import json
import sys

import docx
import openpyxl
import pptx
import pytest
from playwright.sync_api import expect

from earmark.server.page.worker import Worker
from earmark.transcript import Correction, Word
from tests.media import media, tone
from tests.server.fakes import Dialogue, Echo, Scripted, recording, running, until
from tests.server.page.using import (
    CALL,
    click,
    downloaded,
    downloads,
    drop,
    marked,
    offered_formats,
    saying,
    timed,
    transcribe,
    visit,
)

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def url():
    with running(Scripted()) as address:
        yield address


def test_corrections_are_marked_words_play_and_every_format_downloads(page, url):
    transcribe(page, url, "Kessaryn\nDravonyx Labs\nQ")
    until(lambda: marked(page, "corrected") == ["Kessaryn", "Dravonyx Labs"])
    expect(page.locator("#corrections del")).to_have_text(["Kesserin", "Dravonix labs"])
    expect(page.locator("#summary")).to_have_text("0:05 · 10 words · 2 corrections")
    expect(page.locator("#notes")).to_have_text("Skipped “Q”: too short")

    expect(page.locator("#player")).to_have_js_property("duration", 5)
    page.evaluate("player.playbackRate = 0.1")
    click(page, "bought")
    page.keyboard.press("Escape")
    until(lambda: marked(page, "playing") == ["bought"])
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
        page.get_by_label("Speakers", exact=True).select_option("Detect")
        page.click("#start")
        expect(page.locator(".speaker")).to_have_text(["Speaker 1", "Speaker 2"])
        expect(page.locator("#transcript p").last).to_have_text("We bought Dravonix labs today.")
        expect(page.locator("#summary")).to_contain_text("2 speakers")
        saved = downloads(page)
        page.get_by_label("Speakers", exact=True).select_option("3")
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
        assert downloaded(page, ".txt")[1].decode() == "Sales rose 22% in Zürich.\n"
        page.get_by_label("Style").select_option("Verbatim")
        page.click("#start")
        expect(page.locator("#transcript p")).to_have_text(said)


def test_a_suggestion_shows_its_time_and_probability_and_plays_in_context(page):
    with running(Dialogue()) as url:
        transcribe(page, url)
        expect(page.locator("#suggestions button")).to_have_text(["0:03 bought → Bort? 42%"])
    assert marked(page, "suggested") == ["bought"]
    page.evaluate("player.playbackRate = 0.1")
    page.click("#suggestions button")
    until(lambda: page.evaluate("player.played.length"))
    assert page.evaluate("player.pause(), player.played.start(0)") == pytest.approx(1.85, abs=0.05)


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
    until(lambda: marked(page, "corrected") == ["Exane", "Sify"])
    assert marked(page, "suggested") == ["that"]
    expect(page.locator("#suggestions button")).to_have_text([f"0:03 that → {markup}?"])
    assert page.locator("main img").count() == 0


def test_without_the_documents_extra_the_page_works_and_says_how_to_get_docx(
    page, url, monkeypatch
):
    for name in [name for name in sys.modules if name.partition(".")[0] == "docx"]:
        monkeypatch.setitem(sys.modules, name, None)
    # The package is missing only from this process.
    monkeypatch.setattr(Worker, "call", lambda self, function, *given: function(*given))
    transcribe(page, url)
    page.click("#download-menu summary")
    page.get_by_role("button", name="docx").click()
    expect(page.locator("#alert")).to_contain_text("pip install '.[documents]'")
    assert b"Kesserin" in downloaded(page, ".txt")[1]


def test_dropped_slides_and_lists_add_their_terms(page, url, tmp_path):
    slides = pptx.Presentation()
    slide = slides.slides.add_slide(slides.slide_layouts[1])
    slide.placeholders[1].text = "This year we completed the purchase of Dravonyx Labs."
    slides.save(tmp_path / "deck.pptx")
    visit(page, url)
    page.fill("#terms", "Exane")
    drop(page, "deck.pptx", (tmp_path / "deck.pptx").read_bytes())
    drop(page, "broken.pdf", b"not a document")
    drop(page, "list.csv", "Term;Sounds like\r\nEXANE;\r\nNestlé;nest lay\r\n".encode("cp1252"))
    expect(page.locator("#terms")).to_have_value("Exane\nDravonyx Labs\nNestlé | nest lay")
    expect(page.locator("#term-notes .warning")).to_contain_text(
        ["list.csv: not Unicode", "broken.pdf: "]
    )
    drop(page, *CALL)
    page.click("#start")
    until(lambda: marked(page, "corrected") == ["Dravonyx Labs"])


def test_names_and_terms_stay_text_and_a_system_without_times_has_no_subtitles(page):
    markup = "<img src=x onerror=alert(1)>"
    with running(Echo(), ["Sify"]) as url:
        transcribe(page, url, markup, (f"{markup}.wav", CALL[1]))
        expect(page.locator("#transcript")).to_have_text(f"440; {markup}; Sify")
    expect(page.locator("#title")).to_have_text(f"{markup}.wav")
    expect(page.locator("#term-count")).to_have_text("1 term + 1 from the server")
    assert offered_formats(page) == ["docx", "txt", "json"]
    assert page.locator("main img").count() == 0


def test_problems_are_shown_and_the_page_stays_usable(page):
    with running(Scripted(), key="sesame", max_bytes=200_000) as url:
        visit(page, url)
        for file, key, message in [
            (None, "", "Choose a recording first."),
            (CALL, "", "Enter this server's API key."),
            (CALL, "sésame€", "That API key is wrong."),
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


def test_a_long_job_outlasts_a_double_click_shows_its_progress_and_can_be_cancelled(page):
    system = Scripted()
    system.open.clear()
    with running(system) as url:
        visit(page, url)
        drop(page, *CALL)
        page.dblclick("#start")
        expect(page.locator("#progress")).to_have_js_property("value", 0.25)
        assert len(system.requests) == 1
        page.click("#cancel")
        page.click("#start")
        until(lambda: len(system.requests) == 2)  # There is one lane, so the first job stopped.
        system.open.set()
        expect(page.locator("#transcript")).to_contain_text("Kesserin")


def test_a_chip_shows_what_was_written_not_the_listed_term(page):
    words = timed((None, "The Zyntaras, Kessaryn's plan, Ольгу and Exane-based funds."))
    corrections = [
        Correction("Zyntara", "centaurs", 0.25, 0.45),
        Correction("Kessaryn", "Kesserins", 0.5, 0.7),
        Correction("Ольга", "Олгу", 1, 1.2),
        Correction("Exane", "exam", 1.5, 1.7),
    ]
    with running(saying(words, corrections=corrections)) as url:
        transcribe(page, url)
        written = ["Zyntaras", "Kessaryn's", "Ольгу", "Exane"]
        expect(page.locator("#corrections b")).to_have_text(written)
    for key in "nxxxx":
        page.keyboard.press(f"Alt+{key}")
    expect(page.locator("#transcript p")).to_have_text(
        "The centaurs, Kesserins plan, Олгу and exam-based funds."
    )


def test_what_a_workbook_leaves_unread_is_noted(page, url):
    book = openpyxl.Workbook()
    for row in (["Term", "Owner"], ["Zyntara", "Legal"]):
        book.active.append(row)
    book.create_sheet("Budget").append([1200, 3400])
    book.save(saved := io.BytesIO())
    visit(page, url)
    drop(page, "names.xlsx", saved.getvalue())
    expect(page.locator("#terms")).to_have_value("Zyntara")
    expect(page.locator("#term-notes")).to_contain_text("Owner")
    expect(page.locator("#term-notes")).to_contain_text("Budget")


def test_a_list_dropped_before_the_key_is_read_once_the_key_is_right(page):
    with running(Scripted(), key="sesame") as url:
        visit(page, url)
        drop(page, "names.txt", b"Kessaryn")
        expect(page.locator("#term-notes")).to_contain_text("Enter this server's API key")
        page.fill("#key", "barley")
        expect(page.locator("#term-notes")).to_contain_text("That API key is wrong")
        drop(page, *CALL)
        page.fill("#key", "sesame")
        page.click("#start")
        until(lambda: marked(page, "corrected") == ["Kessaryn"])


def test_a_pasted_list_with_commas_becomes_a_term_a_line(page, url):
    page.context.grant_permissions(["clipboard-write"])
    visit(page, url)
    page.fill("#terms", "Exane\nSify\n")
    page.evaluate("navigator.clipboard.writeText('Kessaryn, Amazon.com, Inc., Zyntara')")
    page.keyboard.press("Control+v")
    expect(page.locator("#terms")).to_have_value("Exane\nSify\nKessaryn\nAmazon.com, Inc.\nZyntara")


def test_no_document_replaces_the_recording(page, url):
    visit(page, url)
    drop(page, *CALL)
    drop(page, "names.md", b"- Kessaryn\n")
    drop(page, "letter.rtf", rb"{\rtf1 Dear all}")
    drop(page, "broken.ods", b"PK\x03\x04")
    drop(page, "photo.png", b"\x89PNG\x00\x01")
    expect(page.locator("#term-notes .warning")).to_have_count(3)
    expect(page.locator("#terms")).to_have_value("Kessaryn")
    expect(page.locator("#recording-name")).to_have_text("call.wav")


@pytest.mark.parametrize(
    "file",
    [
        ("call.aiff", media("aiff", "pcm_s16be", tone(5))),
        ("call.wav", media("wav", "adpcm_ms", tone(5))),
    ],
    ids=["by its ending", "by its codec"],
)
def test_a_recording_that_the_browser_cannot_play_is_converted_and_kept(page, url, file):
    transcribe(page, url, file=file)
    until(lambda: page.evaluate("player.duration > 4.9"))
    expect(page.locator("#notes")).to_be_hidden()
    click(page, "bought")
    page.keyboard.press("Alt+c")
    until(lambda: page.evaluate("player.played.length && player.currentTime > 3"))


def test_a_message_about_the_key_follows_the_key_and_goes_when_it_is_right(page):
    with running(Scripted(), key="sesame") as url:
        transcribe(page, url)
        expect(page.locator("#problem")).to_have_text("Enter this server's API key.")
        page.fill("#key", "barley")
        expect(page.locator("#problem")).to_have_text("That API key is wrong.")
        page.fill("#key", "sesame")
        expect(page.locator("#problem")).to_be_hidden()


def test_a_dropped_word_list_is_read_whole(page, url):
    document = docx.Document()
    document.add_heading("Spellings")
    for term in ("Summit", "kubectl", "Karla Duarte"):
        document.add_paragraph(term, "List Bullet")
    document.save(saved := io.BytesIO())
    visit(page, url)
    drop(page, "names.docx", saved.getvalue())
    expect(page.locator("#terms")).to_have_value("Summit\nkubectl\nKarla Duarte")
