import shutil

import pytest
from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from earmark.errors import EarmarkError
from earmark.lab.dataset.workspace import Workspace
from earmark.lab.dataset.workspace.review import Review
from earmark.server.review import create_app
from tests.browser import browser, page  # noqa: F401
from tests.lab.dataset.tones import build_example, rows
from tests.server.serving import serving

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return build_example(tmp_path_factory.mktemp("example"))


@pytest.fixture
def workspace(example, tmp_path):
    with Workspace.open(shutil.copytree(example, tmp_path / "set")) as opened:
        yield opened


@pytest.fixture
def shown(workspace, page):  # noqa: F811
    with serving(create_app(Review(workspace))) as url:
        page.goto(url)
        expect(page.locator("#name")).to_contain_text("q_chunk2")
        yield page
        page.close()


def press(on, *keys):
    for key in keys:
        on.keyboard.press(key)


def expect_clip(on, text):
    expect(on.locator("#name")).to_contain_text(text)


def test_a_whole_review_from_the_keyboard(shown, workspace):
    expect(shown.locator("#doubts")).to_contain_text("Heard, but not in the text")
    expect(shown.locator("#heard mark").first).to_have_text("dan")
    press(shown, "e", "Control+a")
    shown.keyboard.type("Sify hired Dan at Zyntara, a taxi")
    expect(shown.locator("#terms")).to_have_value("Sify\nDan")
    press(shown, "Escape", "t", "Control+End", "Enter")
    shown.keyboard.type("Zyntara")
    press(shown, "Control+Enter")
    expect_clip(shown, "q_chunk0")
    press(shown, "x")
    expect_clip(shown, "q_chunk1")
    press(shown, "a")
    expect(shown.locator("#status")).to_contain_text("Every clip has been reviewed")
    expect(shown.locator("#statistics")).to_contain_text("2 accepted, 1 rejected")
    workspace.export()
    _, last = rows(workspace.path)
    assert last["text"] == "Sify hired Dan at Zyntara, a taxi"
    assert last["dictionary"] == ["Sify", "Dan", "Zyntara"]


def test_plays_and_seeks(shown):
    player = shown.locator("#player")
    expect(player).to_have_js_property("readyState", 4)
    assert 14 < player.evaluate("audio => audio.duration") <= 15
    press(shown, "ArrowRight", "ArrowRight", "ArrowLeft")
    expect(player).to_have_js_property("currentTime", 2)
    press(shown, "Space")
    expect(shown.locator("#heard .playing")).to_have_count(1)
    press(shown, "e", "Control+Space")
    expect(player).to_have_js_property("paused", True)


def test_typing_is_saved_unasked_and_can_be_taken_back(shown):
    built = shown.input_value("#text")
    markup = "<img src=x onerror=alert(1)> Sify"
    shown.fill("#text", markup)
    shown.fill("#terms", markup)
    press(shown, "Escape", "ArrowDown")
    expect_clip(shown, "q_chunk0")
    shown.reload()
    expect_clip(shown, "q_chunk0")
    expect(shown.locator("#queue li").first).to_contain_text(markup)
    press(shown, "ArrowUp")
    expect(shown.locator("#text")).to_have_value(markup)
    assert not shown.locator("img").count()
    shown.once("dialog", lambda question: question.accept())
    press(shown, "u")
    expect(shown.locator("#text")).to_have_value(built)


def test_will_not_accept_a_term_that_is_not_in_the_text(shown):
    shown.fill("#terms", "Zyntara")
    press(shown, "Control+Enter")
    expect(shown.locator("#problem")).to_contain_text("“Zyntara” is not in the text")
    shown.reload()
    expect(shown.locator("#terms")).to_have_value("Zyntara")
    expect_clip(shown, "not reviewed")


def test_stays_on_a_clip_that_could_not_be_saved(shown, workspace, monkeypatch):
    def disk_full(*_):
        raise EarmarkError("cannot write: No space left on device")

    monkeypatch.setattr(workspace, "save", disk_full)
    shown.fill("#text", "Sify hired Dan")
    press(shown, "Escape", "ArrowDown")
    expect(shown.locator("#problem")).to_contain_text("No space left")
    expect(shown.locator("#status")).to_have_text("Not saved")
    expect(shown.locator("#text")).to_have_value("Sify hired Dan")
    monkeypatch.undo()
    press(shown, "ArrowDown")
    expect_clip(shown, "q_chunk0")
    assert [clip.text for clip in workspace.clips.values() if clip.edit] == ["Sify hired Dan"]


def test_a_page_from_another_origin_cannot_edit(shown, workspace):
    target = f"{shown.url.partition('/#')[0]}/clips/{next(iter(workspace.clips))}"
    send = """async (url) => {
        const body = JSON.stringify({verdict: "rejected", text: "x"});
        const tries = [{method: "PUT", body}, {method: "POST", mode: "no-cors", body}];
        await Promise.allSettled(tries.map((options) => fetch(url, options)));
    }"""
    own_page = shown.url
    with serving(HTMLResponse("<title>Another site</title>")) as other:
        shown.goto(other)
        shown.evaluate(send, target)
    assert not any(clip.edit for clip in workspace.clips.values())
    shown.goto(own_page)
    shown.evaluate(send, target)
    assert any(clip.edit for clip in workspace.clips.values())
