import numpy as np
import pytest
from playwright.sync_api import expect

from earmark.audio import encode
from earmark.lab.report import report_folder
from tests.browser import browser, page  # noqa: F401
from tests.lab.report.results import row, run, write_folder

pytestmark = pytest.mark.browser

ROWS = [
    *run("ours", "none", hits=2),
    *run("ours", "global", hits=11),
    *run("theirs", "global", hits=8),
    row("from Exane <unk>", "from Exane Sify", "theirs", id="d", audio="d.ogg"),
    row("ask Exane", "", "theirs", id="e"),
]


@pytest.fixture
def show(page, tmp_path):  # noqa: F811
    def show(rows, rules="paper", **about):
        report_folder(write_folder(tmp_path, rows, **about), rules)
        # Alone, as when it is sent to someone.
        sent = tmp_path / "sent" / "report.html"
        sent.parent.mkdir()
        page.goto((tmp_path / "report.html").rename(sent).as_uri())
        return page

    return show


def test_shows_the_figures_and_differences(show):
    shown = show(ROWS)
    assert [
        each.locator(".point:has(title)").count() for each in shown.locator("figure").all()
    ] == [3, 3]
    expect(shown.locator(".arrow")).to_have_count(1)
    expect(shown.locator(".iso").first).to_be_visible()
    expect(shown.locator("#with-list .better").first).to_contain_text("+0.671")  # 22/23 - 4/14
    shown.locator(".legend").get_by_text("theirs").hover()
    expect(shown.locator(".point:has(title):not(.faded)")).to_have_count(2)
    shown.set_viewport_size({"width": 390, "height": 800})
    assert shown.evaluate("document.documentElement.scrollWidth") == 390


def test_errors_are_filtered_and_paged(show):
    shown = show([*ROWS, *run("third", "none", hits=0)])
    errors = shown.locator("#errors article")
    expect(errors).to_have_count(20)
    shown.locator("#errors .more").click()
    expect(errors).to_have_count(29)
    expect(shown.locator("#errors .more")).to_be_hidden()
    shown.select_option("#error-system", "ours")
    expect(errors).to_have_count(11)
    shown.select_option("#error-context", "global")
    expect(errors.locator(".term span")).to_have_text(["dan", "don"])
    shown.locator("#kinds button[value='prompt side effect']").click()
    expect(errors).to_contain_text("no output")
    shown.select_option("#error-kind", "")
    shown.fill("#error-search", "SIF")
    expect(errors).to_contain_text("distractor inserted")
    expect(errors).to_contain_text("inaudible stretch")


def test_a_term_leads_to_its_errors(show):
    shown = show(ROWS)
    expect(shown.locator("#terms tbody tr").first.locator("td")).to_have_text(
        ["Dan", "11/12", "8/12"]
    )
    shown.fill("#term-search", "sify")
    expect(shown.locator("#terms tbody tr")).to_contain_text("1 false")
    shown.locator("#terms").get_by_role("button", name="Sify").click()
    expect(shown.locator("#errors article")).to_contain_text("written for “unk”")
    # With no list, ten were near misses; nine of them are right with one.
    expect(shown.locator("#kinds tbody tr").nth(1).locator("td").last).to_have_text("9")


def test_terms_and_clips_are_found_apart(show):
    rows = [row("hi Exane", "hi exam", id=f"dan_chunk{number}") for number in (1, 10)]
    shown = show([*rows, row("hi Dan", "hi Don", id="other")])
    errors = shown.locator("#errors article")
    shown.fill("#error-search", "dan")
    expect(errors).to_contain_text("clip other")
    shown.fill("#error-search", "")
    for sought, count in ("DAN", 2), ("dan_chunk1", 1):
        shown.fill("#error-clip", sought)
        expect(errors).to_have_count(count)


def test_nothing_is_put_down_to_a_list_that_may_not_have_been_given(show):
    wrong = [("we thank you", "we thank Dan"), ("ask Exane", "")]
    rows = [row(*pair, context=None, id=pair[0]) for pair in wrong]
    rows += [row(text, text, context="none", id=text) for text, _ in wrong]
    shown = show([*rows, row("no terms", "", "theirs", "local", dictionary=[])])
    expect(shown.locator("#errors article .tag")).to_have_text(["other", "other"])
    expect(shown.locator("#with-list, .arrow")).to_have_count(0)
    expect(shown.locator("#kinds tbody tr").nth(1).locator("td").last).to_be_empty()


@pytest.mark.parametrize(("calls", "doubt"), [(1, "one call: may be chance"), (3, "only 3 calls")])
def test_a_difference_on_few_calls_is_not_shown_as_certain(show, calls, doubt):
    rows = [*run("ours", "global", hits=12), *run("theirs", "global", hits=0)]
    shown = show([each | {"file_id": f"call{n % calls}"} for n, each in enumerate(rows)])
    expect(shown.locator("#differences .doubt")).to_have_text([doubt, doubt])
    expect(shown.locator(".better, .worse")).to_have_count(0)
    assert ("95%" in shown.inner_text("main")) == (calls > 1)


def test_damage_outside_the_terms_is_shown_side_by_side(show):
    said, lost = "Dan Bologna from Exane", "Dan. Thank you. Exane"
    outputs = {"none": said, "local": lost, "global": lost, "distractors:5": f"{said} Citi"}
    rows = [row(said, text, context=context) for context, text in outputs.items()]
    shown = show([*rows, *run("theirs", "none", 0, clips=2), *run("theirs", "local", 2, clips=2)])
    clips = shown.locator("#changes article")
    expect(clips.locator(".outputs b")).to_have_text(
        ["Reference", "none", "local, global", "distractors:5"]
    )
    expect(clips.locator(".broken")).to_have_text(["thank", "you"])
    expect(clips.locator(".added")).to_have_text(["citi"])
    shown.select_option("#change-count", "fixed")
    expect(clips.locator(".fixed")).to_have_text(["dan", "dan"])
    shown.select_option("#change-system", "ours")
    expect(clips).to_have_count(0)
    expect(shown.locator("#distractors svg[role=img]")).to_have_count(3)


@pytest.mark.parametrize("width", [320, 390])
def test_every_value_is_in_view_and_labelled_on_a_phone(show, width):
    long = run("a_module_of_my_own.with_a_long_name:Recognizer", "global", hits=3)
    shown = show([*ROWS, *long], "openbench", published=True)
    shown.set_viewport_size({"width": width, "height": 800})
    too_wide = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).map(box => box.id)"
    assert shown.locator("html, .scroll, table").evaluate_all(too_wide) == []
    for table in shown.locator("table").all():
        names = table.locator("th:not(.text)").all_text_contents()
        cells = table.locator("tbody tr").first.locator("td:not(.text)")
        labels = "cells => cells.map(cell => getComputedStyle(cell, '::before').content)"
        assert cells.evaluate_all(labels) == [f'"{name}"' for name in names]


def test_the_audio_plays(show, tmp_path):
    tone = np.sin(np.arange(8_000, dtype=np.float32) / 10)
    (tmp_path / "d.ogg").write_bytes(encode(tone, "ogg", "libopus"))
    audio = show(ROWS).locator("audio")
    audio.evaluate("audio => audio.play()")
    expect(audio).to_have_js_property("ended", True)
    assert audio.evaluate("audio => audio.duration") == pytest.approx(0.5, abs=0.05)


def test_published_figures_are_drawn_apart(show):
    shown = show(ROWS, "openbench", published=True)
    expect(shown.locator("figure").first.locator(".published:has(title)")).to_have_count(18)
    expect(shown.locator("#published")).to_contain_text("ElevenLabs")


def test_text_stays_text(show):
    markup = "</script></title><!--<script>\"'><img src=x onerror=document.title=1>{{ 1 }}"
    rows = [
        row(markup, "no", markup, context, markup, dictionary=[markup], keywords=[markup], **more)
        for context, more in [("none", {}), ("local", {"error": markup})]
    ]
    identity = {"model": markup, "settings": {markup: markup}}
    shown = show(rows, systems={markup: {"identity": identity, "note": markup}}, name=markup)
    expect(shown.locator("img")).to_have_count(0)
    expect(shown).to_have_title(f"Earmark report: {markup}")
    shown.select_option("#error-system", markup)
    expect(shown.locator("#errors details p").first).to_have_text(f"Reference: {markup}")


def test_results_with_no_terms_and_no_errors_still_make_a_page(show):
    shown = show([row("", "", dictionary=[], keywords=[])])
    expect(shown.locator("figure").first).to_contain_text("Nothing to draw")
    expect(shown.locator("#errors output")).to_have_text("0 errors")
