"""Finding, fixing names, playing, naming speakers and reviewing, in Chromium."""

import io
from dataclasses import replace

import docx
import pytest
from playwright.sync_api import expect

from earmark.transcript import Correction, formats
from tests.server.fakes import Fixed, recording, running, until
from tests.server.page.using import (
    AXE,
    SPOKEN,
    TALK,
    click,
    downloaded,
    downloads,
    drag,
    drop,
    edit,
    lines,
    marked,
    press,
    retype,
    saying,
    selected,
    stored,
    timed,
    transcribe,
    visit,
)

pytestmark = pytest.mark.browser

INTRODUCED = [
    ("Speaker 1", "Good morning, my name is Ana Ruiz. Our first question comes from Tom Weller."),
    ("Speaker 2", "Thanks. How are Kessarin and Kesserin doing?"),
    ("Speaker 1", "Very well."),
]


@pytest.fixture(scope="module")
def url():
    with running(Fixed(TALK)) as address:
        yield address


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def open_its_json(page):
    page.evaluate("player.pause()")  # Or the new transcript would wait.
    drop(page, *downloaded(page, ".json"))
    expect(page.locator("#title")).to_have_text("call.json")


def test_matches_are_counted_stepped_through_and_replaced(page):
    with running(saying(timed((None, "Gap (gap) and gaps. No GAP, no gap's end.")))) as url:
        edit(page, url)
    count = page.locator("#count")
    press(page, "Control+f")
    page.keyboard.type("gap")
    for keys, shown in [
        ("Shift", "1 of 5"),
        ("Enter Enter", "3 of 5"),
        ("Shift+Enter " * 3, "5 of 5"),
        ("Alt+m", "3 of 3"),
        ("Alt+g", "2 of 2"),
        ("Alt+m Enter", "1 of 4"),
    ]:
        press(page, keys)
        expect(count).to_have_text(shown)
    assert marked(page, "found") == ["Gap", "gap", "GAP", "gap"]
    page.fill("#replacement", "gap $& rule")
    press(page, "Enter")
    expect(lines(page)).to_have_text("Gap $& rule (gap) and gaps. No GAP, no gap's end.")
    expect(count).to_have_text("2 of 4")
    page.fill("#replacement", "GAAP")
    press(page, "Alt+r")
    expect(lines(page)).to_have_text("GAAP $& rule (GAAP) and gaps. No GAAP, no GAAP's end.")
    expect(count).to_have_text("None found")
    press(page, "Control+z")
    expect(lines(page)).to_have_text("Gap $& rule (gap) and gaps. No GAP, no gap's end.")
    page.fill("#query", "(gap)")
    press(page, "Escape")
    assert (selected(page), marked(page, "found")) == ("(gap)", [])


@pytest.mark.parametrize(("match", "typed"), [("", "Go! on, Go on."), ("Enter", "Go on, Go! on.")])
def test_a_key_after_replacing_all_erases_nothing_and_clears_the_message(page, match, typed):
    with running(saying(timed((None, "Prime Now on, Prime Now on.")))) as url:
        edit(page, url)
    press(page, "Control+f")
    page.keyboard.type("Prime Now")
    press(page, f"{match} Tab G o Alt+r")
    expect(page.locator("#said")).to_have_text("Replaced 2 places.")
    page.keyboard.type("!")
    expect(lines(page)).to_have_text(typed)
    expect(page.locator("#said")).to_be_empty()


def test_a_sentence_that_is_ended_after_a_name_is_not_offered_as_a_name(page):
    with running(saying(timed((None, "This is Ana on the line with Tom today.")))) as url:
        edit(page, url)
        drag(page, "Ana", "on")
        page.keyboard.type("Ana. On")
        retype(page, "Tim", "Tom")
        expect(page.locator("#list-text")).to_have_text("Add Tim to “My list”?")
        press(page, "Alt+l")
        expect(page.locator("#said")).to_have_text("Added to “My list”: Tim")
        expect(page.locator("#list-offer")).to_be_hidden()


def test_a_match_far_down_is_scrolled_to_and_marked(page):
    with running(saying(timed((None, "Some more. " * 2000 + "Last.")))) as url:
        edit(page, url)
    press(page, "Control+f")
    page.keyboard.type("last")
    until(lambda: marked(page, "match") == ["Last"])
    expect(lines(page).last).to_be_in_viewport()
    press(page, "Escape End")
    page.keyboard.type(" Bye.")
    expect(lines(page).last).to_contain_text("Last. Bye.")


def test_a_fixed_name_is_fixed_everywhere_added_to_the_list_and_in_every_download(page, url):
    edit(page, url, "# Firms\nZyntara")
    retype(page, "Kessaryn", "Kessarin")
    expect(page.locator("#fix-others")).to_contain_text("Fix 2 others")
    press(page, "Alt+o Alt+l")
    expect(page.locator("#terms")).to_have_value("# Firms\nZyntara\nKessaryn | Kessarin")
    expect(lines(page)).to_have_text([line.replace("Kessarin", "Kessaryn") for line in SPOKEN])
    expect(page.locator(".offer:visible")).to_have_count(0)
    press(page, "Alt+w")
    page.keyboard.type("Ana\n")

    assert [(each["term"], each["start"]) for each in stored(page)["mentions"]] == [
        ("Kessaryn", 0.5),
        ("Zyntara", 1.25),
        ("Kessaryn", 2),
        ("Kessaryn", 3.5),
    ]
    files = downloads(page)
    document = docx.Document(io.BytesIO(files["call.docx"]))
    files["call.docx"] = " ".join(each.text for each in document.paragraphs).encode()
    assert len(files) == len(formats.FORMATS)
    for name, content in files.items():
        assert b"Ana" in content, name
        assert b"Kessarin" not in content, name
        assert content.count(b"Kessaryn") == {"call.json": 13, "call.rttm": 0}.get(name, 3), name


def test_the_other_places_are_shown_first_with_near_spellings_and_without_rejected_ones(page):
    said = "So Corvia, Corvia, Korvea, Corvia, Corvea and Korvia, in Croatia, met Corvia."
    doubted = [Correction("Quorvia", "Corvia", at, at + 0.2, 0.4) for at in (0.25, 1)]
    made = [Correction("Korvea", "Corvia", 0.75, 0.95)]
    with running(saying(timed((None, said)), suggestions=doubted, corrections=made)) as url:
        edit(page, url)
        press(page, "Alt+n Alt+x Alt+x")
        open_its_json(page)
        press(page, "Alt+n Alt+a")
        expect(page.locator("#others b")).to_have_text(["Corvia", "Corvea", "Korvia", "Corvia"])
        assert "Quorvia" not in lines(page).text_content().replace("Quorvia", "", 1)
        page.locator("#others input").last.uncheck()
        assert marked(page, "alike") == ["Corvia", "Corvea", "Korvia"]
        press(page, "Alt+o")
        fixed = "So Corvia, Quorvia, Corvia, Quorvia, Quorvia and Quorvia, in Croatia, met Corvia."
        expect(lines(page)).to_have_text(fixed)
        # Those that followed the first fix follow a second.
        click(page, "Quorvia", 1, at=1)
        page.keyboard.type(" Labs")
        expect(page.locator("#others-text")).to_contain_text("Quorvia Labs")
        press(page, "Alt+o")
        expect(lines(page)).to_contain_text(
            "So Corvia, Quorvia Labs, Corvia, Quorvia Labs, Quorvia Labs"
        )


def test_a_name_that_is_fixed_in_a_compound_is_offered_where_it_stands_alone(page, url):
    edit(page, url)
    retype(page, "Kessaryn", "Kessarin", 2)
    expect(page.locator("#others b")).to_have_text(["Kessarin", "Kessarin"])


def test_the_offer_to_list_a_name_stays_until_it_is_answered(page, url):
    edit(page, url)
    offer = page.locator("#list-text")
    retype(page, "Kess", "Kessarin")
    expect(offer).to_contain_text("Add Kess")
    page.keyboard.type("aryn")
    retype(page, "Korvia", "Corvia")
    expect(offer).to_contain_text("Korvia")
    with page.expect_response("**/learn") as answer:
        retype(page, "at", "to")
    assert answer.value.json() == {"terms": []}
    saved(page)
    visit(page, url)
    expect(offer).to_contain_text("1 more")
    press(page, "Alt+q")
    expect(offer).to_contain_text("Kessaryn | Kessarin")
    press(page, "Alt+l")
    expect(offer).to_be_hidden()
    expect(page.locator("#terms")).to_have_value("Kessaryn | Kessarin")


def test_each_thing_to_review_takes_one_key_and_its_verdict_survives_json(page, url):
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
    page.keyboard.type("toys")
    expect(question).to_have_text("Nothing to review")
    first = stored(page)
    assert "sell sin terra here. Is Kessarin's plan sound? Yes, Quorvia likes" in first["text"]
    assert [[each["term"] for each in first[key]] for key in ("corrections", "mentions")] == [
        ["Quorvia"],
        ["Quorvia"],
    ]
    assert [(each["text"], each["accepted"], each["rejected"]) for each in first["verdicts"]] == [
        ("sin", None, "Zyntara"),
        ("terra", None, "Zyntara"),
        ("plan", None, None),
        ("Quorvia", "Quorvia", None),
        ("toys.", None, None),
    ]
    open_its_json(page)
    expect(question).to_have_text("Nothing to review")
    assert (marked(page, "accepted"), stored(page)) == (["Quorvia"], first)


def test_a_term_that_is_accepted_and_then_edited_away_is_not_stored_as_accepted(page):
    suggestions = [Correction("Prime Now", "Prime", 0.25, 0.45, 0.4)]
    with running(saying(timed((None, "Our Prime members.")), suggestions=suggestions)) as url:
        edit(page, url)
        press(page, "Alt+n Alt+a")
        click(page, "Now", count=2)
        press(page, "Backspace Backspace")
        verdicts = stored(page)["verdicts"]
    assert [(each["text"], each["accepted"]) for each in verdicts] == [("Prime", None)]


def test_the_other_verdicts_leave_the_text_and_a_filled_gap_can_be_rejected(page):
    talk = replace(TALK, corrections=[*TALK.corrections, Correction("here", "", 1.5, 1.7)])
    with running(Fixed(talk)) as url:
        edit(page, url)
        press(page, "Alt+n Alt+a Alt+x Alt+n Alt+x")
        expect(lines(page)).to_have_text([SPOKEN[0].replace(" here", ""), *SPOKEN[1:]])
        result = stored(page)
    assert [each["term"] for each in result["corrections"]] == ["Zyntara"]
    assert result["suggestions"] == []


def test_the_sound_is_played_from_the_keyboard_and_its_place_survives_a_reload(page):
    words = timed((None, " ".join(f"Word{n}." for n in range(1000))))

    def now():
        return page.evaluate("player.currentTime")

    with running(saying(words)) as url:
        transcribe(page, url, file=recording(30))
        saved(page)
        expect(page.locator("#player")).to_have_js_property("duration", 30)
        click(page, "Word80.")
        until(lambda: now() == pytest.approx(19.85))
        press(page, "Alt+j Alt+j Alt+k Alt+i Alt+u Alt+u Alt+u Alt+u")
        assert now() == pytest.approx(14.85)
        expect(page.locator("#speed")).to_have_text("0.5×")
        page.evaluate("player.playbackRate = 0.0625")
        press(page, "Escape")
        until(lambda: marked(page, "playing"))
        page.keyboard.type("x")
        assert not page.evaluate("player.paused")
        press(page, "Escape")
        expect(page.locator("#play span")).to_have_text("Play")
        paused = now()
        press(page, "Escape")
        expect(page.locator("#play span")).to_have_text("Pause")
        press(page, "Escape")
        assert paused - 1.5 <= now() < paused - 1
        click(page, "Word100.", at=1)
        until(lambda: now() == pytest.approx(24.85))
        page.evaluate("player.currentTime = 12; player.playbackRate = 1.5; sheet.scrollTop = 400")
        saved(page)
        visit(page, url)
        until(lambda: now() == 12)
        assert page.evaluate("[sheet.scrollTop, player.playbackRate]") == [400, 1.5]
        page.keyboard.type("!")
        expect(page.locator("#transcript")).to_contain_text("Word100.! Word101.")


def test_pausing_puts_the_caret_after_the_word_that_was_being_said(page, url):
    edit(page, url)
    expect(page.locator("#player")).to_have_js_property("duration", 5)
    page.evaluate("player.playbackRate = 0.0625; player.currentTime = 2.1")
    press(page, "Escape Escape")
    page.keyboard.type("s")
    expect(lines(page).nth(1)).to_have_text("Is Kessarin's plans sound?")


def test_a_speaker_is_renamed_once_and_a_turn_or_a_sentence_moves(page, url):
    edit(page, url)
    speakers = page.locator(".speaker")
    speakers.first.click()
    page.keyboard.type("Ana\n")
    expect(speakers).to_have_text(["Ana", "Speaker 2", "Ana"])
    click(page, "likes")
    press(page, "Alt+w Tab Tab Tab Tab Enter")
    expect(speakers).to_have_text(["Ana", "Speaker 2"])
    click(page, "sell")
    press(page, "Alt+w")
    page.select_option("#move-what", "line")
    page.select_option("#move-to", label="A new speaker")
    page.get_by_role("button", name="Move").click()
    press(page, "Control+s")
    page.get_by_label("Times in Word").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Word .docx").click()
    document = docx.Document(io.BytesIO(download.value.path().read_bytes()))
    assert [each.text for each in document.paragraphs[-4:]] == [
        "[00:00:00] Ana: Welcome to Kessarin.",
        "[00:00:00] Speaker 3: We sell Zyntara here.",
        f"[00:00:01] Speaker 2: {SPOKEN[1]}",
        f"[00:00:02] Speaker 2: {SPOKEN[2]}",
    ]


def test_the_names_that_the_talk_gives_are_offered_with_their_evidence(page):
    with running(saying(timed(*INTRODUCED))) as url:
        edit(page, url)
        offer = page.locator("#name-text")
        expect(offer).to_contain_text("Speaker 1 is Ana Ruiz? “")
        expect(offer).to_contain_text("my name is Ana Ruiz")
        press(page, "Alt+y")
        expect(offer).to_contain_text("Speaker 2 is Tom Weller?")
        press(page, "Alt+q")
        saved(page)
        with page.expect_response("**/names") as answer:
            visit(page, url)
        assert [each["name"] for each in answer.value.json()] == ["Tom Weller"]
        expect(page.locator(".speaker")).to_have_text(["Ana Ruiz", "Speaker 2", "Ana Ruiz"])
        expect(offer).to_be_hidden()


def test_turns_with_no_speaker_are_not_shown_or_exported_as_another_s(page):
    with running(saying(timed((None, "First this. Then that. Last one.")))) as url:
        edit(page, url)
        click(page, "that")
        press(page, "Alt+w")
        page.select_option("#move-what", "line")
        page.get_by_role("button", name="Move").click()
        expect(page.locator(".speaker")).to_have_text(["Unknown", "Speaker 1", "Unknown"])
        speakers = [each["speaker"] for each in stored(page)["segments"]]
        assert speakers == [None, "Speaker 1", None]
        assert b"Speaker 1: Then that.\n\nUnknown: Last one." in downloaded(page, ".txt")[1]


@pytest.mark.skipif(not AXE.exists(), reason="no axe-core; run `make node_modules`")
@pytest.mark.parametrize(("width", "colours"), [(1100, "light"), (340, "dark")])
def test_every_control_has_a_key_fits_the_screen_and_passes_axe(page, width, colours):
    def findings():
        found = page.evaluate("axe.run({ include: ['#desk'] })")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        return [(each["id"], node["html"]) for each in serious for node in each["nodes"]]

    page.set_viewport_size({"width": width, "height": 740})
    page.emulate_media(color_scheme=colours)
    words = timed(*INTRODUCED, (None, "Long " + "a" * 90), doubtful=["well."])
    with running(saying(words, corrections=[Correction("Ruiz", "Ruth", 1.5, 1.7)])) as url:
        edit(page, url)
        retype(page, "Kessaryn", "Kessarin")
        expect(page.locator(".offer:not([hidden])")).to_have_count(3)
    for name in ("Next", "Find"):
        page.locator("#dock").get_by_role("button", name=name).click()
    page.evaluate(AXE.read_text("utf-8"))
    assert (
        page.locator("#result [data-command]:not([data-key]), [data-key]:not([title])").count() == 0
    )
    assert page.evaluate("document.documentElement.scrollWidth") == width
    for button in page.locator("#result [data-command]:visible").all():
        place = button.bounding_box()
        assert 0 <= place["x"] <= width - place["width"], button.text_content()
    assert findings() == []
    for key in ("Control+s", "Control+/", "Alt+w"):
        press(page, key)
        assert findings() == []
        press(page, "Escape")
        expect(page.locator("dialog[open], details[open]")).to_have_count(0)
        page.focus("#transcript")
