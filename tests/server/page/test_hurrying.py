"""Whatever is typed, and whenever work ends, no edit lands where it was not meant. In Chromium."""

import pytest
from playwright.sync_api import expect

from earmark.transcript import Correction, formats
from tests.browser import held_up
from tests.server.fakes import Scripted, running, until
from tests.server.page.using import (
    drop,
    edit,
    lines,
    press,
    retype,
    saying,
    timed,
    transcript_of,
    visit,
)

pytestmark = pytest.mark.browser

FIRST, SECOND = "Welcome to the Kesserin call.", "We bought Dravonix labs today."


@pytest.fixture(scope="module")
def url():
    with running(Scripted()) as address:
        yield address


def word(page, text):
    return page.locator(".word", has_text=text)


def test_what_is_typed_on_a_clicked_word_takes_its_place(page, url):
    edit(page, url, "Kessaryn")
    for typed in ("Darin", "Anna Fox", "xylan", "n/a", "flips", "3M", "$5"):
        word(page, "Kessaryn").click()
        page.keyboard.type(f"{typed}\n")
        expect(lines(page)).to_have_text([FIRST.replace("Kesserin", typed), SECOND])
        press(page, "Control+z")
        expect(page.locator("#undo")).to_be_disabled()


@pytest.mark.parametrize(("letter", "modifiers"), [("É", 8), ("Ж", 8), ("ś", 3), ("Ł", 11)])
def test_so_does_a_letter_of_another_keyboard(page, url, letter, modifiers):
    """In Chromium's protocol Alt is 1, Ctrl 2 and Shift 8. Windows reports AltGr as Ctrl+Alt."""
    edit(page, url)
    word(page, "Kesserin").click()
    key = {"type": "keyDown", "key": letter, "text": letter, "code": "KeyS", "modifiers": modifiers}
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", key)
    page.keyboard.type("an\n")
    expect(lines(page).first).to_have_text(f"Welcome to the {letter}an call.")


@pytest.mark.parametrize("keys", ["Delete", "Backspace", "Backspace " * 8])
def test_erasing_a_word_before_typing_leaves_its_neighbours(page, url, keys):
    edit(page, url)
    word(page, "Kesserin").click()
    press(page, keys)
    page.keyboard.type("Darin\n")
    word(page, "today").click()
    press(page, "Backspace Enter")
    expect(lines(page)).to_have_text(["Welcome to the Darin call.", "We bought Dravonix labs"])


def test_pasting_replaces_the_words_that_were_dragged_over(page, url):
    page.context.grant_permissions(["clipboard-write", "clipboard-read"])
    edit(page, url)
    word(page, "Dravonix").drag_to(word(page, "labs"))
    expect(page.locator(".selected")).to_have_text(["Dravonix", "labs"])
    press(page, "Control+c")
    assert "ix l" in page.evaluate("navigator.clipboard.readText()")
    page.evaluate("navigator.clipboard.writeText('Dravonyx\\nLabs ')")
    press(page, "Control+v Enter")
    expect(lines(page)).to_have_text([FIRST, "We bought Dravonyx Labs today."])


def test_a_click_inside_dragged_words_or_on_the_list_takes_the_typing_there(page, url):
    edit(page, url)
    word(page, "bought").drag_to(word(page, "labs"))
    word(page, "Dravonix").click()
    page.keyboard.type("Darin")
    page.click("#terms")
    page.keyboard.type("Exane")
    expect(lines(page).last).to_have_text("We bought Darin labs today.")
    expect(page.locator("#terms")).to_have_value("Exane")


def test_on_a_mac_option_types_and_control_commands(page, url):
    page.add_init_script("Object.defineProperty(navigator, 'platform', { value: 'MacIntel' })")
    edit(page, url, "Kessaryn")
    press(page, "Control+n Control+x")
    word(page, "bought").click()
    press(page, "Alt+a Enter")
    expect(lines(page)).to_have_text([FIRST, "We a Dravonix labs today."])


def test_punctuation_stays_round_a_word_that_is_typed_over_and_is_not_doubled(page):
    with running(saying(timed((None, "Acme's, (Bort) and Corvia's end. Go.")))) as url:
        edit(page, url)
    for typed in ("Darin's", "Exane", "or,", "Sify", "Inc.", "Wait.."):
        page.keyboard.type(typed)
        press(page, "Enter ArrowRight")
    expect(lines(page)).to_have_text(["Darin's, (Exane) or, Sify's Inc.", "Wait..."])


def test_a_held_key_or_a_double_click_gives_one_verdict(page):
    with running(saying(timed((None, "a b c d"), doubtful="abcd"))) as url:
        edit(page, url)
    for key in ("Alt", "a", "a", "a"):
        page.keyboard.down(key)
    press(page, "a Alt")
    page.dblclick("#accept")
    expect(page.locator(".doubtful")).to_have_text(["c", "d"])


def test_fixing_the_others_leaves_every_place_that_was_decided(page):
    words = timed((None, "So Corvia, Corvia, Korvea, Corvia, Corvia and Corvia."))
    doubted = [Correction("Quorvia", "Corvia", at, at + 0.2, 0.4) for at in (0.25, 1)]
    made = [Correction("Korvea", "Corvia", 0.75, 0.95)]
    with running(saying(words, suggestions=doubted, corrections=made)) as url:
        edit(page, url)
        press(page, "Alt+n Alt+x Alt+x End")
        retype(page, "Corvias")
        retype(page, "Corvia")
        expect(page.locator("#saved")).to_have_text("Saved")
        visit(page, url)
        word(page, "Corvia").nth(3).click()
        press(page, "Alt+a")
        expect(page.locator("#fix-others")).to_contain_text("Fix 2 others")
        press(page, "Alt+f")
        fixed = "So Corvia, Quorvia, Corvia, Quorvia, Quorvia and Corvia."
        expect(lines(page)).to_have_text(fixed)
        # Those that followed the first fix follow a second, and the selection stays on its word.
        word(page, "Quorvia").nth(1).click()
        page.keyboard.type("Quorvia Labs\n")
        press(page, "End Alt+f")
        expect(lines(page)).to_have_text(fixed.replace("Quorvia", "Quorvia Labs"))
        expect(page.locator(".word:focus")).to_have_text("Corvia.")


def start_a_job(page):
    page.fill("#terms", "Kessaryn")
    page.click("#start")


def drop_a_transcript(page):
    other = transcript_of(timed((None, FIRST.replace("Kesserin", "Kessaryn"))))
    drop(page, "other.json", formats.render(other, "json").encode())


@pytest.mark.parametrize("start", [start_a_job, drop_a_transcript])
@pytest.mark.parametrize("is_mid_word", [True, False])
def test_a_transcript_that_arrives_waits_while_another_is_in_use(page, url, start, is_mid_word):
    edit(page, url)
    with held_up(page, "**/page/{jobs/*,open}"):
        start(page)
        word(page, "bought").click()
        page.evaluate("player.pause()")
        page.keyboard.type("solx" if is_mid_word else "")
        place = word(page, "today").bounding_box()
    expect(page.locator("#ready")).to_be_visible()
    assert word(page, "today").bounding_box() == place
    press(page, "Backspace")
    page.keyboard.type("d" if is_mid_word else "sold")
    expect(lines(page).first).to_have_text(FIRST)
    page.click("#ready")
    expect(lines(page).first).to_have_text("Welcome to the Kessaryn call.")
    expect(page.locator("#ready")).to_be_hidden()
    page.locator("#shelf li > :first-child").last.click()
    expect(lines(page)).to_have_text([FIRST, "We sold Dravonix labs today."])


def test_a_first_transcript_leaves_the_keyboard_in_the_list(page, url):
    visit(page, url)
    with held_up(page, "**/page/open"):
        drop_a_transcript(page)
        page.type("#terms", "Ex")
    expect(lines(page)).to_have_count(1)
    page.keyboard.type("ane")
    expect(page.locator("#terms")).to_have_value("Exane")


def test_another_tab_s_edit_leaves_the_keyboard_on_its_word(page, url):
    edit(page, url)
    word(page, "labs").click()
    other = page.context.new_page()
    visit(other, url)
    for old, new in (("Welcome", "Hello and welcome"), ("bought", "have just sold")):
        word(other, old).click()
        other.keyboard.type(f"{new}\n")
        until(lambda new=new: new in page.text_content("#transcript"))
    page.keyboard.type("Inc\n")
    expect(lines(other).last).to_have_text("We have just sold Dravonix Inc today.")
