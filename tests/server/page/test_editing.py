"""Text behaves as text, and its words keep their times and speakers. In Chromium."""

import json
import random

import pytest
from playwright.sync_api import expect

from earmark.transcript import Segment, Transcript, formats
from tests.release import editor
from tests.server.fakes import Fixed, running
from tests.server.page.using import (
    SPOKEN,
    TALK,
    click,
    downloaded,
    drag,
    drop,
    edit,
    lines,
    marked,
    press,
    restarted,
    retype,
    saying,
    selected,
    stored,
    timed,
    transcript_of,
    visit,
)

pytestmark = pytest.mark.browser

# Eight sentences of 25 words: too long for one paragraph.
LONG = " ".join(f"Part {n} {'goes on ' * 11}here." for n in range(8))


@pytest.fixture(scope="module")
def url():
    with running(Fixed(TALK)) as address:
        yield address


def plain_text(page):
    return downloaded(page, ".txt")[1].decode().removesuffix("\n").split("\n\n")


def times(page):
    return {word["text"]: (word["start"], word["end"]) for word in stored(page)["words"]}


def test_what_is_dragged_over_is_selected_copied_and_typed_over(page, url):
    page.context.grant_permissions(["clipboard-write", "clipboard-read"])
    edit(page, url)
    drag(page, "sell", "Zynt")
    assert selected(page) == "sell Zynt"
    press(page, "Control+c")
    assert page.evaluate("navigator.clipboard.readText()") == "sell Zynt"
    page.keyboard.type("<b>buy</b> Sah")
    expect(lines(page).first).to_have_text("Welcome to Kessarin. We <b>buy</b> Sahara here.")
    drag(page, "here", "Is")
    press(page, "Control+x")
    assert page.evaluate("navigator.clipboard.readText()") == "here.\n\nIs"
    page.evaluate("navigator.clipboard.writeText('and\\r\\nso\\r\\n\\r\\nOr')")
    press(page, "Control+v")
    assert lines(page).all_text_contents()[:2] == [
        "Welcome to Kessarin. We <b>buy</b> Sahara and so",
        "Or Kessarin's plan sound?",
    ]


def test_typed_words_take_the_time_of_those_they_replace_and_each_run_is_one_step(page, url):
    edit(page, url)
    click(page, "sell", at=1)
    press(page, "Backspace " * 4)
    page.keyboard.type("do not buy")
    retype(page, "now", "here")
    expect(lines(page).first).to_have_text("Welcome to Kessarin. We do not buy Zyntara now.")
    assert marked(page, "edited") == ["do", "not", "buy", "now."]
    assert marked(page, "corrected") == ["Zyntara"]
    found = times(page)
    assert [found[each] for each in ("We", "Zyntara", "now.")] == [
        (0.75, 0.95),
        (1.25, 1.45),
        (1.5, 1.7),
    ]
    assert 0.95 <= found["do"][0] < found["not"][0] < found["buy"][0] < found["buy"][1] <= 1.25
    press(page, "Control+z Control+z")
    expect(lines(page)).to_have_text(SPOKEN)
    expect(page.locator("#undo")).to_be_disabled()
    press(page, "Control+Shift+z")
    expect(lines(page).first).to_contain_text("We do not buy Zyntara here.")


def test_a_deleted_sentence_leaves_its_time_to_no_other(page):
    with running(saying(timed((None, "Yes. We sell. We buy.")))) as url:
        edit(page, url)
        drag(page, "We", "sell. ")
        press(page, "Delete")
        assert [(each["text"], each["start"]) for each in stored(page)["segments"]] == [
            ("Yes.", 0),
            ("We buy.", 0.75),
        ]


def test_an_input_method_composes_in_place(page, url):
    edit(page, url)
    drag(page, "here", "Is")
    session = page.context.new_cdp_session(page)
    for text in ("b", "bei", "bei jing"):
        ends = {"selectionStart": len(text), "selectionEnd": len(text)}
        session.send("Input.imeSetComposition", {"text": text, **ends})
    session.send("Input.insertText", {"text": "北京"})
    expect(lines(page).first).to_contain_text("Zyntara 北京 Kessarin's plan")
    assert "Zyntara 北京 Kessarin's" in stored(page)["text"]
    press(page, "Control+z")
    expect(lines(page)).to_have_text(SPOKEN)


def test_paragraphs_are_those_of_the_download_and_are_split_and_joined(page):
    with running(saying(timed((None, LONG)))) as url:
        edit(page, url)
        halves = lines(page).all_text_contents()
        assert (len(halves), plain_text(page), stored(page)["text"]) == (2, halves, LONG)
        click(page, "Part 4", at=0)
        press(page, "Backspace")
        assert lines(page).all_text_contents() == plain_text(page) == [LONG]
        drop(page, *downloaded(page, ".json"))
        expect(page.locator("#title")).to_have_text("call.json")
        expect(lines(page)).to_have_text([LONG])
        click(page, "Part 1", at=0)
        press(page, "Enter")
        assert lines(page).all_text_contents() == plain_text(page)
        assert [each[:6] for each in plain_text(page)] == ["Part 0", "Part 1"]


def test_what_version_0_3_stored_gets_the_paragraphs_of_its_download(page):
    with running(saying(timed((None, LONG)))) as url:
        edit(page, url)
        halves = lines(page).all_text_contents()
        retype(page, "Piece", "Part", 4)
        expect(page.locator("#saved")).to_have_text("Saved")
        storage = editor.dump(page)
    ((_, kept),) = storage["databases"][0]["stores"]["transcripts"]
    del kept["hasParagraphs"]
    for word in (*kept["words"], *kept["done"][0][0]["words"]):
        word.pop("space", None)
    with running(saying([])) as url:
        editor.load(page, url, storage)
        visit(page, url)
        expect(lines(page)).to_have_text([halves[0], halves[1].replace("Part 4", "Piece 4")])
    page.click("#undo")
    expect(lines(page)).to_have_text(halves)


def test_a_joined_turn_takes_the_speaker_before_it_and_a_new_paragraph_keeps_its_own(page, url):
    edit(page, url)
    click(page, "sound?", at=1)
    press(page, "Enter")
    page.keyboard.type("Surely.")
    press(page, "ArrowRight")
    page.keyboard.type("Oh! ")
    click(page, "plan")
    page.get_by_role("button", name="Join").click()
    assert plain_text(page) == [
        f"Speaker 1: {SPOKEN[0]} {SPOKEN[1]}",
        "Speaker 2: Surely.",
        f"Speaker 1: Oh! {SPOKEN[2]}",
    ]


def test_everything_can_be_deleted_and_typed_again_while_the_server_is_away(page):
    with running(Fixed(TALK)) as url:
        edit(page, url)
    press(page, "Control+a Delete")
    expect(page.locator("#summary")).to_contain_text("0 words")
    page.keyboard.type("All  new \nwords ")
    expect(page.locator("#saved")).to_have_text("Saved")
    with restarted(url):
        visit(page, url)
        assert plain_text(page) == ["Speaker 1: All new", "Speaker 1: words"]


def test_after_any_keys_the_screen_the_draft_and_the_download_agree(page, url):
    edit(page, url)
    keys = "a B . Space Space Enter Backspace Backspace Delete Control+Backspace Control+Delete "
    keys += "ArrowLeft ArrowRight ArrowUp ArrowDown Shift+ArrowDown Shift+ArrowLeft Home End"
    choose = random.Random(1).choice
    for _ in range(4):
        press(page, " ".join(choose(keys.split()) for _ in range(30)))
        shown = [" ".join(each.split()) for each in lines(page).all_text_contents() if each.strip()]
        assert [each.partition(": ")[2] for each in plain_text(page)] == shown
        while page.is_enabled("#undo"):
            press(page, "Control+z")
        assert lines(page).all_text_contents() == SPOKEN
        click(page, "plan")


def test_an_unedited_transcript_downloads_as_it_came_and_its_json_opens_again(page, url):
    edit(page, url)
    name, content = downloaded(page, ".json")
    expected = json.loads(formats.render(TALK, "json"))
    for key in ("text", "words", "segments", "corrections", "suggestions"):
        assert json.loads(content)[key] == expected[key]
    drop(page, name, content.replace(b"Welcome", b"Hello"))
    expect(lines(page).first).to_contain_text("Hello to Kessarin.")
    expect(page.locator("#missing")).to_be_visible()


@pytest.mark.parametrize(
    ("transcript", "format", "expected"),
    [
        (Transcript("One two.\n\nThree."), ".txt", "Won it two.\n\nThree.\n"),
        (
            Transcript(
                "One two. Three.", None, [Segment("One two.", 0, 2), Segment("Three.", 3, 4)]
            ),
            ".tsv",
            "start\tend\ttext\n0.000\t2.000\tWon it two.\n3.000\t4.000\tThree.\n",
        ),
    ],
    ids=["no times", "times of sentences"],
)
def test_a_system_that_times_no_words_is_edited_too(page, transcript, format, expected):
    with running(Fixed(transcript)) as url:
        edit(page, url)
        retype(page, "Won it")
        assert downloaded(page, format)[1].decode() == expected


def test_a_script_without_spaces_gains_none(page, url):
    talk = transcript_of(timed((None, "我们 在 北京 开会。")))
    visit(page, url)
    content = json.loads(formats.render(talk, "json")) | {"text": "我们在北京开会。"}
    drop(page, "talk.json", json.dumps(content).encode())
    expect(lines(page)).to_have_text("我们在北京开会。")
    # Both move the text when they appear, so the pointer must wait for them.
    expect(page.locator("#missing")).to_be_visible()
    expect(page.locator("#saved")).to_have_text("Saved")
    drag(page, "北", "京")
    page.keyboard.insert_text("上海")
    assert plain_text(page) == ["我们在上海开会。"]
