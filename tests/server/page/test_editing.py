"""Changing words and speakers, and reviewing what the list did, in Chromium."""

import io
import json

import docx
import pytest
from playwright.sync_api import expect

from earmark.transcript import Correction, Segment, Transcript, formats
from tests.server.fakes import Fixed, running, until
from tests.server.page.using import (
    downloaded,
    downloads,
    drop,
    edit,
    lines,
    press,
    retype,
    saying,
    timed,
    transcript_of,
)

pytestmark = pytest.mark.browser

TURNS = [
    ("Speaker 1", "Welcome to Kessarin. We sell Zyntara here."),
    ("Speaker 2", "Is Kessarin's plan sound?"),
    ("Speaker 1", "Yes, Corvia likes Kessarin-made tools."),
]
SENTENCES = ["Welcome to Kessarin.", "We sell Zyntara here.", TURNS[1][1], TURNS[2][1]]
TALK = transcript_of(
    timed(*TURNS, doubtful=("plan", "tools.")),
    corrections=[Correction("Zyntara", "sin terra", 1.25, 1.45, 0.8)],
    suggestions=[Correction("Quorvia", "Corvia", 3, 3.2, 0.4)],
)


@pytest.fixture(scope="module")
def url():
    with running(Fixed(TALK)) as address:
        yield address


def stored(page):
    return json.loads(downloaded(page, ".json")[1])


def test_words_are_edited_by_keyboard_while_the_sound_plays_and_each_step_is_undone(page, url):
    edit(page, url)
    page.evaluate("player.playbackRate = 0.1")
    press(page, "Space ArrowDown ArrowRight")
    retype(page, "do not sell")
    assert not page.evaluate("player.paused")
    press(page, "End Enter")
    page.keyboard.type("an ax")
    press(page, "Control+Space Tab")
    assert page.evaluate("player.paused")
    page.keyboard.type("Never")
    press(page, "Escape Delete Shift+ArrowRight")
    retype(page, "It's")
    expect(lines(page)).to_have_text(
        [SENTENCES[0], "We do not sell Zyntara an ax.", "It's sound?", SENTENCES[3]]
    )
    press(page, "Control+z " * 4)
    expect(lines(page)).to_have_text(SENTENCES)
    expect(page.locator("#undo")).to_be_disabled()
    press(page, "Control+Shift+z")
    expect(lines(page).nth(1)).to_have_text("We do not sell Zyntara here.")
    times = [(word["text"], word["start"], word["end"]) for word in stored(page)["words"][3:8]]
    assert times == [
        ("We", 0.75, 0.95),
        ("do", 1, 1.044),
        ("not", 1.044, 1.111),
        ("sell", 1.111, 1.2),
        ("Zyntara", 1.25, 1.45),
    ]


def test_a_double_click_edits_and_a_click_elsewhere_finishes(page, url):
    edit(page, url)
    page.get_by_text("Welcome").dblclick()
    page.keyboard.type("<b>Hello</b> and welcome")
    page.get_by_text("sell").click()
    expect(lines(page).first).to_have_text("<b>Hello</b> and welcome to Kessarin.")
    expect(page.locator(".selected")).to_have_text("sell")


def test_a_fixed_name_is_fixed_everywhere_added_to_the_list_and_in_every_download(page, url):
    edit(page, url, "# Firms\nZyntara")
    press(page, "End")
    retype(page, "Kessaryn")
    expect(page.locator("#fix-others")).to_contain_text("Fix 2 others")
    press(page, "Alt+f Alt+l")
    expect(page.locator("#terms")).to_have_value("# Firms\nZyntara\nKessaryn | Kessarin")
    expect(lines(page)).to_have_text([line.replace("Kessarin", "Kessaryn") for line in SENTENCES])
    expect(page.locator("#offer")).to_be_hidden()
    press(page, "Alt+s")
    page.keyboard.type("Ana\n")

    saved = downloads(page)
    document = docx.Document(io.BytesIO(saved["call.docx"]))
    saved["call.docx"] = " ".join(each.text for each in document.paragraphs).encode()
    assert len(saved) == len(formats.FORMATS)
    for name, content in saved.items():
        assert b"Ana" in content, name
        assert b"Kessarin" not in content, name
        assert content.count(b"Kessaryn") == {"call.json": 9, "call.rttm": 0}.get(name, 3), name
    with page.expect_download() as download:
        page.click("#download-list")
    assert download.value.path().read_text() == "# Firms\nZyntara\nKessaryn | Kessarin\n"


def test_rewording_offers_nothing(page, url):
    edit(page, url)
    press(page, "ArrowRight")
    with page.expect_response("**/learn") as answer:
        retype(page, "at")
    assert answer.value.json() == {"terms": []}
    expect(page.locator("#offer")).to_be_hidden()


def test_each_thing_to_review_takes_one_key(page, url):
    edit(page, url, "Zyntara")
    question = page.locator("#question")
    expect(question).to_have_text("4 to review")
    for key, asked in [
        ("n", "1 of 4 Corrected: sin terra → Zyntara 80%"),
        ("x", "1 of 3 Not sure of plan 30%"),
        ("a", "1 of 2 Suggested: Corvia → Quorvia? 40%"),
        ("a", "1 of 1 Not sure of tools. 30%"),
    ]:
        press(page, f"Alt+{key}")
        expect(question).to_have_text(asked)
    press(page, "Alt+x")
    page.keyboard.type("toys\n")
    expect(question).to_have_text("Nothing to review")
    result = stored(page)
    assert result["text"].split(". ")[1:] == [
        "We sell sin terra here",
        "Is Kessarin's plan sound? Yes, Quorvia likes Kessarin-made toys.",
    ]
    assert ([each["term"] for each in result["corrections"]], result["suggestions"]) == (
        ["Quorvia"],
        [],
    )
    press(page, "Control+z " * 4 + "Alt+n Alt+p Alt+a Alt+n Alt+x")  # The other verdicts.
    expect(lines(page)).to_have_text(SENTENCES)
    result = stored(page)
    assert ([each["term"] for each in result["corrections"]], result["suggestions"]) == (
        ["Zyntara"],
        [],
    )


def test_a_speaker_is_renamed_once_and_a_turn_or_a_sentence_moves(page, url):
    edit(page, url)
    speakers = page.locator(".speaker")
    speakers.first.get_by_role("button").click()
    page.keyboard.type("Ana\n")
    expect(speakers).to_have_text(["Ana", "Speaker 2", "Ana"])
    press(page, "ArrowDown ArrowDown ArrowDown Alt+s Tab Tab Tab Tab Enter")
    expect(speakers).to_have_text(["Ana", "Speaker 2"])
    press(page, "ArrowUp ArrowUp Alt+s")
    page.select_option("#move-what", "line")
    page.select_option("#move-to", label="A new speaker")
    page.get_by_role("button", name="Move").click()
    assert downloaded(page, ".txt")[1].decode().split("\n\n") == [
        f"Ana: {SENTENCES[0]}",
        f"Speaker 3: {SENTENCES[1]}",
        f"Speaker 2: {SENTENCES[2]} {SENTENCES[3]}\n",
    ]


def test_an_unedited_transcript_downloads_as_it_came_and_its_json_opens_again(page, url):
    edit(page, url)
    name, content = downloaded(page, ".json")
    expected = json.loads(formats.render(TALK, "json"))
    for key in ("text", "words", "segments", "corrections", "suggestions"):
        assert json.loads(content)[key] == expected[key]
    drop(page, name, content.replace(b"Welcome", b"Hello"))
    expect(lines(page).first).to_have_text("Hello to Kessarin.")
    expect(page.locator("#missing")).to_be_visible()


@pytest.mark.parametrize(
    ("transcript", "format", "expected"),
    [
        (Transcript("One two.\n\nThree."), ".txt", "Won two.\n\nThree.\n"),
        (
            Transcript(
                "One two. Three.", None, [Segment("One two.", 0, 2), Segment("Three.", 3, 4)]
            ),
            ".tsv",
            "start\tend\ttext\n0.000\t2.000\tWon two.\n3.000\t4.000\tThree.\n",
        ),
    ],
    ids=["no times", "times of sentences"],
)
def test_a_system_that_times_no_words_is_edited_too(page, transcript, format, expected):
    with running(Fixed(transcript)) as url:
        edit(page, url)
        retype(page, "Won")
        assert downloaded(page, format)[1].decode() == expected


def test_on_a_phone_nothing_is_too_wide_and_buttons_do_what_keys_do(page):
    page.set_viewport_size({"width": 340, "height": 640})
    with running(saying(timed((None, "Long " + "a" * 90)))) as url:
        edit(page, url)
        page.get_by_role("button", name="Edit").click()
        page.keyboard.type("Short")
        page.get_by_role("button", name="Speaker").click()
        until(lambda: page.evaluate("document.querySelector('#speaker-dialog').open"))
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    press(page, "Escape")
    expect(lines(page)).to_contain_text("Short")
    page.click("#undo")
    expect(lines(page)).to_contain_text("Long")
