"""A list for each client, and the kept transcripts, in Chromium."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import held_up
from tests.release import editor
from tests.server.fakes import Scripted, running, until
from tests.server.page.listing import choose, chosen, new_list, offered, press_and_confirm
from tests.server.page.using import (
    CALL,
    COUNT_STORED,
    delete_everything,
    drop,
    edit,
    retype,
    transcribe,
    visit,
)

pytestmark = pytest.mark.browser

RELEASED = Path(editor.__file__).parent / "0.3.0/stored/browser.json"
# What a tab of release 0.3.0 does: it keeps the database open, and stores only the fields it knows.
OLD_TAB_EDITS = """async () => {
    const done = (request) => new Promise((ok) => (request.onsuccess = () => ok(request.result)));
    const both = opening.result.transaction(["shelf", "transcripts"], "readwrite");
    const [transcript] = await done(both.objectStore("transcripts").getAll());
    transcript.words[0] = { ...transcript.words[0], confidence: 0.1, checked: false };
    const { id, name, created, recording } = transcript;
    const revision = ++transcript.revision;
    both.objectStore("shelf").put({ id, name, created, recording, revision }, id);
    await done(both.objectStore("transcripts").put(transcript, id));
    new BroadcastChannel("earmark").postMessage(null);
}"""


@pytest.fixture(scope="module")
def url():
    with running(Scripted()) as address:
        yield address


def learn(page, name):
    retype(page, name)
    page.click("#add-to-list")


def test_lists_are_made_renamed_chosen_and_deleted_from_the_keyboard(page, url):
    visit(page, url)
    page.fill("#terms", "Exane")
    page.focus("#new-list")
    page.keyboard.press("Enter")
    page.keyboard.type("my list\n")
    expect(page.locator("dialog.asking")).to_contain_text("a list of that name already")
    page.keyboard.press("Control+a")
    page.keyboard.type("<b>Acme\n")
    expect(page.locator("#terms")).to_have_value("")
    page.fill("#terms", "Sify")
    page.press("#list", "F2")
    page.keyboard.type("Bolt\n")

    visit(page, url)
    assert (offered(page), chosen(page)) == (["Bolt", "My list"], ("Bolt", "Sify"))
    page.press("#list", "ArrowDown")
    assert chosen(page) == ("My list", "Exane")
    for left in (("Bolt", "Sify"), ("My list", "")):
        page.once("dialog", lambda dialog: dialog.accept())
        page.press("#list", "Delete")
        until(lambda left=left: chosen(page) == left)


def test_a_learnt_name_goes_to_the_transcript_s_list_whichever_is_chosen(page, url):
    visit(page, url)
    new_list(page, "Acme")
    drop(page, *CALL)
    with held_up(page, "**/page/jobs/*"):
        page.click("#start")
        new_list(page, "Bolt")
    expect(page.locator("#shelf li")).to_contain_text("Acme")
    page.focus("#shelf button")
    page.keyboard.press("Enter")
    until(lambda: chosen(page) == ("Acme", ""))
    choose(page, "Bolt")
    learn(page, "Van Houten")
    expect(page.locator("#said")).to_contain_text("Van Houten")
    assert chosen(page) == ("Bolt", "")
    choose(page, "Acme")
    expect(page.locator("#terms")).to_have_value("Van Houten")


def test_a_deleted_list_comes_back_for_a_name_that_its_transcript_learns(page, url):
    edit(page, url)
    retype(page, "Van Houten")
    page.click("#rename-list")
    page.keyboard.type("Acme\n")
    press_and_confirm(page, "#delete-list")
    expect(page.locator("#shelf li")).to_contain_text("(deleted)")
    page.click("#rename-list")
    page.keyboard.type("Bolt\n")
    page.click("#add-to-list")
    until(lambda: len(offered(page)) == 2)
    assert chosen(page) == ("Bolt", "")


def test_a_file_goes_to_the_list_that_it_was_dropped_on(page, url):
    visit(page, url)
    with held_up(page, "**/page/terms"):
        drop(page, "a.txt", b"Sify")
        new_list(page, "Bolt")
    expect(page.locator("#term-notes")).to_contain_text("added 1 term to “My list”")
    assert chosen(page) == ("Bolt", "")


def test_a_job_that_a_reload_starts_again_keeps_its_list(page):
    system = Scripted()
    system.open.clear()
    with running(system) as url:
        transcribe(page, url, "Kessaryn")
        until(lambda: system.requests)
        new_list(page, "Bolt")
        visit(page, url)
        until(lambda: len(system.requests) == 2)
    assert [term.text for term in system.requests[1].terms] == ["Kessaryn"]


def test_kept_transcripts_are_told_apart_renamed_and_given_another_list(page, url):
    edit(page, url, "Kessaryn\nDravonyx Labs")
    row = page.locator("#shelf li")
    expect(row).to_contain_text("0:05 · My list · 2 to review")
    page.click("#next")
    page.click("#accept")
    expect(row).to_contain_text("1 to review")
    new_list(page, "Acme")
    page.press("#shelf button", "F2")
    page.keyboard.type("Board call")
    page.get_by_label("The list that learns").select_option(label="Acme")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#title")).to_have_text("Board call")
    expect(page.locator("#shelf button").first).to_be_focused()

    visit(page, url)
    expect(row.locator("span")).to_have_text("Board call")
    expect(row).to_contain_text("0:05 · Acme · 1 to review")
    page.once("dialog", lambda dialog: dialog.accept())
    page.press("#shelf button", "Delete")
    expect(row).to_have_count(0)


def test_deleting_everything_deletes_every_list_in_every_tab(page, url):
    visit(page, url)
    page.fill("#terms", "Exane")
    new_list(page, "Acme")
    page.fill("#terms", "Sify")
    other = page.context.new_page()
    visit(other, url)
    delete_everything(other)
    until(lambda: chosen(page) == ("My list", ""))
    until(lambda: page.evaluate(COUNT_STORED) == 0)
    assert offered(page) == ["My list"]


def test_lists_stay_apart_in_a_browser_that_keeps_nothing(page, url):
    page.add_init_script("Storage.prototype.setItem = () => { throw new DOMException(); }")
    visit(page, url)
    page.fill("#terms", "Exane")
    new_list(page, "Acme")
    page.fill("#terms", "Sify")
    expect(page.locator("#term-notes")).to_contain_text("will not keep the list")
    choose(page, "My list")
    assert chosen(page) == ("My list", "Exane")


def test_the_last_release_s_list_is_the_first_and_its_open_tab_keeps_working(page, url):
    stored = json.loads(RELEASED.read_text("utf-8"))
    terms = stored["local"]["earmark.terms"]
    old = page.context.new_page()
    editor.load(old, url, stored)
    old.evaluate("window.opening = indexedDB.open('earmark', 1), null")
    visit(page, url)
    assert chosen(page) == ("My list", terms)
    expect(page.locator("#shelf li", has_text="· My list ·")).to_have_count(2)

    row = page.locator("#shelf li", has_text="dialogue.opus")
    before = row.text_content()
    old.evaluate(OLD_TAB_EDITS)
    until(lambda: row.text_content() != before)

    new_list(page, "Acme")
    page.fill("#terms", "Sify")
    old.evaluate("localStorage['earmark.terms'] += '\\nExane'")
    choose(page, "My list")
    expect(page.locator("#terms")).to_have_value(f"{terms}\nExane")
    page.fill("#terms", "Zyntara")
    until(lambda: old.evaluate("localStorage['earmark.terms']") == "Zyntara")
