"""What the browser keeps: over a reload, a restart of the server and two tabs, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.server.fakes import Scripted, running, until
from tests.server.page.using import (
    CALL,
    COUNT_STORED,
    delete_everything,
    downloaded,
    drop,
    edit,
    lines,
    restarted,
    retype,
    transcribe,
    visit,
)

pytestmark = pytest.mark.browser

NO_ROOM_IN = """(name) => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...given) {
        const request = put.apply(this, given);
        if (this.name === name) this.transaction.abort();
        return request;
    };
}"""


@pytest.fixture(scope="module")
def url():
    with running(Scripted()) as address:
        yield address


def change(page, text):
    retype(page, text)
    expect(page.locator("#saved")).to_have_text("Saved")


def test_everything_outlasts_a_reload_and_a_new_server_until_it_is_deleted(page):
    with running(Scripted()) as url:
        edit(page, url, "Kessaryn")
    change(page, "Hello")
    page.click("#download-menu summary")
    page.get_by_role("button", name="Word .docx").click()
    expect(page.locator("#alert")).to_contain_text("The server does not answer")

    with restarted(url):
        visit(page, url)
        expect(lines(page).first).to_contain_text("Hello to the Kessaryn call.")
        expect(page.locator("#terms")).to_have_value("Kessaryn")
        expect(page.locator("#player")).to_have_js_property("duration", 5)
        assert downloaded(page, "The recording") == CALL
        page.click("#undo")
        expect(lines(page).first).to_contain_text("Welcome")

        delete_everything(page)
        until(lambda: page.evaluate(COUNT_STORED) == 0)
        expect(page.locator("#empty")).to_be_visible()
        expect(page.locator("#terms")).to_have_value("")


def test_transcribing_again_leaves_the_edited_transcript_and_deleting_one_leaves_the_other(
    page, url
):
    edit(page, url)
    change(page, "Hello")
    visit(page, url)
    page.fill("#terms", "Kessaryn")
    page.click("#start")
    expect(lines(page).first).to_contain_text("Welcome to the Kessaryn call.")
    expect(page.locator("#shelf li")).to_have_count(2)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Delete call.wav").first.click()
    expect(page.locator("#shelf li")).to_have_count(1)
    visit(page, url)
    expect(lines(page).first).to_contain_text("Hello to the Kesserin call.")
    expect(page.locator("#player")).to_have_js_property("duration", 5)


def test_two_tabs_follow_each_other_and_edits_that_cross_are_both_kept(page, url):
    edit(page, url)
    other = page.context.new_page()
    visit(other, url)
    other.fill("#terms", "Exane")
    expect(page.locator("#terms")).to_have_value("Exane")
    change(page, "Hello")
    expect(lines(other).first).to_contain_text("Hello")

    # Its timers wait, so its edit is not stored yet.
    other.evaluate("timers = []; setTimeout = (act) => -timers.push(act); null")
    retype(other, "sold", "bought")
    change(page, "Hi")
    other.evaluate("timers.splice(0).forEach((act) => act())")
    expect(other.locator("#alert")).to_contain_text("kept beside it, as “call (copy).wav”")
    expect(page.locator("#shelf li")).to_have_count(2)
    for tab, first, verb in ((page, "Hi", "bought"), (other, "Hello", "sold")):
        visit(tab, url)
        expect(lines(tab)).to_contain_text(f"{first} to the Kesserin call. We {verb}")


def test_a_tab_that_missed_a_change_of_the_list_does_not_undo_it(page, url):
    visit(page, url)
    page.evaluate("localStorage['earmark.terms'] = 'Exane'")  # A tab hears nothing of its own.
    page.fill("#terms", "Sify")
    visit(page, url)
    expect(page.locator("#terms")).to_have_value("Sify\nExane")


def test_a_recording_that_there_is_no_room_for_is_asked_for_again(page, url):
    page.add_init_script(f"({NO_ROOM_IN})('recordings')")
    edit(page, url)
    expect(page.locator("#notes")).to_contain_text("no room to keep the recording")
    visit(page, url)
    expect(page.locator("#missing")).to_contain_text("choose call.wav again")
    drop(page, *CALL)
    expect(page.locator("#player")).to_have_js_property("duration", 5)
    expect(page.locator("#missing")).to_be_hidden()


def test_an_edit_that_cannot_be_stored_is_not_called_saved(page, url):
    edit(page, url)
    page.evaluate(NO_ROOM_IN, "transcripts")
    retype(page, "Hello")
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(page.locator("#alert")).to_contain_text("Download it before you leave")
    name, content = downloaded(page, ".json")
    drop(page, name, content.replace(b"Hello", b"Hi"))
    expect(lines(page).first).to_contain_text("Hi")
    page.locator("#shelf li > :first-child").last.click()
    expect(lines(page).first).to_contain_text("Hello")


@pytest.fixture
def slow():
    """A server that stays at work on each job until its `system.open` is set."""
    system = Scripted()
    system.open.clear()
    with running(system) as address:
        yield system, address


def start(page, slow):
    system, url = slow
    transcribe(page, url, "Kessaryn")
    until(lambda: system.requests)
    page.evaluate(COUNT_STORED)  # A read waits for what is being stored.


def test_a_job_starts_again_after_a_reload(page, slow):
    system, url = slow
    start(page, slow)
    for count in (2, 3):
        visit(page, url)
        expect(page.locator("#job-note")).to_contain_text("call.wav has been started again")
        until(lambda count=count: len(system.requests) == count)
    system.open.set()
    expect(lines(page).first).to_contain_text("Welcome to the Kessaryn call.")
    expect(page.locator("#saved")).to_have_text("Saved")
    visit(page, url)
    expect(page.locator("#shelf li")).to_have_count(1)
    expect(page.locator("#working")).to_be_hidden()
    assert downloaded(page, "The recording") == CALL


def test_a_tab_closed_during_a_job_leaves_its_recording_to_transcribe(page, slow):
    system, url = slow
    system.open.set()
    transcribe(page, url, file=("earlier.wav", CALL[1]))
    expect(page.locator("#saved")).to_have_text("Saved")
    system.open.clear()
    system.requests.clear()
    with page.context.new_page() as closing:
        start(closing, slow)
    system.open.set()
    visit(page, url)
    expect(page.locator("#problem")).to_contain_text("has no transcript yet")
    expect(page.locator("#shelf")).to_contain_text("call.wavNot transcribed yet")
    page.click("#start")
    expect(lines(page).first).to_contain_text("Welcome to the Kessaryn call.")
    expect(page.locator("#shelf")).not_to_contain_text("Not transcribed yet")


def test_a_job_whose_recording_could_not_be_kept_is_named_after_a_reload(page, slow):
    page.add_init_script(f"({NO_ROOM_IN})('recordings')")
    start(page, slow)
    visit(page, slow[1])
    expect(page.locator("#problem")).to_contain_text("call.wav was not transcribed")


def test_a_job_that_is_cancelled_or_refused_leaves_nothing(page, slow):
    start(page, slow)
    page.fill("#terms", "")
    page.click("#cancel")
    expect(page.locator("#working")).to_be_hidden()
    drop(page, "notes.mp3", b"minutes")
    page.click("#start")
    expect(page.locator("#problem")).to_contain_text("not a recording")
    assert page.evaluate(COUNT_STORED) == 0


@pytest.mark.parametrize("is_from_another_tab", [False, True])
def test_deleting_everything_stops_a_job(page, slow, is_from_another_tab):
    system, url = slow
    start(page, slow)
    deleting = page.context.new_page() if is_from_another_tab else page
    if is_from_another_tab:
        visit(deleting, url)
    with page.expect_event("requestfailed", lambda request: request.method == "POST"):
        delete_everything(deleting)
    system.open.set()
    expect(page.locator("#working")).to_be_hidden()
    expect(page.locator("#recording-name")).to_have_text("Drop audio or video")
    until(lambda: deleting.evaluate(COUNT_STORED) == 0)
    visit(page, url)
    assert (page.evaluate(COUNT_STORED), len(system.requests)) == (0, 1)


def test_deleting_everything_drops_a_word_half_typed_in_another_tab(page, url):
    edit(page, url)
    page.keyboard.type("Secret")
    other = page.context.new_page()
    visit(other, url)
    delete_everything(other)
    expect(page.locator("#empty")).to_be_visible()
    until(lambda: other.evaluate(COUNT_STORED) == 0)
    visit(page, url)
    assert page.evaluate(COUNT_STORED) == 0
