"""The box of names and terms, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.server.fakes import Scripted, running
from tests.server.page.using import drop, visit

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def url():
    with running(Scripted()) as address:
        yield address


def drop_and_hold(page, *files):
    """Gives the first file's request, which waits until it is told to continue."""
    held = []
    page.route("**/page/terms", lambda route: held.append(route), times=1)
    with page.expect_request("**/page/terms"):
        for content in files:
            drop(page, "a.txt", content)
    while not held:
        page.wait_for_timeout(20)
    return held[0]


def test_names_in_a_row_are_reported_before_there_is_a_recording(page, url):
    visit(page, url)
    page.fill("#terms", "Veltrane | Ostrava Mills")
    expect(page.locator("#term-notes .warning")).to_contain_text("sounds nothing like Veltrane")
    page.fill("#terms", "Siobhan | Shivawn")
    expect(page.locator("#term-notes .warning")).to_have_count(0)


@pytest.mark.parametrize(("before", "after"), [("Exane\nQuor", "via"), ("Exane\n", "Quorvia")])
def test_a_file_that_is_read_meanwhile_leaves_the_typing_alone(page, url, before, after):
    visit(page, url)
    request = drop_and_hold(page, b"Sify\nExane | ex ann")
    page.locator("#terms").press_sequentially(before)
    request.continue_()
    expect(page.locator("#term-notes")).to_contain_text("added 2 terms")
    page.keyboard.type(after)
    expect(page.locator("#terms")).to_have_value("Exane | ex ann\nQuorvia\nSify")


def test_nothing_that_was_dropped_is_added_after_everything_is_deleted(page, url):
    visit(page, url)
    request = drop_and_hold(page, b"Sify", b"Exane")
    page.evaluate(
        "import(document.querySelector('script[src]').src.replace(/[^/]*$/, 'erasing.js'))"
        ".then((erasing) => erasing.stopEverything())"
    )
    request.continue_()
    drop(page, "b.txt", b"Quorvia")
    expect(page.locator("#term-notes")).to_contain_text("b.txt: added 1 term")
    expect(page.locator("#terms")).to_have_value("Quorvia")
