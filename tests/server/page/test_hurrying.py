"""Whatever is typed, and whenever work ends, no edit lands where it was not meant. In Chromium."""

import pytest
from playwright.sync_api import expect

from earmark.transcript import formats
from tests.browser import held_up
from tests.server.fakes import Scripted, running, until
from tests.server.page.using import (
    box,
    click,
    drop,
    edit,
    lines,
    marked,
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


@pytest.mark.parametrize(("letter", "modifiers"), [("Ж", 8), ("ą", 3), ("Ł", 11), ("@", 3)])
def test_a_letter_of_another_keyboard_is_no_command(page, url, letter, modifiers):
    """In Chromium's protocol Alt is 1, Ctrl 2 and Shift 8. Windows reports AltGr as Ctrl+Alt."""
    edit(page, url, "Kessaryn")
    click(page, "Kessaryn", count=2)
    page.evaluate("addEventListener('keydown', (event) => (window.taken = event.defaultPrevented))")
    key = {"type": "keyDown", "key": letter, "code": "KeyA", "modifiers": modifiers}
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", key)
    assert (page.evaluate("taken"), marked(page, "corrected")) == (False, ["Kessaryn"])


def test_on_a_mac_commands_take_control_and_option_together(page, url):
    page.add_init_script("Object.defineProperty(navigator, 'platform', { value: 'MacIntel' })")
    edit(page, url, "Kessaryn")
    press(page, "Control+Alt+n Alt+a")
    assert marked(page, "corrected") == ["Kessaryn"]
    press(page, "Control+Alt+x")
    expect(lines(page)).to_have_text(f"{FIRST} {SECOND}")
    press(page, "Meta+z")
    expect(page.locator("#undo")).to_have_attribute("title", "Undo (⌘Z)")
    assert marked(page, "corrected") == ["Kessaryn"]


def test_a_click_on_the_list_takes_the_typing_and_its_undoing_there(page, url):
    edit(page, url)
    retype(page, "Darin", "Dravonix")
    page.click("#terms")
    page.keyboard.type("Exane")
    expect(page.locator("#terms")).to_have_value("Exane")
    press(page, "Control+z " * 8)
    expect(lines(page)).to_have_text(f"{FIRST} We bought Darin labs today.")


def test_a_held_key_or_a_double_click_gives_one_verdict(page):
    with running(saying(timed((None, "a b c d"), doubtful="abcd"))) as url:
        edit(page, url)
    for key in ("Alt", "a", "a", "a"):
        page.keyboard.down(key)
    page.keyboard.up("a")
    page.keyboard.up("Alt")
    page.dblclick("#accept")
    assert marked(page, "doubtful") == ["c", "d"]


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
    with held_up(page, "**/page/{jobs/*,open}") as waiting:
        start(page)
        until(lambda: page.title() and waiting)  # Playwright hears of requests only in a call.
        retype(page, "solx" if is_mid_word else "", "bought")
        place = box(page, "today")
    expect(page.locator("#ready")).to_be_visible()
    assert box(page, "today") == place
    press(page, "Backspace")
    page.keyboard.type("d" if is_mid_word else "sold")
    expect(lines(page)).to_contain_text(FIRST)
    page.click("#ready")
    expect(lines(page)).to_contain_text("Welcome to the Kessaryn call.")
    expect(page.locator("#ready")).to_be_hidden()
    page.locator("#shelf li > :first-child").last.click()
    expect(lines(page)).to_have_text(f"{FIRST} We sold Dravonix labs today.")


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
    click(page, "labs", count=2)
    other = page.context.new_page()
    visit(other, url)
    for old, new in (("Welcome", "Hello and welcome"), ("bought", "have just sold")):
        retype(other, new, old)
        until(lambda new=new: new in page.text_content("#transcript"))
    # The other tab may store the same text once more, and typing meanwhile would make a copy.
    expect(other.locator("#saved")).to_have_text("Saved")
    revision = "async () => (await import('./page/assets/draft.js')).draft.transcript.revision"
    until(lambda: page.evaluate(revision) == other.evaluate(revision))
    page.keyboard.type("Inc")
    expect(lines(other)).to_contain_text("We have just sold Dravonix Inc today.")
