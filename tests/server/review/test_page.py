import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from earmark.errors import EarmarkError
from earmark.lab.dataset.workspace import Workspace
from earmark.lab.dataset.workspace.review import Review
from earmark.server.review import create_app
from tests.browser import browser, held_up, page  # noqa: F401
from tests.lab.dataset.tones import build, build_example, rows, talk, write_call
from tests.server.fakes import until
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


def judge(on, key):
    expect(on.locator("#accept")).to_be_enabled()
    press(on, key)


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
    judge(shown, "x")
    expect_clip(shown, "q_chunk1")
    judge(shown, "a")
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
    judge(shown, "u")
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


def texts(workspace):
    return [clip.text for clip in workspace.clips.values() if clip.edit]


def type_text(on, text):
    on.fill("#text", text)
    expect(on.locator("#status")).to_have_text("Saved")


@pytest.fixture
def other_tab(shown):
    with shown.context.new_page() as tab:
        tab.goto(shown.url)
        expect_clip(tab, "q_chunk2")
        yield tab


@pytest.mark.parametrize(("choice", "kept"), [("#drop-mine", "Sify"), ("#keep-mine", "Exane")])
def test_a_second_tab_asks_before_it_replaces_an_edit(shown, other_tab, workspace, choice, kept):
    type_text(other_tab, "Sify")
    shown.fill("#text", "Exane")
    press(shown, "Control+Enter")
    expect(shown.locator("#problem")).to_contain_text("changed in another tab")
    expect(shown.locator("#theirs")).to_contain_text("Saved, not reviewed: Sify")
    expect(shown.locator("#text")).to_have_value("Exane")
    assert texts(workspace) == ["Sify"]
    shown.click(choice)
    expect(shown.locator("#conflict")).to_be_hidden()
    expect(shown.locator("#text")).to_have_value(kept)
    expect(shown.locator("#terms")).to_have_value(kept)
    assert texts(workspace) == [kept]


@pytest.mark.parametrize("key", ["a", "u"])
def test_a_stale_tab_shows_the_edit_in_place_of_judging_it(shown, other_tab, workspace, key):
    type_text(other_tab, "Sify")
    press(shown, key)
    expect(shown.locator("#problem")).to_contain_text("changed in another tab")
    expect(shown.locator("#text")).to_have_value("Sify")
    assert [(c.verdict, c.text) for c in workspace.clips.values() if c.edit] == [("open", "Sify")]


def test_goes_past_clips_that_another_tab_has_judged(shown, other_tab):
    press(other_tab, "ArrowDown")
    expect_clip(other_tab, "q_chunk0")
    judge(other_tab, "x")
    expect_clip(other_tab, "q_chunk1")
    press(shown, "a")
    expect_clip(shown, "q_chunk1")
    expect(shown.locator("#queue .rejected")).to_contain_text("q_chunk0")


@pytest.fixture
def rebuild(example, tmp_path, page):  # noqa: F811
    """Opens the page, and gives a function that builds again behind it, at the same address."""
    shutil.copytree(example.parent, tmp_path, dirs_exist_ok=True)
    apps = []

    async def latest(scope, receive, send):
        await apps[-1](scope, receive, send)

    def start():
        apps.append(create_app(Review(opened.enter_context(Workspace.open(tmp_path / "set")))))

    def rebuild():
        opened.close()
        build(tmp_path / "calls", tmp_path / "set")
        start()

    with ExitStack() as opened:
        start()
        with serving(latest) as url:
            page.goto(url)
            expect_clip(page, "q_chunk2")
            yield rebuild
            page.close()


def test_a_tab_catches_up_with_a_rebuild(page, rebuild, tmp_path):  # noqa: F811
    transcript = tmp_path / "calls" / "q.txt"
    transcript.write_text(transcript.read_text().replace("Don", "Dan"))
    rebuild()
    press(page, "a")
    expect(page.locator("#problem")).to_contain_text("new build")
    assert "hired Dan" in page.input_value("#text")
    assert not (tmp_path / "set" / "edits.json").exists()

    write_call(tmp_path / "calls", "q", f"Thanks Exane {talk(40, 9)}")
    rebuild()
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect_clip(page, "q_chunk0")
    expect(page.locator("#queue li")).to_have_count(1)


def test_typing_stays_on_the_page_when_a_rebuild_drops_its_clip(page, rebuild, tmp_path):  # noqa: F811
    write_call(tmp_path / "calls", "q", f"Thanks Exane {talk(40, 9)}")
    rebuild()
    page.fill("#text", "Sify")
    expect(page.locator("#problem")).to_contain_text("built again")
    expect(page.locator("#text")).to_have_value("Sify")
    page.click("#drop-mine")
    expect_clip(page, "q_chunk0")


def verdicts(workspace):
    return [clip.verdict for clip in workspace.clips.values()]


@pytest.mark.parametrize(("keys", "last"), [("aa", "accepted"), ("xa", "rejected")])
def test_a_press_before_the_next_clip_is_shown_does_not_judge_it(shown, workspace, keys, last):
    script = "keys => keys.map(key => document.dispatchEvent(new KeyboardEvent('keydown', {key})))"
    shown.evaluate(script, [*keys, "ArrowDown"])
    expect_clip(shown, "q_chunk1")
    assert verdicts(workspace) == ["open", "open", last]


@pytest.mark.parametrize("first", ["a", "x", "ArrowDown"])
@pytest.mark.parametrize("second", ["a", "x", "Control+Enter"])
def test_nor_does_one_just_after_it_is_shown(shown, workspace, first, second):
    shown.clock.install(time=0)
    shown.clock.pause_at(1000)
    press(shown, first)
    expect_clip(shown, "q_chunk0")
    press(shown, second, "ArrowDown")
    expect_clip(shown, "q_chunk1")
    assert verdicts(workspace)[:2] == ["open", "open"]
    shown.clock.run_for(500)
    press(shown, "a")
    expect_clip(shown, "q_chunk2" if first == "ArrowDown" else "q_chunk0")
    assert verdicts(workspace)[:2] == ["open", "accepted"]


@pytest.mark.parametrize(("key", "verdict"), [("x", "rejected"), ("a", "open"), ("u", "open")])
def test_typing_that_begins_before_a_slow_answer_stays_on_its_clip(shown, workspace, key, verdict):
    with held_up(shown, "**/clips/*"):
        press(shown, key, "ArrowDown", "e", "Control+a")
        shown.keyboard.type("Sify, ")
    expect(shown.locator("#status")).to_have_text("Saved")
    shown.keyboard.type("a taxi", delay=50)
    expect(shown.locator("#status")).to_have_text("Saved")
    expect_clip(shown, "q_chunk2")
    assert texts(workspace) == ["Sify, a taxi"]
    assert verdicts(workspace) == ["open", "open", verdict]


def test_a_verdict_that_fails_is_not_hidden_by_the_presses_after_it(shown, workspace):
    with held_up(shown, "**/clips/*") as waiting:
        press(shown, "x", "a", "ArrowDown")
        until(lambda: shown.title() and waiting)  # Playwright reports only while it is called.
        waiting[0].abort()
    expect(shown.locator("#problem")).to_contain_text("The review has stopped")
    press(shown, "ArrowDown")
    expect_clip(shown, "q_chunk0")
    assert verdicts(workspace) == ["open"] * 3


@pytest.mark.parametrize("word", ["Darin", "Anna", "max", "Peter"])
def test_a_word_typed_outside_the_fields_runs_no_command(shown, workspace, word):
    shown.locator("#heard .word").first.click()
    script = """word => [...word].map((key) => document.dispatchEvent(
        new KeyboardEvent("keydown", { key, shiftKey: key < "a" })
    ))"""
    shown.evaluate(script, word)
    expect(shown.locator("#status")).to_contain_text("press E or T")
    press(shown, "ArrowDown")
    expect_clip(shown, "q_chunk0")
    assert not texts(workspace)


def test_typing_that_is_deleted_leaves_a_clip_as_it_was(shown, workspace):
    built = shown.input_value("#text")
    type_text(shown, f"{built}x")
    type_text(shown, built)
    assert texts(workspace) == []
    press(shown, "Control+Enter")
    expect_clip(shown, "q_chunk0")
    press(shown, "ArrowUp")
    expect_clip(shown, "accepted")
    type_text(shown, f"{built}x")
    expect_clip(shown, "not reviewed")
    type_text(shown, built)
    expect_clip(shown, "accepted")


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
